"""Adds up the shell's counts by kind and by line, with the presets side by side."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from specmonkey.count.log import Executed, Log
from specmonkey.count.model import FENCE, Kind, Line, Tally
from specmonkey.count.sources import Sources
from specmonkey.scripts.site import Site

# Each poison with its preset.
_Group = list[tuple[str, Executed]]
# Origin, file, line, op, and in wasm the function: modules that one line made share a name.
_Place = tuple[Literal["script", "wasm", "shared"], str, int, str, str]
_Row = TypeVar("_Row", bound=Tally)


def total(logs: Sequence[Log], presets: Sequence[str]) -> Tally:
    return _tally([(log.preset, poison) for log in logs for poison in log.poisons], presets)


def by_kind(logs: Sequence[Log], presets: Sequence[str]) -> list[Kind]:
    groups: dict[tuple[str, str, str], _Group] = defaultdict(list)
    for log in logs:
        for poison in log.poisons:
            kind = poison.site.tier, _op(poison.site), poison.instruction
            groups[kind].append((log.preset, poison))
    return _largest_first(
        Kind(tier=tier, op=op, instruction=instruction, **dict(_tally(group, presets)))
        for (tier, op, instruction), group in sorted(groups.items())
    )


def by_line(logs: Sequence[Log], presets: Sequence[str]) -> list[Line]:
    sources = Sources()
    name_of = functools.cache(sources.name)
    groups: dict[_Place, _Group] = defaultdict(list)
    for log in logs:
        suite = log.script.name.partition("/")[0] if log.script.driver else ""
        for poison in log.poisons:
            site = poison.site
            place: _Place
            if site.tier.startswith("wasm") and (site.file or site.line):
                place = "wasm", site.file, site.line, "", site.function
            elif site.file:
                place = "script", name_of(log.script.folder, suite, site.file), site.line, "", ""
            else:
                place = "shared", "", 0, _op(site), ""
            groups[place].append((log.preset, poison))
    return _largest_first(
        Line(
            origin=origin,
            file=file,
            line=line,
            op=op,
            functions=sorted({poison.site.function for _, poison in group} - {""}),
            text=sources.text(file, line) if origin == "script" else None,
            **dict(_tally(group, presets)),
        )
        for (origin, file, line, op, _), group in sorted(groups.items())
    )


def code_bytes(logs: Sequence[Log], presets: Sequence[str]) -> dict[str, dict[str, int]]:
    tiers: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(presets, 0))
    for log in logs:
        for tier, size in log.code_bytes.items():
            tiers[tier][log.preset] += size
    return dict(sorted(tiers.items()))


def _op(site: Site) -> str:
    """A stub has no ops, and goes by its own name."""
    return site.op or site.code


def _tally(group: _Group, presets: Sequence[str]) -> Tally:
    counts, fences = dict.fromkeys(presets, 0), dict.fromkeys(presets, 0)
    for preset, poison in group:
        counts[preset] += poison.count
        if poison.instruction == FENCE:
            fences[preset] += poison.count
    return Tally(counts=counts, fences=fences)


def _largest_first(rows: Iterable[_Row]) -> list[_Row]:
    return sorted(rows, key=lambda row: -max(row.counts.values()))
