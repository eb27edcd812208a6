"""Flags samples that lie far from the rest of their arm. None is removed."""

import numpy as np

from specmonkey.analysis.estimates import Outlier
from specmonkey.analysis.regression import ROUNDING, Array
from specmonkey.analysis.table import SampleTable
from specmonkey.plan.model import Plan

# hyperfine's bound on the modified Z-score: ten standard deviations, in median deviations.
_MEDIAN_DEVIATIONS = 14.826
# On a quiet host, that bound alone would flag differences that matter to nobody.
_LEAST_DEVIATION = np.log(1.1)
# Of two values, neither is the odd one.
_FEWEST_FOR_A_MEDIAN = 3


def outliers(plan: Plan, table: SampleTable, logs: Array) -> list[Outlier]:
    """The farthest first. What slows a whole block alike is drift, which the fit takes out."""
    sizes = [len(plan.blocks[block]) for block in table.blocks]
    arms = table.arm_of_row
    deviations = np.zeros_like(logs)
    for arm in np.unique(arms):
        if len(own := logs[arms == arm]) >= _FEWEST_FOR_A_MEDIAN:
            deviations[arms == arm] = own - np.median(own, axis=0)
    for block in np.split(deviations, np.cumsum(sizes)[:-1]):
        if len(block) >= _FEWEST_FOR_A_MEDIAN:
            block -= np.median(block, axis=0)
    distances = np.abs(deviations)
    rows, columns = np.nonzero(distances > [_bound(column) for column in distances.T])
    return [
        Outlier(
            test=table.tests[column],
            arm=arms[row],
            round=table.round_of_row[row],
            time=table.samples[row][column].time,
            expected=np.exp(logs[row, column] - deviations[row, column]),
        )
        for row, column in sorted(zip(rows, columns, strict=True), key=lambda at: -distances[at])
    ]


def _bound(distances: Array) -> float:
    # A sample that is itself a median has a distance of 0, which says nothing of the noise.
    telling = distances[distances > ROUNDING]
    usual = np.median(telling) if telling.size else 0
    return float(max(_MEDIAN_DEVIATIONS * usual, _LEAST_DEVIATION))


def first_run_slowdown(table: SampleTable) -> float | None:
    """The slowest warm-up over the sample that followed it, if there was any."""
    warmed = (sample for row in table.samples for sample in row)
    return max((max(each.warmups) / each.time for each in warmed if each.warmups), default=None)
