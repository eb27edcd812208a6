"""Sets the runs of each workload side by side. Every figure is one run's: none is pooled."""

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from specmonkey.compare.contrast import contrast
from specmonkey.compare.entries import Entry, grouped
from specmonkey.compare.fleet import more_machines
from specmonkey.compare.model import TOTAL, Boundary, Cost, Outcome, Workload
from specmonkey.compare.platforms import cpu_title, platform_titles
from specmonkey.records import Job
from specmonkey.report import result, wording

_OS_SUITE = "os"


def side_by_side(entries: Sequence[Entry], fleet: int) -> list[Workload]:
    workloads = []
    for title, members in grouped(entries, lambda entry: entry.workload).items():
        outcomes = [
            _outcome(entry, platform, fleet)
            for entry, platform in zip(members, platform_titles(members), strict=True)
        ]
        workloads.append(
            Workload(
                title=title,
                boundary=_boundary(members[0].job),
                outcomes=sorted(outcomes, key=lambda outcome: outcome.platform),
                contrast=contrast(list(zip(members, outcomes, strict=True))),
            )
        )
    return workloads


def _boundary(job: Job) -> Boundary:
    if job.venue != "command":
        return "javascript"
    return "os" if job.workload.name == _OS_SUITE else "command"


def _outcome(entry: Entry, platform: str, fleet: int) -> Outcome:
    found = result.Result(entry.job, entry.estimates)
    no_costs = wording.EMULATED if entry.host.emulated else entry.inconclusive
    return Outcome(
        run=entry.run,
        cpu=cpu_title(entry.host),
        platform=platform,
        baseline_ms=math.exp(statistics.fmean(entry.baseline)) if entry.baseline else None,
        costs=[] if no_costs else _costs(found, fleet),
        shares_add_up=found.adds_up,
        no_costs=no_costs,
        need=entry.estimates.need if entry.inconclusive else None,
        planned=[*entry.job.plan.featured, *map(wording.mitigation_of, entry.job.plan.factors)],
        gaps=list(_gaps(entry)),
    )


def _costs(found: result.Result, fleet: int) -> list[Cost]:
    total = found.estimates.total
    totals = [result.Cost(TOTAL, "All together", total)] if total else []
    partial = any(isinstance(cost.outcome, str) for cost in found.mitigations)
    return [
        *(Cost(kind="total", partial=partial, **_fields(cost, fleet)) for cost in totals),
        *(Cost(kind="share", **_fields(cost, fleet)) for cost in found.mitigations),
        *(Cost(kind="arm", **_fields(cost, fleet)) for cost in found.arms),
    ]


def _fields(cost: result.Cost, fleet: int) -> dict[str, Any]:
    named = {"name": cost.name, "title": cost.title}
    if isinstance(cost.outcome, str):
        return {**named, "missing": wording.not_measurable(cost.outcome)}
    machines = more_machines(fleet, cost.outcome)
    return {**named, "extra_time": cost.outcome, "more_machines": machines}


def _gaps(entry: Entry) -> Iterator[str]:
    if not entry.finished:
        yield "the run is unfinished"
    if entry.estimates.failed:
        yield f"{wording.count(len(entry.estimates.failed), 'test')} failed"
    if entry.estimates.doubtful and entry.estimates.tests:
        yield f"{wording.count(len(entry.estimates.doubtful), 'test')} can show no cost"
