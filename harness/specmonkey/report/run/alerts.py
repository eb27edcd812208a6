"""Warnings that stand right under the answer, because they limit it."""

from collections.abc import Iterator, Sequence

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import JobEstimates
from specmonkey.analysis.job_result import JobResult
from specmonkey.printable import counted
from specmonkey.records import Manifest
from specmonkey.records.matrix import Matrix
from specmonkey.report.document import Alert

# A first run that was this many times as long may have left the others nothing to do.
_SUSPECT_SLOWDOWN = 10


def for_run(manifest: Manifest, results: Sequence[JobResult], matrix: Matrix | None) -> list[Alert]:
    alerts = [Alert(text) for text in _about_run(manifest)]
    for result in results:
        alerts += (Alert(f"{result.title}: {text}") for text in _about_job(manifest, result))
    return alerts + (_about_matrix(manifest, matrix) if matrix else [])


def _about_run(manifest: Manifest) -> Iterator[str]:
    if manifest.host.emulated:
        yield wording.DO_NOT_QUOTE
    if not manifest.finished:
        yield (
            "This run is unfinished, and the figures rest on the rounds so far. "
            "To go on, give its folder to specmonkey measure --resume."
        )
    for mitigation in catalogue.MITIGATIONS.values():
        if mitigation.kernel_control in manifest.host.always_restricted:
            yield (
                f"{mitigation.title} was on in every arm, the baseline included: this host does "
                "not let a process turn it off. All costs are on top of it, and can differ from "
                "those on a host without it."
            )


def _about_matrix(manifest: Manifest, matrix: Matrix) -> list[Alert]:
    others = [job for job in manifest.jobs if job.engine.digest != matrix.engine.digest]
    # No browser is the checked shell. Beside that shell, the chapter's own words are enough.
    if len(others) < len(manifest.jobs):
        others = [job for job in others if job.venue == "shell"]
    if not others:
        return []
    return [
        Alert(
            "The protection matrix comes from another engine than the one that ran "
            f"{wording.listed(map(wording.job_title, others))}, and may not hold for it."
        )
    ]


def _about_job(manifest: Manifest, result: JobResult) -> Iterator[str]:
    estimates = result.estimates
    if estimates.control and estimates.control.excludes_zero:
        yield (
            "the control failed. A second copy of the baseline measured "
            f"{wording.estimate(estimates.control)}, where the truth is zero. Chance alone does "
            "that in one run of twenty, and a disturbed host more often. Distrust costs of that "
            "size; run specmonkey doctor, and measure again."
        )
    if manifest.precision is not None and (shortfall := _shortfall(estimates, manifest.precision)):
        unit = "in the ratios" if result.job.plan.pairs else "points"
        yield f"the precision of ±{manifest.precision:g} {unit} was not reached. {shortfall}"
    if manifest.precision is None and (need := estimates.narrowing) and need.seconds:
        sooner = " Adding --no-profile saves time." if result.job.profiled else ""
        yield (
            f"the direct figure cannot tell a cost from zero. For ±{need.half_width:g}%, a new "
            f"run needs {need.rounds} rounds, and about {wording.duration(need.seconds)} more than "
            f"this one: give it --precision {need.half_width:g}, and no --rounds or --budget."
            f"{sooner}"
        )
    if estimates.rounds == 1 and "ssbd" in estimates.shares:
        yield (
            "one round cannot tell how SSBD's cost moves with the host. Its interval and the "
            "total's may be too narrow; more rounds allow for that."
        )
    if estimates.failed:
        yield (
            f"{counted(len(estimates.failed), 'test')} failed, and no figure includes "
            f"{wording.listed(estimates.failed)}."
        )
    if estimates.doubtful and estimates.tests:
        test, doubt = next(iter(estimates.doubtful.items()))
        yield (
            f"{counted(len(estimates.doubtful), 'test')} can show no cost, and no figure "
            f"includes {wording.listed(estimates.doubtful)}. {test} {doubt}."
        )
    if estimates.outliers:
        yield _outliers(estimates)
    slowdown = estimates.first_run_slowdown or 0
    if slowdown >= _SUSPECT_SLOWDOWN and not result.job.workload.prepare:
        yield (
            f"the first run took {slowdown:.3g} times as long as the timed ones, which may have "
            "found their work done. Unless it only filled a cache, give --prepare a command that "
            "undoes it, such as --prepare 'make clean'."
        )


def _outliers(estimates: JobEstimates) -> str:
    farthest = estimates.outliers[0]
    return (
        f"{counted(len(estimates.outliers), 'outlier')} among the samples, which the figures "
        f"include. The farthest is {farthest.time:,.5g} ms where {farthest.expected:,.5g} ms was "
        f"to be expected, for {farthest.test} in arm {farthest.arm}, round {farthest.round + 1}. "
        "Other programs or a cold cache can cause that: measure again on a quiet host, and give "
        "a command --warmup or --prepare."
    )


def _shortfall(estimates: JobEstimates, precision: float) -> str | None:
    rounds = counted(estimates.rounds, "round")
    if estimates.inconclusive:
        return f"There is no interval after {rounds}."
    widest = estimates.widest_half_width
    if widest is None:
        return f"A row has no ratio after {rounds}."
    return f"The widest interval is ±{widest:.2f} after {rounds}." if widest > precision else None
