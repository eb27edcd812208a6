"""A workload test by test: the heat map, the spread, the score, and the tests left out."""

from specmonkey.analysis import wording
from specmonkey.analysis.job_result import JobResult
from specmonkey.printable import counted
from specmonkey.report.document import (
    Bullets,
    Element,
    Facts,
    HeatMap,
    Paragraph,
    Row,
    Section,
    Table,
)


def heat_map(result: JobResult) -> Section | None:
    by_test = result.estimates.by_test
    if len(by_test) < 2:
        return None
    columns = list(next(iter(by_test.values())))
    rows = {test: [findings[name] for name in columns] for test, findings in by_test.items()}
    note = (
        "Extra time in percent. A bold figure stands after allowing for all the comparisons in "
        "this table; the others may be noise. The intervals are in estimates.csv."
    )
    titles = [result.column_title(name) for name in columns]
    return Section("Cost by test", [Paragraph(note), HeatMap(titles, rows)])


def spread(result: JobResult) -> Section | None:
    estimates = result.estimates
    if len(estimates.tests) < 2 or not estimates.spread:
        return None
    rows = []
    for name, s in estimates.spread.items():
        figures = (s.minimum, s.lower_quartile, s.median, s.upper_quartile, s.maximum)
        cells = [wording.brief(figure) for figure in (*figures, s.geometric_mean)]
        rows.append(Row(result.column_title(name), cells))
    note = (
        f"Extra time in percent over the {len(estimates.tests)} tests. Each test's noise is "
        "included, so the extremes tend to lie further out than the true ones."
    )
    header = ("", "Min", "Q1", "Median", "Q3", "Max", "Geometric mean")
    return Section("Spread over tests", [Paragraph(note), Table(header, rows)])


def score(result: JobResult) -> Section | None:
    scores = result.estimates.scores
    if not scores:
        return None
    rows = [Row(wording.arm_title(arm), [_score(value)]) for arm, value in scores.items()]
    blocks: list[Element] = [Table(("Arm", "Score"), rows)]
    reasons = _why_unofficial(result)
    if not reasons:
        return Section("Official score", blocks)
    blocks += [Paragraph("This is not the suite's official score:"), Bullets(reasons)]
    if result.job.schedule != "official":
        remedy = (
            "For the official score, measure all of the suite's tests with --schedule official."
        )
        blocks.append(Paragraph(remedy))
    return Section("Unofficial score", blocks)


def _score(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:#.4g}"


def _why_unofficial(result: JobResult) -> list[str]:
    job, failed = result.job, result.estimates.failed
    reasons = list(job.workload.unofficial)
    if not reasons and job.schedule != "official":
        reasons.append(f"The schedule was {job.schedule}.")
    if failed:
        reasons.append(f"It leaves out {counted(len(failed), 'failed test')}.")
    if doubtful := result.estimates.doubtful:
        reasons.append(f"It leaves out {counted(len(doubtful), 'inconclusive test')}.")
    return reasons


def left_out(result: JobResult) -> Section | None:
    reasons = {
        **{test: f"failed: {why}" for test, why in result.estimates.failed.items()},
        **{test: f"inconclusive: it {why}" for test, why in result.estimates.doubtful.items()},
        **{test: f"skipped: {why}" for test, why in result.job.workload.skipped.items()},
    }
    if not reasons:
        return None
    note = "These tests count in no arm and in no figure."
    return Section("Tests left out", [Paragraph(note), Facts(reasons)])
