"""What a run's report says. Each sentence is written here once, for all formats."""

from specmonkey.analysis.estimates import Estimates
from specmonkey.analysis.job_result import JobResult
from specmonkey.analysis.wording import listed
from specmonkey.records import Manifest
from specmonkey.records.matrix import Matrix
from specmonkey.report import host
from specmonkey.report.document import Chapter, Paragraph, Report, Table
from specmonkey.report.run import alerts, costs, headline, jit_time, published, setup, suite, versus
from specmonkey.report.run.engines import EnginePair
from specmonkey.report.run.sheet import sheet


def compose(manifest: Manifest, estimates: Estimates, matrix: Matrix | None = None) -> Report:
    by_job = {job.job: job for job in estimates.jobs}
    results = [JobResult(job, by_job[job.name]) for job in manifest.jobs]
    jobs = {job.name: job for job in manifest.jobs}
    pairs = [EnginePair(jobs[each.reference], jobs[each.job], each) for each in estimates.engines]
    return Report(
        title=f"What Spectre mitigations cost: {listed(each.title for each in results)}",
        answers=[*map(headline.sentence, results), *(pair.sentence() for pair in pairs)],
        byline=host.byline(manifest),
        alerts=alerts.for_run(manifest, results, matrix),
        headline=headline.figure(manifest, results),
        caption=headline.caption(results),
        chapters=[
            *map(_chapter, results),
            *(pair.chapter() for pair in pairs),
            *([setup.protection(matrix)] if matrix else []),
            host.chapter(manifest),
        ],
        sheet=sheet(results, estimates.engines),
        command="report DIR",
    )


def _chapter(result: JobResult) -> Chapter:
    fences, branches = published.fences(result), costs.indirect_branches(result)
    sections = (
        versus.ratios(result),
        versus.by_test(result),
        costs.by_arm(result),
        costs.by_mitigation(result),
        costs.by_tier(result),
        jit_time.estimate(result),
        jit_time.where_it_goes(result),
        branches,
        fences,
        suite.heat_map(result),
        suite.spread(result),
        costs.control(result),
        suite.score(result),
        suite.left_out(result),
        published.ladder(result),
        setup.method(result),
    )
    digest = [
        *filter(None, [costs.digest(result)]),
        *costs.over_hardened(result),
        *versus.digest(result),
        *jit_time.digest(result),
        *(block for block in (fences.blocks if fences else ()) if isinstance(block, Table)),
        *(block for block in (branches.blocks if branches else ()) if isinstance(block, Paragraph)),
    ]
    return Chapter(result.title, [s for s in sections if s], digest)
