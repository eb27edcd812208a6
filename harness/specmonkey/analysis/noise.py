"""Splits a fit's residuals into independent estimates of noise.

Arms under a kernel control such as SSBD are noisier one by one. They also shift together, since
what the control costs moves with the host from one block to the next, and repeating such arms
inside a block does not average that out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from specmonkey.analysis.regression import ROUNDING, Array, Regression

Rows = NDArray[np.bool_]

_MIN_GROUP_DF = 0.5
# Summed leverages understate a tiny group's degrees of freedom, since its residuals also draw on
# the other group. This floor is calibrated by the tests of coverage.
_GROUP_DF_FLOOR = 1.5
# With less, on either side, the shifts cannot be told from the noise of single processes.
_MIN_SHIFT_DF = 2
_MIN_DF_BESIDE_SHIFTS = 4


@dataclass(frozen=True)
class NoiseGroup:
    """One mean square of residuals."""

    # For each column of the data.
    variance: Array
    df: float
    # Arms by arms: what a variance of 1 in this group adds to the covariance of the effects.
    covariance: Array
    # The shifts may dwarf all other noise, which the design alone cannot foresee.
    may_dominate: bool = False


def noise_groups(
    residuals: Array,
    weights: Array,
    restricted: Rows,
    by_block: Regression,
    with_shifts: Regression,
) -> list[NoiseGroup]:
    """Rows are processes, and `weights` turns them into effects.

    `by_block` left the residuals. `with_shifts` also gives each block's restricted rows a level.
    """
    freedom = by_block.freedom
    taken = freedom - with_shifts.freedom
    shift_df = round(taken.sum())
    if shift_df < _MIN_SHIFT_DF or (freedom - taken)[restricted].sum() < _MIN_DF_BESIDE_SHIFTS:
        return [
            _group(residuals, freedom, rows, weights[:, rows] @ weights[:, rows].T)
            for rows in _equally_noisy(restricted, freedom)
        ]
    # The method of moments: the squares that the shifts explain hold their variance times the
    # squares that shifts of 1 would leave, and each row's own variance times its part in `taken`.
    reach = by_block.sums(weights.T * restricted[:, None])
    per_square = reach.T @ reach / _squares_left_by_shifts(restricted, by_block)
    rest = with_shifts.residuals(residuals)
    mean_square = ((residuals - rest) ** 2).sum(axis=0) / shift_df
    residuals, freedom = rest, with_shifts.freedom
    own = [
        _group(
            residuals,
            freedom,
            rows,
            weights[:, rows] @ weights[:, rows].T - taken[rows].sum() * per_square,
        )
        for rows in _equally_noisy(restricted, freedom)
    ]
    return [*own, NoiseGroup(mean_square, shift_df, shift_df * per_square, may_dominate=True)]


def _squares_left_by_shifts(restricted: Rows, by_block: Regression) -> float:
    """The residual squares after shifting one block's restricted rows by 1, summed over blocks."""
    marks = restricted[:, None].astype(float)
    fitted = by_block.sums(by_block.design * marks) * by_block.sums(by_block.inverse.T * marks)
    return float((by_block.centred(marks) ** 2).sum() - fitted.sum())


def _group(residuals: Array, freedom: Array, rows: Rows, covariance: Array) -> NoiseGroup:
    df = freedom[rows].sum()
    return NoiseGroup((residuals[rows] ** 2).sum(axis=0) / df, max(df, _GROUP_DF_FLOOR), covariance)


def _equally_noisy(restricted: Rows, freedom: Array) -> list[Rows]:
    """The restricted rows get their own variance if it can be had."""
    groups = [restricted, ~restricted]
    if all(freedom[rows].sum() > _MIN_GROUP_DF - ROUNDING for rows in groups):
        return groups
    return [np.ones_like(restricted)]
