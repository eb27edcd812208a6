"""Counts the poisons in the work that a recorded run timed."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from specmonkey.analysis import wording
from specmonkey.errors import UserError
from specmonkey.instruments.count.counter_log import COUNTER, read_counts
from specmonkey.instruments.launcher import Launcher, LoggedRun
from specmonkey.instruments.scripts import scripts_of
from specmonkey.micro.recorded import Recorded, RecordedJob
from specmonkey.plan import BASELINE
from specmonkey.records.micro import CountedJob, Executed, MicroRun, Work
from specmonkey.records.values import FENCE
from specmonkey.runners.shell.script import Driver, Script

_TIMEOUT_SECONDS = 600
# Readings count from 1.
_NO_READING = 0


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
        return Script(f"{workload.identity.name}/{test}", workload.root, driver=driver)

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
