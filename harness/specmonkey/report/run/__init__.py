"""What a run's report says. Each sentence is written here once, for all formats."""

from specmonkey.analysis.breakdown import Breakdown
from specmonkey.analysis.estimates import Estimates
from specmonkey.analysis.wording import listed
from specmonkey.records import Manifest
from specmonkey.records.matrix import Matrix
from specmonkey.report import host
from specmonkey.report.document import Chapter, Paragraph, Report, Table
from specmonkey.report.run import alerts, costs, headline, published, setup, suite, versus
from specmonkey.report.run.sheet import sheet


def compose(manifest: Manifest, estimates: Estimates, matrix: Matrix | None = None) -> Report:
    by_job = {job.job: job for job in estimates.jobs}
    breakdowns = [Breakdown(job, by_job[job.name]) for job in manifest.jobs]
    return Report(
        title=f"What Spectre mitigations cost: {listed(each.title for each in breakdowns)}",
        answers=[headline.sentence(each) for each in breakdowns],
        byline=host.byline(manifest),
        alerts=alerts.for_run(manifest, breakdowns, matrix),
        headline=headline.figure(manifest, breakdowns),
        caption=headline.caption(breakdowns),
        chapters=[
            *map(_chapter, breakdowns),
            *([setup.protection(matrix)] if matrix else []),
            host.chapter(manifest),
        ],
        sheet=sheet(breakdowns),
        command="report DIR",
    )


def _chapter(breakdown: Breakdown) -> Chapter:
    fences, branches = published.fences(breakdown), costs.indirect_branches(breakdown)
    sections = (
        versus.ratios(breakdown),
        versus.by_test(breakdown),
        costs.by_mitigation(breakdown),
        costs.by_tier(breakdown),
        costs.by_arm(breakdown),
        branches,
        fences,
        suite.heat_map(breakdown),
        suite.spread(breakdown),
        costs.control(breakdown),
        suite.score(breakdown),
        suite.left_out(breakdown),
        published.ladder(breakdown),
        setup.method(breakdown),
    )
    digest = [
        *filter(None, [costs.digest(breakdown)]),
        *costs.over_hardened(breakdown),
        *versus.digest(breakdown),
        *(block for block in (fences.blocks if fences else ()) if isinstance(block, Table)),
        *(block for block in (branches.blocks if branches else ()) if isinstance(block, Paragraph)),
    ]
    return Chapter(breakdown.title, [s for s in sections if s], digest)
