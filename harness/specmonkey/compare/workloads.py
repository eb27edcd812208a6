"""Sets the runs of each workload side by side, and looks for the platform that stands out.

Every figure is one run's: none is pooled.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from specmonkey.analysis import wording
from specmonkey.analysis.job_result import JobResult, LineItem
from specmonkey.compare.comparison import (
    TOTAL,
    Boundary,
    Contrast,
    Cost,
    Kind,
    RunCosts,
    WorkloadCosts,
)
from specmonkey.compare.entries import Entry
from specmonkey.compare.platforms import cpu_title, platform_titles
from specmonkey.grouping import grouped
from specmonkey.printable import counted
from specmonkey.records import Interval, Job

_OS_SUITE = "os"
_ByPlatform = dict[str, list[Interval]]


def side_by_side(entries: Sequence[Entry], fleet: int) -> list[WorkloadCosts]:
    workloads = []
    for title, members in grouped(entries, lambda entry: entry.workload).items():
        outcomes = [
            _run_costs(entry, platform, fleet)
            for entry, platform in zip(members, platform_titles(members), strict=True)
        ]
        workloads.append(
            WorkloadCosts(
                title=title,
                boundary=_boundary(members[0].job),
                outcomes=sorted(outcomes, key=lambda outcome: outcome.platform),
                contrast=_widest_contrast(list(zip(members, outcomes, strict=True))),
            )
        )
    return workloads


def _boundary(job: Job) -> Boundary:
    if job.venue != "command":
        return "javascript"
    return "os" if job.workload.name == _OS_SUITE else "command"


def _run_costs(entry: Entry, platform: str, fleet: int) -> RunCosts:
    result = JobResult(entry.job, entry.estimates)
    no_costs = wording.EMULATED if entry.host.emulated else entry.inconclusive
    return RunCosts(
        run=entry.run,
        cpu=cpu_title(entry.host),
        platform=platform,
        baseline_ms=math.exp(statistics.fmean(entry.baseline)) if entry.baseline else None,
        costs=[] if no_costs else _costs(result, fleet),
        shares_add_up=result.adds_up,
        no_costs=no_costs,
        need=entry.estimates.need if entry.inconclusive else None,
        planned=[*entry.job.plan.featured, *map(wording.without_tier, entry.job.plan.factors)],
        gaps=list(_gaps(entry)),
    )


def _costs(result: JobResult, fleet: int) -> list[Cost]:
    def cost(kind: Kind, item: LineItem, *, partial: bool = False) -> Cost:
        known = Cost(name=item.name, title=item.title, kind=kind, partial=partial)
        if isinstance(item.outcome, str):
            return known.lacking(wording.not_measurable(item.outcome))
        return known.of(item.outcome, fleet)

    total = result.estimates.total
    totals = [LineItem(TOTAL, "All together", total)] if total else []
    partial = any(isinstance(item.outcome, str) for item in result.mitigations)
    return [
        *(cost("total", item, partial=partial) for item in totals),
        *(cost("share", item) for item in result.mitigations),
        *(cost("arm", item) for item in result.arms),
    ]


def _gaps(entry: Entry) -> Iterator[str]:
    if not entry.finished:
        yield "the run is unfinished"
    if entry.estimates.failed:
        yield f"{counted(len(entry.estimates.failed), 'test')} failed"
    if entry.estimates.doubtful and entry.estimates.tests:
        yield f"{counted(len(entry.estimates.doubtful), 'test')} can show no cost"


def _widest_contrast(runs: Sequence[tuple[Entry, RunCosts]]) -> Contrast | None:
    """On the total or arm that the most platforms measured alike; a headline wins a tie."""
    cohorts: dict[tuple[str, Hashable], _ByPlatform] = defaultdict(lambda: defaultdict(list))
    headlines = set()
    for entry, outcome in runs:
        for cost in outcome.costs:
            if cost.extra_time and cost.kind != "share":
                key = cost.title, _meaning(entry, cost)
                cohorts[key][outcome.platform].append(cost.extra_time)
                headlines |= {key} if cost == outcome.headline else set()
    widest = max(cohorts, key=lambda key: (len(cohorts[key]), key in headlines), default=None)
    if widest is None or len(cohorts[widest]) < 2:
        return None
    return _contrast(widest[0], cohorts[widest])


def _meaning(entry: Entry, cost: Cost) -> Hashable:
    plan = entry.job.plan
    if cost.kind == TOTAL:
        switched_on: Hashable = frozenset(map(wording.without_tier, plan.factors)), plan.codegen
    else:
        switched_on = frozenset(plan.arm(cost.name).prefs.items())
    return switched_on, *entry.work.values(), *entry.host.always_restricted


def _contrast(title: str, by_platform: _ByPlatform) -> Contrast:
    def rest(platform: str | None) -> list[Interval]:
        return [each for other, own in by_platform.items() if other != platform for each in own]

    lows = {platform: min(each.low for each in own) for platform, own in by_platform.items()}
    highs = {platform: max(each.high for each in own) for platform, own in by_platform.items()}
    top, bottom = max(lows, key=lows.__getitem__), min(highs, key=highs.__getitem__)
    above = lows[top] - max(each.high for each in rest(top))
    below = min(each.low for each in rest(bottom)) - highs[bottom]
    if max(above, below) <= 0:
        return Contrast(cost=title, platforms=list(by_platform), others_range=_range(rest(None)))
    apart = top if above >= below else bottom
    return Contrast(
        cost=title,
        platforms=list(by_platform),
        stands_out=apart,
        direction="more" if above >= below else "less",
        its_range=_range(by_platform[apart]),
        others_range=_range(rest(apart)),
    )


def _range(intervals: Sequence[Interval]) -> tuple[float, float]:
    return min(each.value for each in intervals), max(each.value for each in intervals)
