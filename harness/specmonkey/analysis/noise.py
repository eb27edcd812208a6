"""Splits a fit's residuals into independent estimates of noise.

Arms under a kernel control such as SSBD are noisier one by one. They also shift together, since
what the control costs moves with the host from one block to the next, and repeating such arms
inside a block does not average that out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Rows = NDArray[np.bool_]

ROUNDING = 1e-8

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
    freedom: Array,
    weights: Array,
    restricted: Rows,
    shifts: Array,
    visible_shifts: Array,
) -> list[NoiseGroup]:
    """Rows are processes; `freedom` is each one's part of the residual degrees of freedom.

    `weights` turns rows into effects. Each column of `shifts` marks the restricted rows of one
    block, and `visible_shifts` is what a shift of those leaves in the residuals.
    """
    directions, lengths, _ = np.linalg.svd(visible_shifts, full_matrices=False)
    basis = directions[:, lengths > ROUNDING**0.5]
    taken = (basis**2).sum(axis=1)
    shift_df = basis.shape[1]
    if shift_df < _MIN_SHIFT_DF or (freedom - taken)[restricted].sum() < _MIN_DF_BESIDE_SHIFTS:
        return [
            _group(residuals, freedom, rows, weights[:, rows] @ weights[:, rows].T)
            for rows in _equally_noisy(restricted, freedom)
        ]
    # The method of moments: the squares along the shifts hold their variance times the sum of
    # the squared lengths, and each row's own variance times its part in `taken`.
    along = basis.T @ residuals
    reach = weights @ shifts
    per_square = reach @ reach.T / (lengths**2).sum()
    residuals, freedom = residuals - basis @ along, freedom - taken
    own = [
        _group(
            residuals,
            freedom,
            rows,
            weights[:, rows] @ weights[:, rows].T - taken[rows].sum() * per_square,
        )
        for rows in _equally_noisy(restricted, freedom)
    ]
    mean_square = (along**2).mean(axis=0)
    return [*own, NoiseGroup(mean_square, shift_df, shift_df * per_square, may_dominate=True)]


def _group(residuals: Array, freedom: Array, rows: Rows, covariance: Array) -> NoiseGroup:
    df = freedom[rows].sum()
    return NoiseGroup((residuals[rows] ** 2).sum(axis=0) / df, max(df, _GROUP_DF_FLOOR), covariance)


def _equally_noisy(restricted: Rows, freedom: Array) -> list[Rows]:
    """The restricted rows get their own variance if it can be had."""
    groups = [restricted, ~restricted]
    if all(freedom[rows].sum() > _MIN_GROUP_DF - ROUNDING for rows in groups):
        return groups
    return [np.ones_like(restricted)]
