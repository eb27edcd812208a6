"""How a comparison writes one cost, time or count of machines."""

from specmonkey.analysis import wording
from specmonkey.compare.comparison import Cost

NOT_MEASURED = "not measured"
EMULATED = "emulated: no cost"
FLEET_NOTE = (
    "This holds for a fleet that the workload keeps busy, and in which throughput is the inverse "
    "of its time. Each count is rounded up, with its 95% interval."
)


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
