"""Counts as plain text. Numbers come first, so that a long line of source shifts nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from specmonkey.instruments.count.tallies import Counts, KindTally, LineTally, Tally
from specmonkey.printable import aligned, one_line
from specmonkey.records.values import FENCE

_QUOTED_LENGTH = 80
_EXECUTED = {
    "instructions": "instructions",
    "csdb": "csdb (the light barrier after a conditional select)",
    "barriers": "full barriers (sb, or dsb and isb)",
}

# The cells of the presets, and the label.
_Row = tuple[list[str], str]
_Tallied = TypeVar("_Tallied", bound=Tally)


def render(counts: Counts, top: int) -> str:
    parts = [
        _tallies("Executed poisons by kind", counts, counts.by_kind, _kind, top),
        _tallies("Executed poisons by line", counts, counts.by_line, _line, top),
        _code_bytes(counts),
        *([_executed(counts)] if counts.executed else []),
    ]
    notes = [one_line(f"Left out: {name} {why}.") for name, why in counts.left_out.items()]
    has_fences = any(counts.total.fences.values())
    if counts.executed:
        notes += ["[N!] means that N of them are full barriers."] if has_fences else []
        notes.append("These are the simulator's counts. They tell no time, and leave out C++.")
    elif has_fences:
        notes.append(
            f"[N!] means that N of them are fences ({FENCE}), "
            "each of which costs tens of times as much as another poison."
        )
    return "\n\n".join([*parts, *(["\n".join(notes)] if notes else [])])


def _kind(kind: KindTally) -> str:
    return f"{kind.tier:13} {kind.instruction:8} {one_line(kind.op)}"


def _line(line: LineTally) -> str:
    functions = ", ".join(line.functions)
    if line.origin == "shared":
        place, text = "shared code", line.op
    elif line.origin == "regexp":
        place, text = "regular expression", line.text or ""
    elif line.origin == "wasm":
        # The optimising tier keeps no offsets.
        place, text = f"{line.file} at {line.line:#x}" if line.line else line.file, functions
    else:
        place, text = f"{line.file}:{line.line}", line.text or (functions and f"in {functions}")
    if len(text) > _QUOTED_LENGTH:
        text = f"{text[:_QUOTED_LENGTH]}…"
    return f"{one_line(place)}  {one_line(text)}"


def _tallies(
    title: str,
    counts: Counts,
    tallies: Sequence[_Tallied],
    label: Callable[[_Tallied], str],
    top: int,
) -> str:
    rows = [(_cells(tally), label(tally)) for tally in tallies[:top]]
    if rest := tallies[top:]:
        summed = Tally(
            counts=_sums([tally.counts for tally in rest], counts.presets),
            fences=_sums([tally.fences for tally in rest], counts.presets),
        )
        rows.append((_cells(summed), f"{len(rest):,} more (see --top)"))
    return _table(title, counts.presets, [*rows, (_cells(counts.total), "total")])


def _cells(tally: Tally) -> list[str]:
    return [
        f"[{tally.fences[preset]:,}!] {count:,}" if tally.fences[preset] else f"{count:,}"
        for preset, count in tally.counts.items()
    ]


def _code_bytes(counts: Counts) -> str:
    tiers = {**counts.code_bytes, "total": _sums(list(counts.code_bytes.values()), counts.presets)}
    rows = [([f"{size:,}" for size in sizes.values()], tier) for tier, sizes in tiers.items()]
    return _table("Bytes of JIT code", counts.presets, rows)


def _executed(counts: Counts) -> str:
    rows = [
        ([f"{number:,}" for number in counts.executed[name].values()], label)
        for name, label in _EXECUTED.items()
    ]
    return _table("Executed in JIT code", counts.presets, rows)


def _sums(rows: Sequence[Mapping[str, int]], presets: Iterable[str]) -> dict[str, int]:
    return {preset: sum(row[preset] for row in rows) for preset in presets}


def _table(title: str, presets: list[str], rows: list[_Row]) -> str:
    indented = [["", *cells, label] for cells, label in [(presets, ""), *rows]]
    return "\n".join([title, *aligned(indented, flush_right=1 + len(presets))])
