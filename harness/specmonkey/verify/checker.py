"""Runs scripts in the shell with its checker on."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from specmonkey.records.matrix import Bounds
from specmonkey.runners.shell import Shell
from specmonkey.runners.shell.script import WASM_FLAGS, Script
from specmonkey.runners.workspace import Workspace
from specmonkey.scripts.interruption import Interruption
from specmonkey.scripts.launcher import Instrument, Launcher, Outcome
from specmonkey.verify import own_code, seeds
from specmonkey.verify.audit import AUDITOR, Audit, audit_all
from specmonkey.verify.log import Log, read_log
from specmonkey.verify.results import Result

CHECKER = Instrument("checker", "--spectre-check", has_steady_clock=True)
_SEED = "--spectre-check-seed"
# The shell takes a seed that is not negative and fits an int.
_SEEDS = 2**31
_NONCANONICAL_LOADS = "--spectre-check-noncanonical-loads"

# About a hundred calls then take a function through every tier.
WARM_UP_FLAGS = (
    "--blinterp-warmup-threshold=2",
    "--baseline-warmup-threshold=6",
    "--ion-warmup-threshold=30",
    "--inlining-entry-threshold=10",
    "--trial-inlining-warmup-threshold=15",
    # With no helper threads, Ion would refuse large functions that it compiles in a browser.
    "--ion-limit-script-size=off",
)


@dataclass(frozen=True)
class Checker:
    shell: Shell
    workspace: Workspace
    bounds: Bounds
    mutate: bool
    # Seconds for one process.
    timeout: float
    jobs: int
    interruption: Interruption = field(default_factory=Interruption)

    def check(self, tasks: Sequence[tuple[Script, str]]) -> list[Result]:
        """Checks each script under the preset beside it."""
        results = self._run_all(tasks, "Checking mispredicted paths")
        again = [
            (_with_wasm_flag(script, flag), preset)
            for (script, preset), result in zip(tasks, results, strict=True)
            if script.wants_both_wasm_tiers and any(map(result.branches_checked, WASM_FLAGS))
            for tier, flag in WASM_FLAGS.items()
            if not result.branches_checked(tier)
        ]
        return results + (self._run_all(again, "Checking the other wasm tier") if again else [])

    def audit(self, scripts: Sequence[Script], presets: Sequence[str]) -> list[Audit]:
        launcher = self._launcher(AUDITOR)
        tasks = [(script, preset) for preset in presets for script in scripts]
        audits = audit_all(launcher, tasks)
        again = [
            (_with_wasm_flag(script, flag), preset)
            for (script, preset), first in zip(tasks, audits, strict=True)
            if script.wants_both_wasm_tiers and first.tiers.keys() & WASM_FLAGS
            for tier, flag in WASM_FLAGS.items()
            if tier not in first.tiers
        ]
        return audits + (audit_all(launcher, again) if again else [])

    def _run_all(self, tasks: Sequence[tuple[Script, str]], title: str) -> list[Result]:
        bounds = self.bounds
        flags = [
            "--write-protect-code=off",
            f"--spectre-check-window={bounds.window}",
            f"--spectre-check-depth={bounds.depth}",
            f"--spectre-check-visits={bounds.visits}",
            *([_NONCANONICAL_LOADS] if bounds.noncanonical_loads else []),
            *(["--spectre-check-mutate"] if self.mutate else []),
        ]
        seeded = [
            (_with_seed(script, seed), preset) for script, preset in tasks for seed in bounds.seeds
        ]
        # A log is dropped once it is read, and a script's runs once they are merged.
        unmerged: dict[int, dict[int, Result]] = defaultdict(dict)
        results = {}
        for index, outcome in self._launcher(CHECKER, flags).run_each(seeded, title):
            task, repetition = divmod(index, bounds.repeat)
            unmerged[task][bounds.seeds[repetition]] = _result(outcome)
            if len(unmerged[task]) == bounds.repeat:
                results[task] = seeds.merged(unmerged.pop(task))
        return [results[task] for task in range(len(tasks))]

    def _launcher(self, instrument: Instrument, flags: Sequence[str] = ()) -> Launcher:
        return Launcher(
            self.shell,
            self.workspace,
            instrument,
            self.timeout,
            self.jobs,
            default_flags=WARM_UP_FLAGS,
            fixed_flags=flags,
            interruption=self.interruption,
        )


def options_for(bounds: Bounds) -> list[str]:
    """The shell's options that `bounds` need, and that an earlier checker lacks."""
    needs = {_SEED: any(bounds.seeds), _NONCANONICAL_LOADS: bounds.noncanonical_loads}
    return [option for option, is_needed in needs.items() if is_needed]


def _with_wasm_flag(script: Script, flag: str) -> Script:
    variant = f"{script.variant} {flag}".lstrip()
    return replace(script, arguments=[flag, *script.arguments], variant=variant)


def _with_seed(script: Script, seed: int) -> Script:
    return replace(script, fixed_flags=[f"{_SEED}={seed % _SEEDS}"]) if seed else script


def _result(outcome: Outcome) -> Result:
    log, script = read_log(outcome.log), outcome.script
    locate = functools.partial(own_code.located, script=script)
    summary = log.summary
    return Result(
        script=script.name,
        variant=script.variant,
        preset=outcome.preset,
        failure=outcome.failure or _why_unchecked(log, outcome),
        incomplete=outcome.was_cut_short or bool(summary and not summary.complete),
        findings=[
            each.model_copy(update={"branch": locate(each.branch), "access": locate(each.access)})
            for each in log.findings
        ],
        unchecked=[each.model_copy(update={"site": locate(each.site)}) for each in log.unchecked],
        poisons=log.poisons,
        summary=summary and summary.model_copy(update={"compiled": None}),
        compiled_files=own_code.files_among(summary.compiled if summary else None, script),
    )


def _why_unchecked(log: Log, outcome: Outcome) -> str | None:
    script, summary = outcome.script, log.summary
    if log.damaged:
        return f"left lines in the checker's log that cannot be read: {log.damaged}"
    if not summary:
        return f"{outcome.ending}, and the checker wrote no summary"
    if not summary.complete:
        return "was asked to end by another process"
    if not summary.script_branches:
        return "never reached the JIT"
    tiers = [tier for tier, branches in summary.branches.items() if branches.checked]
    # A jit-test may well be about built-ins, inline caches or regular expressions alone.
    if (script.program or script.driver) and own_code.is_missing(summary.compiled, script, tiers):
        return own_code.NONE_COMPILED
    return None
