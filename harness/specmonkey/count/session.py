"""Joins the stages of one `specmonkey count`: choose, build, run, add up."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from specmonkey import build, catalogue
from specmonkey.count import tallies
from specmonkey.count.log import read_log
from specmonkey.count.model import Counts
from specmonkey.errors import UserError
from specmonkey.printable import readable
from specmonkey.runners.workspace import open_workspace
from specmonkey.scripts import workloads
from specmonkey.scripts.launcher import Instrument, Launcher

_COUNTER = Instrument("counter", "--spectre-count")


@dataclass(frozen=True)
class Request:
    workloads: Sequence[str]
    tests: Sequence[str]
    presets: Sequence[str]
    engine: Path | None
    source: Path | None
    timeout: float


def run(request: Request) -> Counts:
    # All that can be refused without a build is refused first.
    choices = workloads.choose_workloads(request.workloads, request.tests)
    presets = list(request.presets)
    for preset in presets:
        if catalogue.preset_prefs(preset)[catalogue.FENCES]:
            raise UserError(
                f"Under {preset} the counter cannot tell a poison from the added fences.",
                "Count without them. `specmonkey measure --arm` times them.",
            )
    path = request.engine or build.ensure_shell(request.source).path
    with open_workspace() as workspace:
        shell = _COUNTER.probe(path, workspace)
        found = [
            script
            for choice in choices
            for script in workloads.scripts_of(choice, shell, request.source, quick=False)
            # A jit-test's variants would count it several times.
            if not script.variant
        ]
        scripts = [script for script in found if not script.left_out]
        jobs = len(os.sched_getaffinity(0))
        outcomes = Launcher(shell, workspace, _COUNTER, request.timeout, jobs).run_all(
            [(script, preset) for script in scripts for preset in presets], "Counting poisons"
        )
    logs = [read_log(outcome) for outcome in outcomes]
    return Counts(
        engine=shell.identity,
        presets=presets,
        scripts=[readable(script.name) for script in scripts],
        left_out={script.name: script.left_out for script in found if script.left_out},
        total=tallies.total(logs, presets),
        by_kind=tallies.by_kind(logs, presets),
        by_line=tallies.by_line(logs, presets),
        code_bytes=tallies.code_bytes(logs, presets),
    )
