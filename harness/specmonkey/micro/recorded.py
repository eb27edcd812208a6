"""Picks what can be explained in a recorded run of `measure`, and finds its workloads again."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from specmonkey.analysis import JobEstimates, analyse
from specmonkey.errors import UserError
from specmonkey.host import Host
from specmonkey.instruments.scripts import choose_workloads
from specmonkey.micro.uses import CODEGENS
from specmonkey.plan import BASELINE, CONTROL, Codegen
from specmonkey.records import Job, Run, load_run
from specmonkey.suites.checkout import suite_folder
from specmonkey.suites.lookup import WorkloadSpec
from specmonkey.suites.workload import Workload, prepare_own, prepare_suite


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
