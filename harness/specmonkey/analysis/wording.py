"""How numbers, costs and names are written, in every report and warning."""

import math
from collections.abc import Iterable

from specmonkey import catalogue
from specmonkey.analysis.estimates import JobEstimates
from specmonkey.printable import counted
from specmonkey.records import Interval, Job

NOT_MEASURABLE = "not measurable here"
EMULATED = "the CPU was emulated in software, so its times are no costs"
DO_NOT_QUOTE = f"Do not quote these figures: {EMULATED}."
NO_RATIO = "upstream's cost is not clearly above zero"
NAMED_AT_MOST = 4


def amount(value: float) -> str:
    """The size of `value` to one decimal, or to more where it would read as zero."""
    size = abs(value)
    decimals = -math.floor(math.log10(size)) if 0 < size < 0.05 else 1
    return f"{size:.{min(decimals, 6)}f}"


def unsigned(value: float) -> str:
    return ("−" if value < 0 else "") + amount(value)


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + unsigned(value)


def brief(value: float) -> str:
    """For a crowded table."""
    return "≈0" if abs(value) < 0.05 else signed(value)


def bounds(interval: Interval) -> str:
    return f"{unsigned(interval.low)} to {unsigned(interval.high)}"


def ratio(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def ratio_bounds(interval: Interval) -> str:
    return f"{ratio(interval.low)} to {ratio(interval.high)}"


def ratio_with_bounds(interval: Interval) -> str:
    return f"{ratio(interval.value)} ({ratio_bounds(interval)})"


def percent_with_bounds(interval: Interval) -> str:
    return f"{signed(interval.value)}% ({bounds(interval)})"


def estimate(interval: Interval, unit: str = "%") -> str:
    return f"{signed(interval.value)}{unit} (95% interval {bounds(interval)})"


def cost(interval: Interval) -> str:
    if interval.excludes_zero:
        return f"{signed(interval.value)}%"
    # Rounded up, so that "under" stays true.
    ceiling = max(math.ceil(interval.high * 10), 1) / 10
    return f"no detectable cost (under {ceiling:.1f}%)"


def cost_with_bounds(interval: Interval) -> str:
    return f"{cost(interval)} ({bounds(interval)})" if interval.excludes_zero else cost(interval)


def inconclusive(estimates: JobEstimates) -> str:
    """Why a job has no estimates, and how much more it needs, with no full stop."""
    reason, need = (estimates.inconclusive or "").rstrip("."), estimates.need
    if need is None:
        return reason
    rounds = counted(need.rounds, "whole round")
    if need.seconds is None:
        return f"{reason}. It needs {rounds}, and has no sample to tell how long that takes"
    return f"{reason}. It needs about {duration(need.seconds)} more, for {rounds}"


def duration(seconds: float) -> str:
    """Rounded up, so that it is enough."""
    if seconds > 2 * 3600:
        return f"{math.ceil(seconds / 3600)} h"
    return f"{math.ceil(seconds / 60)} min" if seconds > 120 else f"{math.ceil(seconds) or 1} s"


def not_measurable(reason: str) -> str:
    return f"{NOT_MEASURABLE}: {reason}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def some(names: Iterable[str]) -> str:
    """A list that stays short."""
    unique = list(dict.fromkeys(names))
    if len(unique) > NAMED_AT_MOST:
        unique[NAMED_AT_MOST - 1 :] = [f"{len(unique) - NAMED_AT_MOST + 1} more"]
    return listed(unique)


def is_stock(job: Job) -> bool:
    return job.venue != "command" and not job.engine.patched


def job_title(job: Job) -> str:
    if job.venue == "command":
        return job.workload.title
    build = "stock" if is_stock(job) else "patched"
    place = f"{build} Firefox" if job.venue == "firefox" else f"the {build} shell"
    return f"{job.workload.title} in {place}{engine_suffix(job)}"


def engine_suffix(job: Job) -> str:
    return f" “{job.engine_name}”" if job.engine_name else ""


def arm_title(name: str) -> str:
    if name in catalogue.HEAVY_OPTIONS:
        return catalogue.title(name)
    return f"Preset {name}" if name.partition("+")[0] in catalogue.PRESETS else name


def without_tier(factor: str) -> str:
    tier, _, mitigation = factor.partition(".")
    return mitigation if tier in catalogue.TIERS else factor
