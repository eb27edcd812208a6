"""A run's `estimates.csv`: one row for each estimate, and one for each thing that has none."""

from collections.abc import Iterator, Mapping, Sequence

from specmonkey.analysis.estimates import EngineDifference, JitTime, JobEstimates
from specmonkey.analysis.job_result import JobResult
from specmonkey.analysis.wording import NO_RATIO, inconclusive
from specmonkey.plan.model import PRESETS_PAIR
from specmonkey.records import Interval, Job
from specmonkey.report.document import Sheet, SheetRow

_COLUMNS = (
    *("job", "quantity", "name", "test"),
    *("value", "low", "high", "unit", "significant", "note"),
)
_EXTRA_TIME = "percent_extra_time"


def sheet(results: Sequence[JobResult], engines: Sequence[EngineDifference]) -> Sheet:
    rows = [
        {"job": each.job.name, **row}
        for each in results
        for row in (*_estimated(each.estimates), *_missing(each.job, each.estimates))
    ]
    rows += [
        {"job": each.job, "note": f"against {each.reference}", **row}
        for each in engines
        for row in _between_engines(each)
    ]
    return Sheet(_COLUMNS, rows)


def _rows_of(
    quantity: str, unit: str, intervals: Mapping[str, Interval | None]
) -> Iterator[SheetRow]:
    for name, interval in intervals.items():
        if interval:
            yield {"quantity": quantity, "name": name, "unit": unit, **interval.model_dump()}


def _estimated(job: JobEstimates) -> Iterator[SheetRow]:
    yield from _rows_of("total", _EXTRA_TIME, {"": job.total})
    yield from _rows_of("share", _EXTRA_TIME, job.shares)
    yield from _rows_of("sum_over_tiers", _EXTRA_TIME, job.tier_sums)
    yield from _rows_of("interaction", "points", {"": job.interaction})
    yield from _rows_of("control", _EXTRA_TIME, {"": job.control})
    yield from _rows_of("arm", _EXTRA_TIME, job.arms)
    if job.comparison:
        yield from _rows_of("hardened_minus_upstream", "points", {"": job.comparison.difference})
        yield from _rows_of("hardened_over_upstream", "ratio", {"": job.comparison.ratio})
    yield from _rows_of("added_to_hardened", "points", job.over_hardened)
    yield from _rows_of("randpoline_over_retpoline", "ratio", {"": job.randpoline_over_retpoline})
    yield from _rows_of("direct_branch_gain", "points", job.direct_branch_gains)
    for name, row in job.versus.items():
        yield from _rows_of("versus_upstream", _EXTRA_TIME, {name: row.upstream})
        yield from _rows_of("versus_hardened", _EXTRA_TIME, {name: row.hardened})
        yield from _rows_of("versus_difference", "points", {name: row.difference})
        yield from _rows_of("versus_ratio", "ratio", {name: row.ratio})
        if row.ratio is None:
            yield {"quantity": "versus_ratio", "name": name, "note": NO_RATIO}
    for test, finding in job.versus_by_test.items():
        rows = _rows_of("versus_test", _EXTRA_TIME, {PRESETS_PAIR: finding})
        yield from ({**row, "test": test} for row in rows)
    if job.score_lost:
        steps = {**job.score_lost.steps, "total": job.score_lost.total}
        yield from _rows_of("score_lost", "percent_of_score", steps)
    for arm, score in job.scores.items():
        yield {"quantity": "score", "name": arm, "value": score, "unit": "score"}
    if job.baseline_time is not None:
        yield {"quantity": "baseline_time", "value": job.baseline_time, "unit": "ms"}
    for name, spread in job.spread.items():
        for statistic, value in spread:
            yield {"quantity": statistic, "name": name, "value": value, "unit": _EXTRA_TIME}
    for test, findings in job.by_test.items():
        yield from ({**row, "test": test} for row in _rows_of("test", _EXTRA_TIME, findings))
    for outlier in job.outliers:
        place = {"name": outlier.arm, "test": outlier.test, "note": f"round {outlier.round + 1}"}
        yield {"quantity": "outlier", **place, "value": outlier.time, "unit": "ms"}
    if job.jit_time:
        yield from _jit_time(job.jit_time)


def _jit_time(jit: JitTime) -> Iterator[SheetRow]:
    if jit.missing:
        yield {"quantity": "not_measurable", "name": "jit_time", "note": jit.missing}
    yield from _rows_of("jit_time", _EXTRA_TIME, jit.arms)
    yield from _rows_of("jit_time_share", _EXTRA_TIME, jit.shares)
    yield from _rows_of("jit_time_total", _EXTRA_TIME, {"": jit.total})
    yield from _rows_of("jit_time_control", _EXTRA_TIME, {"": jit.control})
    if jit.comparison:
        yield from _rows_of("jit_time_difference", "points", {"": jit.comparison.difference})
        yield from _rows_of("jit_time_ratio", "ratio", {"": jit.comparison.ratio})
    for quantity, column, parts in (
        ("jit_time_test", "test", jit.by_test),
        ("jit_time_tier", "note", jit.by_tier),
        ("jit_time_function", "note", jit.by_function),
    ):
        for part, costs in parts.items():
            yield from ({**row, column: part} for row in _rows_of(quantity, _EXTRA_TIME, costs))
    yield from _rows_of("profiler_effect", _EXTRA_TIME, jit.profiler_effect)


def _between_engines(difference: EngineDifference) -> Iterator[SheetRow]:
    if difference.inconclusive:
        note = f"against {difference.reference}: {difference.inconclusive}"
        yield {"quantity": "engine_inconclusive", "note": note}
    yield from _rows_of("engine_time", _EXTRA_TIME, difference.times)
    yield from _rows_of("engine_arm", "points", difference.arms)
    yield from _rows_of("engine_share", "points", difference.shares)
    yield from _rows_of("engine_total", "points", {"": difference.total})
    for test, findings in difference.by_test.items():
        yield from ({**row, "test": test} for row in _rows_of("engine_test", "points", findings))


def _missing(job: Job, estimates: JobEstimates) -> Iterator[SheetRow]:
    if estimates.inconclusive:
        yield {"quantity": "inconclusive", "note": inconclusive(estimates)}
    for name, reason in job.unmeasurable.items():
        yield {"quantity": "not_measurable", "name": name, "note": reason}
    left_out = {
        "failed": estimates.failed,
        "doubtful": estimates.doubtful,
        "skipped": job.workload.skipped,
    }
    for quantity, tests in left_out.items():
        for test, reason in tests.items():
            yield {"quantity": quantity, "test": test, "note": reason}
