"""The coverage of a verification as plain lines for the terminal."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from specmonkey.verify.coverage import Coverage
from specmonkey.verify.verdicts import FAMILIES

_WIDTH = 100


def totals(coverage: Mapping[str, Coverage]) -> str:
    shares = (
        f"{FAMILIES[family][1]} {len(each.met):,} of {each.reachable:,}"
        for family, each in coverage.items()
    )
    return f"Branching ops met: {', '.join(shares)}."


def lists(coverage: Mapping[str, Coverage]) -> Iterator[str]:
    for family, each in coverage.items():
        _, title = FAMILIES[family]
        yield from _names(f"Met in {title}", each.met)
        yield from _names(f"Met in {title}, against its table", each.unexpected)
        yield from _names(f"Never met in {title}", each.never_met)
        yield from _names(f"Not told apart in {title}", each.not_told_apart)
        if each.unreachable:
            yield f"Unreachable in {title} ({len(each.unreachable):,}):"
            yield from (f"  {op}: {reason}" for op, reason in each.unreachable.items())
            yield ""


def _names(heading: str, ops: Sequence[str]) -> Iterator[str]:
    if ops:
        yield f"{heading} ({len(ops):,}):"
        yield from textwrap.wrap(
            ", ".join(ops), _WIDTH, initial_indent="  ", subsequent_indent="  "
        )
        yield ""
