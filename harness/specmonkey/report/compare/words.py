"""How a comparison words its opening sentences, and one cost, time or count of machines."""

from typing import get_args

from specmonkey.analysis import wording
from specmonkey.compare.comparison import BootTable, Boundary, Comparison, Cost, WorkloadCosts
from specmonkey.printable import counted

_AT_MOST = 6
NOT_MEASURED = "not measured"
EMULATED = "emulated: no cost"
FLEET_NOTE = (
    "This holds for a fleet that the workload keeps busy, and in which throughput is the inverse "
    "of its time. Each count is rounded up, with its 95% interval."
)


def sentences(comparison: Comparison) -> list[str]:
    said = [*map(_of_boots, comparison.boot_tables), *map(of_workload, featured(comparison))]
    if len(said) > _AT_MOST:
        said[_AT_MOST - 1 :] = [f"The report has {len(said) - _AT_MOST + 1} more comparisons."]
    return said


def featured(comparison: Comparison) -> list[WorkloadCosts]:
    """The OS boundary first, then the sandbox. One that was run for its boots alone is not."""
    on_ladder = {table.workload for table in comparison.boot_tables}
    workloads = [
        workload
        for workload in comparison.workloads
        if workload.title not in on_ladder or any(o.headline for o in workload.outcomes)
    ]
    return sorted(workloads, key=lambda w: (get_args(Boundary).index(w.boundary), -len(w.outcomes)))


def _of_boots(table: BootTable) -> str:
    first, *_, last = table.configurations
    assert last.overhead
    opening = f"For {table.workload} on {table.cpu}"
    if last.overhead.extra_time is None:
        return f"{opening}, the boots give no overhead: {last.overhead.missing}."
    top, bottom = (row.command_line or "default" for row in (last, first))
    if top == bottom:
        top, bottom = last.title, first.title
    overhead = wording.estimate(last.overhead.extra_time)
    return f"{opening}, the boot “{top}” has an overhead of {overhead} over “{bottom}”."


def of_workload(workload: WorkloadCosts) -> str:
    opening, found = f"On {workload.title}", workload.contrast
    if found is None:
        return f"{opening}, {_without_contrast(workload)}."
    subject = f"“{found.cost}” costs"
    among = counted(len(found.platforms), "platform")
    if len(found.platforms) < len({outcome.platform for outcome in workload.outcomes}):
        among += " that measured it alike"
    if found.its_range is None:
        return f"{opening}, none of {among} stands out: {subject} {_range(found.others_range)}."
    return (
        f"{opening}, {found.stands_out} stands out among {among}: {subject} {found.direction} "
        f"there, {_range(found.its_range)} against {_range(found.others_range)}."
    )


def _without_contrast(workload: WorkloadCosts) -> str:
    measured = [outcome for outcome in workload.outcomes if outcome.headline]
    if not measured:
        return _unknown(workload)
    if len({outcome.platform for outcome in measured}) > 1:
        return "no two platforms measured one cost alike"
    cost = measured[0].headline
    if len(measured) == 1 and cost and cost.extra_time:
        return f"“{cost.title}” costs {wording.estimate(cost.extra_time)} in {measured[0].run}"
    return f"all {len(measured)} runs with a cost are of one platform"


def _unknown(workload: WorkloadCosts) -> str:
    first = workload.outcomes[0]
    why = first.no_costs or "no total and no arm was measured"
    if len(workload.outcomes) == 1:
        return f"the cost is unknown: {why}"
    return f"the cost is unknown in all {len(workload.outcomes)} runs. In {first.run}, {why}"


def _range(ends: tuple[float, float]) -> str:
    return " to ".join(dict.fromkeys(f"{wording.signed(end)}%" for end in ends))


def extra_time(cost: Cost | None) -> str:
    if cost is None or cost.extra_time is None:
        return _absent(cost)
    figure = wording.percent_with_bounds(cost.extra_time)
    return f"partial: {figure}" if cost.partial else figure


def machines(cost: Cost | None) -> str:
    if cost is None or (more := cost.more_machines) is None:
        return _absent(cost)
    return f"{more.value:,} ({more.low:,} to {more.high:,})".replace("-", "−")


def machines_title(fleet: int) -> str:
    return f"More machines for {fleet:,}"


def _absent(cost: Cost | None) -> str:
    if cost is None:
        return NOT_MEASURED
    if cost.kind != "boot":
        return wording.NOT_MEASURABLE
    return EMULATED if cost.missing == wording.EMULATED else "too few rounds"


def time(milliseconds: float | None) -> str:
    if milliseconds is None:
        return NOT_MEASURED
    if milliseconds >= 1000:
        return f"{milliseconds / 1000:,.2f} s"
    return f"{milliseconds:.4g} ms" if milliseconds >= 0.1 else f"{milliseconds * 1000:.4g} µs"
