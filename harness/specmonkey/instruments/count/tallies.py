"""One `specmonkey count`: runs the scripts, and adds up their poisons by kind and by line."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from pydantic import BaseModel

from specmonkey import catalogue
from specmonkey.errors import UserError
from specmonkey.grouping import collected
from specmonkey.instruments.count.counter_log import (
    COUNTER,
    FENCES,
    CountedRun,
    PoisonCount,
    read_counts,
)
from specmonkey.instruments.count.sources import Sources
from specmonkey.instruments.log import Site
from specmonkey.instruments.scripts import choose_workloads, scripts_of
from specmonkey.printable import readable
from specmonkey.records import EngineIdentity
from specmonkey.runners.shell.script import Script
from specmonkey.targets import Target

Origin = Literal["script", "wasm", "regexp", "shared"]


class Tally(BaseModel, frozen=True):
    # Executed poisons by preset, and how many of them were fences.
    counts: dict[str, int]
    fences: dict[str, int]


class KindTally(Tally, frozen=True):
    tier: str
    op: str
    instruction: str


class LineTally(Tally, frozen=True):
    # Shared code whose caller is not known has `op`, and no `file`. A regular expression has only
    # `text`, which is its pattern.
    origin: Origin
    file: str
    # In wasm, the bytecode offset.
    line: int
    op: str
    functions: list[str]
    # None where the source cannot be read.
    text: str | None


class Counts(BaseModel, frozen=True):
    """What `--json` prints."""

    engine: EngineIdentity
    presets: list[str]
    scripts: list[str]
    # Each with the reason.
    left_out: dict[str, str]
    total: Tally
    # Both have the largest first.
    by_kind: list[KindTally]
    by_line: list[LineTally]
    # By tier, then by preset.
    code_bytes: dict[str, dict[str, int]]
    # On ARM64 alone: `instructions`, `csdb` and `barriers` in all JIT code, then by preset.
    executed: dict[str, dict[str, int]] = {}


# Each poison with its run.
_Group = list[tuple[CountedRun, PoisonCount]]
_Row = TypeVar("_Row", bound=Tally)


class _Place(NamedTuple):
    origin: Origin
    file: str = ""
    line: int = 0
    op: str = ""
    # A pattern, or a wasm function: modules that one line made share a name.
    function: str = ""


def count_workloads(
    workloads: Sequence[str],
    tests: Sequence[str],
    presets: list[str],
    *,
    engine: Path | None,
    source: Path | None,
    timeout: float,
    target: Target,
    quick: bool,
) -> Counts:
    # All that can be refused without a build is refused first.
    choices = choose_workloads(workloads, tests)
    catalogue.refuse_presets_on(target, presets)
    for preset in presets:
        if catalogue.preset_prefs(preset)[catalogue.FENCES]:
            raise UserError(
                f"Under {preset} the counter cannot tell a poison from the added fences.",
                "Count without them. `specmonkey measure --arm` times them.",
            )
    with COUNTER.launcher(engine, source, timeout, target=target) as launcher:
        found = [
            script
            for choice in choices
            for script in scripts_of(choice, launcher.shell, source, quick=quick)
            # A jit-test's variants would count it several times.
            if not script.variant
        ]
        scripts = [script for script in found if not script.left_out]
        tasks = [(script, preset) for script in scripts for preset in presets]
        runs = [read_counts(run) for run in launcher.run_all(tasks, "Counting poisons")]
    poisons = [(run, poison) for run in runs for poison in run.poisons]
    return Counts(
        engine=launcher.shell.identity,
        presets=presets,
        scripts=[readable(script.name) for script in scripts],
        left_out={script.name: script.left_out for script in found if script.left_out},
        total=_tally(poisons, presets),
        by_kind=_by_kind(poisons, presets),
        by_line=_by_line(poisons, presets),
        code_bytes=_summed(runs, presets, lambda run: run.code_bytes),
        executed=_summed(runs, presets, lambda run: run.executed),
    )


def _by_kind(poisons: _Group, presets: Sequence[str]) -> list[KindTally]:
    groups = collected(
        ((p.site.tier, p.site.subject, p.instruction), (run, p)) for run, p in poisons
    )
    return _largest_first(
        KindTally(tier=tier, op=op, instruction=instruction, **dict(_tally(group, presets)))
        for (tier, op, instruction), group in sorted(groups.items())
    )


def _by_line(poisons: _Group, presets: Sequence[str]) -> list[LineTally]:
    sources = Sources()
    groups = collected((_place_of(p.site, run.script, sources), (run, p)) for run, p in poisons)
    return _largest_first(
        _line(place, group, presets, sources) for place, group in sorted(groups.items())
    )


def _place_of(site: Site, script: Script, sources: Sources) -> _Place:
    if site.tier == "regexp" and site.function:
        return _Place("regexp", function=site.function)
    position = script.locate(site.file, site.line, site.column)
    suite = script.name.partition("/")[0] if script.driver else ""
    file = sources.name(script.folder, suite, position)
    if site.tier.startswith("wasm") and (site.file or site.line):
        return _Place("wasm", file, site.line, function=site.function)
    if not site.file:
        return _Place("shared", op=site.subject)
    return _Place("script", file, position.line)


def _line(place: _Place, group: _Group, presets: Sequence[str], sources: Sources) -> LineTally:
    text: str | None
    if place.origin == "regexp":
        functions, text = [], place.function
    else:
        functions = sorted({poison.site.function for _, poison in group} - {""})
        text = sources.text(place.file, place.line) if place.origin == "script" else None
    return LineTally(
        origin=place.origin,
        file=place.file,
        line=place.line,
        op=place.op,
        functions=functions,
        text=text,
        **dict(_tally(group, presets)),
    )


def _summed(
    runs: Sequence[CountedRun], presets: Sequence[str], of: Callable[[CountedRun], dict[str, int]]
) -> dict[str, dict[str, int]]:
    sums: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(presets, 0))
    for run in runs:
        for name, number in of(run).items():
            sums[name][run.preset] += number
    return dict(sorted(sums.items()))


def _tally(group: _Group, presets: Sequence[str]) -> Tally:
    counts, fences = dict.fromkeys(presets, 0), dict.fromkeys(presets, 0)
    for run, poison in group:
        counts[run.preset] += poison.count
        if poison.instruction in FENCES:
            fences[run.preset] += poison.count
    return Tally(counts=counts, fences=fences)


def _largest_first(rows: Iterable[_Row]) -> list[_Row]:
    return sorted(rows, key=lambda row: -max(row.counts.values()))
