"""What a report says. Each sentence is written here once, for all formats."""

from specmonkey.analysis.estimates import Estimates
from specmonkey.records import Manifest
from specmonkey.records.matrix import Matrix
from specmonkey.report.document import Chapter, Report
from specmonkey.report.result import Result
from specmonkey.report.sections import (
    alerts,
    answer,
    costs,
    headline,
    heavy,
    protection,
    published,
    setup,
    suite,
    versus,
)
from specmonkey.report.wording import listed


def compose(manifest: Manifest, estimates: Estimates, matrix: Matrix | None = None) -> Report:
    by_job = {job.job: job for job in estimates.jobs}
    results = [Result(job, by_job[job.name]) for job in manifest.jobs]
    return Report(
        title=f"What Spectre mitigations cost: {listed(result.title for result in results)}",
        answers=[answer.sentence(result) for result in results],
        byline=setup.byline(manifest),
        alerts=[
            *alerts.for_run(manifest, results),
            *(protection.alerts(manifest, matrix) if matrix else []),
        ],
        headline=headline.figure(manifest, results),
        caption=headline.caption(results),
        chapters=[
            *map(_chapter, results),
            *([protection.chapter(matrix)] if matrix else []),
            setup.host(manifest),
        ],
    )


def _chapter(result: Result) -> Chapter:
    sections = (
        versus.ratios(result),
        versus.by_test(result),
        costs.by_mitigation(result),
        costs.by_tier(result),
        costs.by_arm(result),
        heavy.indirect_branches(result),
        heavy.fences(result),
        suite.heat_map(result),
        suite.spread(result),
        costs.control(result),
        suite.score(result),
        suite.left_out(result),
        published.comparison(result),
        setup.method(result),
    )
    digest = [
        *filter(None, [costs.digest(result)]),
        *costs.over_hardened(result),
        *versus.digest(result),
        *heavy.digest(result),
    ]
    return Chapter(result.title, [s for s in sections if s], digest)
