"""Turns extra time into extra machines."""

import math

from specmonkey.compare.model import Machines
from specmonkey.records import Interval

DEFAULT_FLEET = 1000
MAX_FLEET = 10**9


def more_machines(fleet: int, extra_time: Interval) -> Machines:
    """For a fleet that is kept busy by this workload. Part of a machine counts as a whole one."""
    value, low, high = (
        # Rounding first keeps 7% of 100 from coming to 8.
        math.ceil(round(fleet * percent / 100, 6))
        for percent in (extra_time.value, extra_time.low, extra_time.high)
    )
    return Machines(value=value, low=low, high=high)
