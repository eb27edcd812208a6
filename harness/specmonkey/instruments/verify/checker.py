"""Runs scripts in the shell with its checker on, and judges whether each was checked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from specmonkey.instruments.launcher import (
    WARM_UP_FLAGS,
    Instrument,
    Launcher,
    LoggedRun,
    Task,
    in_other_wasm_tiers,
)
from specmonkey.instruments.log import (
    NONE_COMPILED,
    Log,
    lacks_users_code,
    read_log,
    users_files_among,
)
from specmonkey.instruments.verify.checker_log import Finding, Mutant, Summary, Unchecked
from specmonkey.instruments.verify.results import CheckedRun
from specmonkey.instruments.verify.seed_merging import merged
from specmonkey.records.matrix import Bounds

CHECKER = Instrument("checker", "--spectre-check", WARM_UP_FLAGS, has_steady_clock=True)
_SEED = "--spectre-check-seed"
# The shell takes a seed that is not negative and fits an int.
_SEEDS = 2**31
_NONCANONICAL_LOADS = "--spectre-check-noncanonical-loads"


def options_for(bounds: Bounds) -> list[str]:
    """The shell's options that `bounds` need, and that an earlier checker lacks."""
    needs = {_SEED: any(bounds.seeds), _NONCANONICAL_LOADS: bounds.noncanonical_loads}
    return [option for option, is_needed in needs.items() if is_needed]


def check_all(
    launcher: Launcher, tasks: Sequence[Task], bounds: Bounds, *, mutate: bool
) -> list[CheckedRun]:
    flags = [
        "--write-protect-code=off",
        f"--spectre-check-window={bounds.window}",
        f"--spectre-check-depth={bounds.depth}",
        f"--spectre-check-visits={bounds.visits}",
        *([_NONCANONICAL_LOADS] if bounds.noncanonical_loads else []),
        *(["--spectre-check-mutate"] if mutate else []),
    ]
    with_seeds = [[*flags, f"{_SEED}={seed % _SEEDS}"] if seed else flags for seed in bounds.seeds]

    def run(tasks: Sequence[Task], title: str) -> list[CheckedRun]:
        seeded = [
            (replace(script, fixed_flags=each), preset)
            for script, preset in tasks
            for each in with_seeds
        ]
        # A log is dropped once it is read, and a script's runs once they are merged.
        unmerged: dict[int, dict[int, CheckedRun]] = defaultdict(dict)
        results = {}
        for index, ended in launcher.run_each(seeded, title):
            task, repetition = divmod(index, bounds.repeat)
            unmerged[task][bounds.seeds[repetition]] = result_of(ended)
            if len(unmerged[task]) == bounds.repeat:
                results[task] = merged(unmerged.pop(task))
        return [results[task] for task in range(len(tasks))]

    results = run(tasks, "Checking mispredicted paths")
    again = in_other_wasm_tiers(tasks, (r.summary.tiers if r.summary else () for r in results))
    return results + run(again, "Checking the other wasm tier") if again else results


def result_of(run: LoggedRun) -> CheckedRun:
    log = read_log(run.log, Summary, Finding, Unchecked, Mutant)
    script, summary = run.script, log.summary
    return CheckedRun(
        script=script.name,
        variant=script.variant,
        preset=run.preset,
        failure=run.failure or _why_unchecked(log, run),
        incomplete=run.was_cut_short or bool(summary and not summary.complete),
        findings=[
            each.model_copy(
                update={
                    "branch": each.branch.in_sources_of(script),
                    "access": each.access.in_sources_of(script),
                }
            )
            for each in log.of_kind(Finding)
        ],
        unchecked=[
            each.model_copy(update={"site": each.site.in_sources_of(script)})
            for each in log.of_kind(Unchecked)
        ],
        poisons=log.of_kind(Mutant),
        summary=summary and summary.model_copy(update={"compiled": None}),
        compiled_files=users_files_among(summary.compiled if summary else None, script),
    )


def _why_unchecked(log: Log[Summary], run: LoggedRun) -> str | None:
    script, summary = run.script, log.summary
    if log.damaged:
        return f"left lines in the checker's log that cannot be read: {log.damaged}"
    if not summary:
        return f"{run.ending}, and the checker wrote no summary"
    if not summary.complete:
        return "was asked to end by another process"
    if not summary.script_branches:
        return "never reached the JIT"
    # A jit-test may well be about built-ins, inline caches or regular expressions alone.
    is_users = script.program or script.driver
    if is_users and lacks_users_code(summary.compiled, script, summary.tiers):
        return NONE_COMPILED
    return None
