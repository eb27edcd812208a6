"""Finds the work that a recorded run of `measure` timed, and counts the poisons in it."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from specmonkey.analysis import analyse, wording
from specmonkey.analysis.estimates import JobEstimates
from specmonkey.errors import UserError
from specmonkey.host import Host
from specmonkey.instruments.count.counter_log import COUNTER, read_counts
from specmonkey.instruments.launcher import Launcher, LoggedRun
from specmonkey.instruments.scripts import choose_workloads, scripts_of
from specmonkey.micro.uses import CODEGENS
from specmonkey.plan.model import BASELINE, CONTROL, Codegen
from specmonkey.records import Job, Run, load_run
from specmonkey.records.micro import CountedJob, Executed, MicroRun, Work
from specmonkey.records.values import FENCE
from specmonkey.runners.shell.script import Driver, Script
from specmonkey.suites.checkout import suite_folder
from specmonkey.suites.lookup import WorkloadSpec
from specmonkey.suites.workload import Workload, prepare_own, prepare_suite

_TIMEOUT_SECONDS = 600
# Readings count from 1.
_NO_READING = 0


@dataclass(frozen=True)
class RecordedJob:
    job: Job
    estimates: JobEstimates
    presets: list[Codegen]
    # By test: the time that it reported under `off`.
    milliseconds: dict[str, float]
    choice: WorkloadSpec
    workload: Workload


@dataclass(frozen=True)
class Recorded:
    started: datetime
    jobs: list[RecordedJob]
    warnings: list[str]


def open_recorded(
    folder: Path, host: Host, workloads: Sequence[str], source: Path | None
) -> Recorded:
    """`host` is where the unit costs are from, and `workloads` tell where a user's files are."""
    run = load_run(folder)
    theirs = run.manifest.host
    if (theirs.cpu_id, theirs.cpu) != (host.cpu_id, host.cpu):
        raise UserError(
            f"{folder} was measured on {theirs.cpu} ({theirs.cpu_id}), and the unit costs are of "
            f"{host.cpu} ({host.cpu_id}).",
            "Run `measure` and `micro` on one machine.",
        )
    warnings = [
        f"The host's {field} was not the same for the explained run."
        for field in ("microcode", "kernel", "smt", "governor", "always_restricted")
        if getattr(theirs, field) != getattr(host, field)
    ]
    given = {choice.name: word for word in workloads for choice in choose_workloads([word], [])}
    if strays := given.keys() - {job.workload.name for job in run.manifest.jobs}:
        raise UserError(f"{folder} has no workload {min(strays)}.", "Correct --workload.")
    jobs, left_out = [], []
    for job, estimates in zip(run.manifest.jobs, analyse(run).jobs, strict=True):
        presets = [preset for preset in CODEGENS if preset in estimates.arms]
        if reason := _why_not(job, estimates, presets):
            left_out.append(f"{job.name} cannot be explained: {reason}.")
            continue
        choice, workload = _find_again(job, estimates, given.get(job.workload.name), source)
        times = {test: _baseline_time(run, job, test) for test in estimates.tests}
        jobs.append(RecordedJob(job, estimates, presets, times, choice, workload))
    if not jobs:
        raise UserError(
            " ".join(left_out), "Record a run with `specmonkey measure octane --mitigations none`."
        )
    return Recorded(run.manifest.started, jobs, warnings + left_out)


def _why_not(job: Job, estimates: JobEstimates, presets: Sequence[Codegen]) -> str | None:
    if job.venue != "shell":
        return "it did not run in the shell"
    if job.schedule == "official":
        return "the official schedule does not do the same work twice"
    return estimates.inconclusive or (None if presets else "it has no preset")


def _baseline_time(run: Run, job: Job, test: str) -> float:
    return statistics.geometric_mean(
        sample.time
        for line in run.measurements
        if (line.job, line.test) == (job.name, test)
        for arm, sample in line.samples.items()
        if arm in (BASELINE, CONTROL)
    )


def _find_again(
    job: Job, estimates: JobEstimates, typed: str | None, source: Path | None
) -> tuple[WorkloadSpec, Workload]:
    remedy = "Give --workload the file or folder as it was measured, or measure again."
    try:
        (choice,) = choose_workloads([typed or job.workload.name], estimates.tests)
    except UserError as error:
        raise UserError(f"Cannot find {job.workload.name} again. {error.cause}", remedy) from error
    if choice.suite:
        root = suite_folder(choice.suite, source)
        # The digest covers the options, and so tells whether the run was quick.
        candidates = [
            prepare_suite(choice, root, quick=quick, official=False) for quick in (False, True)
        ]
    else:
        candidates = [prepare_own(choice, Path.cwd())]
    for workload in candidates:
        if workload.identity.digest == job.workload.digest:
            return choice, workload
    raise UserError(f"{job.workload.name} has changed since it was measured.", remedy)


@dataclass(frozen=True)
class _Part:
    """How to count the timed part of a test: up to its end, less what comes before it."""

    to_end: Script
    to_start: Script | None = None
    scale: float = 1


def count_executed(
    recorded: Recorded, micro: MicroRun, engine: Path | None, source: Path | None
) -> Executed:
    with COUNTER.launcher(engine, source, _TIMEOUT_SECONDS) as launcher:
        jobs = [_count_job(launcher, each) for each in recorded.jobs]
    warnings = [
        f"{each.job.name} was measured with another engine than the one that {did}."
        for each in recorded.jobs
        for did, other in (
            ("counted", launcher.shell.identity),
            ("gave the unit costs", micro.engine),
        )
        if each.job.engine != other
    ]
    return Executed(started=recorded.started, warnings=recorded.warnings + warnings, jobs=jobs)


def _count_job(launcher: Launcher, recorded: RecordedJob) -> CountedJob:
    parts = (_suite_parts if recorded.choice.suite else _script_parts)(launcher, recorded)
    tasks: dict[tuple[str, str, bool], tuple[Script, str]] = {
        (test, preset, script is part.to_end): (script, preset)
        for test, part in parts.items()
        for preset in recorded.presets
        for script in (part.to_end, part.to_start)
        if script
    }
    runs = launcher.run_all(list(tasks.values()), f"Counting poisons in {recorded.job.name}")
    counts = dict(zip(tasks, map(_by_op, runs), strict=True))
    estimates = recorded.estimates
    return CountedJob(
        title=wording.job_title(recorded.job),
        measured={preset: estimates.arms[preset] for preset in recorded.presets},
        tests={
            test: Work(
                nanoseconds=recorded.milliseconds[test] * 1e6 * part.scale,
                poisons={
                    preset: counts[test, preset, True]
                    - counts.get((test, preset, False), Counter())
                    for preset in recorded.presets
                },
                measured={preset: estimates.by_test[test][preset] for preset in recorded.presets},
            )
            for test, part in parts.items()
        },
    )


def _by_op(run: LoggedRun) -> Counter[str]:
    counts: Counter[str] = Counter()
    for poison in read_counts(run).poisons:
        counts[FENCE if poison.instruction == FENCE else poison.site.op] += poison.count
    return counts


def _script_parts(launcher: Launcher, recorded: RecordedJob) -> dict[str, _Part]:
    """A script is timed whole."""
    found = scripts_of(recorded.choice, launcher.shell, None, quick=False)
    scripts = [script for script in found if not script.variant]
    return dict(zip(recorded.choice.tests, map(_Part, scripts), strict=True))


def _suite_parts(launcher: Launcher, recorded: RecordedJob) -> dict[str, _Part]:
    """The shell gives its counts only as it exits, so those of the timed part are the difference
    of two runs: one that stops at the driver's first reading of the clock, and one at its last.
    """
    workload = recorded.workload

    def script(test: str, stop_at_reading: int) -> Script:
        assert workload.driver
        driver = Driver(workload.driver, [test], workload.options, stop_at_reading)
        name = f"{workload.identity.name}/{test}"
        return Script(name, workload.root, workload.shell_flags, driver=driver)

    tests = recorded.choice.tests
    trials = [(script(test, _NO_READING), BASELINE) for test in tests]
    runs = launcher.run_all(trials, f"Finding the timed part of {recorded.job.name}")
    parts = {}
    for test, run in zip(tests, runs, strict=True):
        # It refuses a run that failed.
        read_counts(run)
        if not (span := run.spans.get(test)):
            raise UserError(
                f"{run.script.name} does not take its time from `harness.now()`.",
                "Mend its driver, or measure again without that test.",
            )
        parts[test] = _Part(script(test, span.readings), script(test, 1), span.scale)
    return parts
