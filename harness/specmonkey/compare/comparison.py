"""What a comparison finds: what `comparison.json` holds, and `--json` prints.

Every interval is one of extra time, in percent.
"""

import math
from typing import Literal, Self

from pydantic import BaseModel

from specmonkey.analysis.estimates import Need
from specmonkey.host import Host
from specmonkey.records import Interval
from specmonkey.records.versioned import Versioned

TOTAL, BOOT = "total", "boot"
DEFAULT_FLEET, MAX_FLEET = 1000, 10**9

Kind = Literal["total", "share", "arm", "boot"]
Boundary = Literal["os", "javascript", "command"]


class Machines(BaseModel, frozen=True):
    """How many more a fleet needs to do the same work."""

    value: int
    low: int
    high: int


def more_machines(fleet: int, extra_time: Interval) -> Machines:
    """For a fleet that is kept busy by this workload. Part of a machine counts as a whole one."""
    value, low, high = (
        # Rounding first keeps 7% of 100 from coming to 8.
        math.ceil(round(fleet * percent / 100, 6))
        for percent in (extra_time.value, extra_time.low, extra_time.high)
    )
    return Machines(value=value, low=low, high=high)


class Cost(BaseModel, frozen=True):
    name: str
    title: str
    kind: Kind
    extra_time: Interval | None = None
    more_machines: Machines | None = None
    # A total that lacks a mitigation, which the host could not measure.
    partial: bool = False
    # Why there is no figure.
    missing: str | None = None

    def of(self, extra_time: Interval, fleet: int) -> Self:
        machines = more_machines(fleet, extra_time)
        return self.model_copy(update={"extra_time": extra_time, "more_machines": machines})

    def lacking(self, why: str) -> Self:
        return self.model_copy(update={"missing": why})


class RunCosts(BaseModel, frozen=True):
    """One workload in one run."""

    run: str
    cpu: str
    # The CPU, and whatever else sets this run apart from others of the workload.
    platform: str
    # The geometric mean over the `off` arm and its control.
    baseline_ms: float | None
    costs: list[Cost]
    shares_add_up: bool
    # Why there are no costs at all.
    no_costs: str | None
    # What would give it costs, if more rounds would.
    need: Need | None = None
    # The arms and mitigations that the run set out to measure.
    planned: list[str] = []
    # Why the figures are not those of the whole workload and run.
    gaps: list[str]

    @property
    def headline(self) -> Cost | None:
        """The total, or else the hardened preset, or else the first arm."""
        known = [cost for cost in self.costs if cost.extra_time and cost.kind != "share"]
        return min(known, key=lambda c: (c.kind != TOTAL, c.name != "hardened"), default=None)


class Contrast(BaseModel, frozen=True):
    """One cost on the platforms that measured it alike."""

    cost: str
    platforms: list[str]
    # The platform whose intervals all lie above, or all below, those of every other.
    stands_out: str | None = None
    direction: Literal["more", "less"] | None = None
    # The lowest and highest estimate on that platform, and on the rest.
    its_range: tuple[float, float] | None = None
    others_range: tuple[float, float]


class WorkloadCosts(BaseModel, frozen=True):
    title: str
    boundary: Boundary
    outcomes: list[RunCosts]
    # None unless two platforms measured one cost alike.
    contrast: Contrast | None


class Configuration(BaseModel, frozen=True):
    title: str
    # The words that bear on mitigations, or that not all of its table has.
    command_line: str
    runs: list[str]
    boots: int
    time_ms: float
    # Over the table's first configuration, which itself has none.
    overhead: Cost | None


class BootTable(BaseModel, frozen=True):
    """One workload on one machine, from the least protected configuration to the most."""

    workload: str
    cpu: str
    emulated: bool
    # If not, no configuration was booted twice, and the intervals leave that variance out.
    covers_boot_variance: bool
    configurations: list[Configuration]


class Comparison(Versioned, frozen=True):
    # By label.
    runs: dict[str, Host]
    # Folders among the runs that hold no run.
    left_out: list[str]
    fleet: int
    workloads: list[WorkloadCosts]
    boot_tables: list[BootTable]
    warnings: list[str]
