"""Adds up the shell's counts by kind and by line, with the presets side by side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from specmonkey.count.log import Executed, Log
from specmonkey.count.model import FENCE, Kind, Line, Origin, Tally
from specmonkey.count.sources import Sources
from specmonkey.printable import readable
from specmonkey.runners.shell.script import Script
from specmonkey.scripts.site import Site

# Each poison with its preset.
_Group = list[tuple[str, Executed]]
_Row = TypeVar("_Row", bound=Tally)


class _Place(NamedTuple):
    origin: Origin
    file: str = ""
    line: int = 0
    op: str = ""
    # A pattern, or a wasm function: modules that one line made share a name.
    function: str = ""


def total(logs: Sequence[Log], presets: Sequence[str]) -> Tally:
    return _tally([(log.preset, poison) for log in logs for poison in log.poisons], presets)


def by_kind(logs: Sequence[Log], presets: Sequence[str]) -> list[Kind]:
    groups: dict[tuple[str, str, str], _Group] = defaultdict(list)
    for log in logs:
        for poison in log.poisons:
            kind = poison.site.tier, poison.site.subject, poison.instruction
            groups[kind].append((log.preset, poison))
    return _largest_first(
        Kind(tier=tier, op=op, instruction=instruction, **dict(_tally(group, presets)))
        for (tier, op, instruction), group in sorted(groups.items())
    )


def by_line(logs: Sequence[Log], presets: Sequence[str]) -> list[Line]:
    sources = Sources()
    groups: dict[_Place, _Group] = defaultdict(list)
    for log in logs:
        for poison in log.poisons:
            groups[_place_of(poison.site, log.script, sources)].append((log.preset, poison))
    return _largest_first(
        _line(place, group, presets, sources) for place, group in sorted(groups.items())
    )


def _place_of(site: Site, script: Script, sources: Sources) -> _Place:
    if site.tier == "regexp" and site.function:
        return _Place("regexp", function=site.function)
    position = script.locate(site.file, site.line, site.column)
    if site.tier.startswith("wasm") and (site.file or site.line):
        return _Place("wasm", readable(position.file), site.line, function=site.function)
    if not site.file:
        return _Place("shared", op=site.subject)
    suite = script.name.partition("/")[0] if script.driver else ""
    return _Place("script", sources.name(script.folder, suite, position), position.line)


def _line(place: _Place, group: _Group, presets: Sequence[str], sources: Sources) -> Line:
    text: str | None
    if place.origin == "regexp":
        functions, text = [], place.function
    else:
        functions = sorted({poison.site.function for _, poison in group} - {""})
        text = sources.text(place.file, place.line) if place.origin == "script" else None
    return Line(
        origin=place.origin,
        file=place.file,
        line=place.line,
        op=place.op,
        functions=functions,
        text=text,
        **dict(_tally(group, presets)),
    )


def code_bytes(logs: Sequence[Log], presets: Sequence[str]) -> dict[str, dict[str, int]]:
    tiers: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(presets, 0))
    for log in logs:
        for tier, size in log.code_bytes.items():
            tiers[tier][log.preset] += size
    return dict(sorted(tiers.items()))


def _tally(group: _Group, presets: Sequence[str]) -> Tally:
    counts, fences = dict.fromkeys(presets, 0), dict.fromkeys(presets, 0)
    for preset, poison in group:
        counts[preset] += poison.count
        if poison.instruction == FENCE:
            fences[preset] += poison.count
    return Tally(counts=counts, fences=fences)


def _largest_first(rows: Iterable[_Row]) -> list[_Row]:
    return sorted(rows, key=lambda row: -max(row.counts.values()))
