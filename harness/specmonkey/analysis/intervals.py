"""Confidence intervals and tests for quantities of a fit, for all of its columns at once."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from specmonkey.analysis.estimates import Interval
from specmonkey.analysis.fit import Fit
from specmonkey.analysis.noise import Array

_ALPHA = 0.05
# With fewer degrees of freedom, an interval is too often narrow by luck, and stopping on it
# would lose coverage.
_MIN_DF_TO_STOP = 10


@dataclass(frozen=True)
class Quantity:
    """In percent, for each column of the fit."""

    value: Array
    low: Array
    high: Array
    error: Array
    df: Array
    # How far it lies from zero, on the scale on which its interval is symmetric.
    distance: Array

    def interval(self, column: int = 0) -> Interval:
        return Interval(value=self.value[column], low=self.low[column], high=self.high[column])

    def p_values(self) -> Array:
        ratio = np.abs(self.distance) / np.maximum(self.error, 1e-9)
        return np.asarray(2 * special.stdtr(self.df, -ratio))

    def is_settled(self, points: float) -> NDArray[np.bool_]:
        return (self.high - self.low <= 2 * points) & (self.df >= _MIN_DF_TO_STOP)


def extra_time(fit: Fit, completion: Array, weights: Array) -> Quantity:
    """The weighted sum of the points' times, in percent of the baseline's."""
    terms = 100 * weights[:, None] * np.exp(completion @ fit.effects)
    value = terms.sum(axis=0)
    error, df = fit.error(completion.T @ terms)
    margin = _critical(df) * error
    moving = terms[(weights != 0) & completion.any(axis=1)]
    if len(moving) != 1:
        return Quantity(value, value - margin, value + margin, error, df, distance=value)
    # One point against the baseline is a ratio, whose error is symmetric in its log.
    (scale,) = moving
    low, high = (value + scale * np.expm1(side * margin / scale) for side in (-1, 1))
    return Quantity(value, low, high, error, df, distance=scale * np.log(np.abs(scale) / 100))


def score_lost(fit: Fit, completion: Array, weights: Array) -> Quantity:
    """The same steps in score, which is the inverse of time, counted as a loss."""
    return extra_time(fit, -completion, -weights)


def _critical(df: Array) -> Array:
    return np.asarray(special.stdtrit(df, 1 - _ALPHA / 2))


def ratio(
    top: Quantity, bottom: Quantity, difference: Quantity, column: int = 0
) -> Interval | None:
    """Fieller's interval: every r for which `top - r * bottom` cannot be told from zero."""
    a, b = top.value[column], bottom.value[column]
    t = float(_critical(bottom.df[column]))
    aa, bb, dd = ((t * quantity.error[column]) ** 2 for quantity in (top, bottom, difference))
    if b * b <= bb:
        return None
    middle = (a * b - (aa + bb - dd) / 2) / (b * b - bb)
    reach = math.sqrt(max(0, middle**2 - (a * a - aa) / (b * b - bb)))
    return Interval(value=a / b, low=middle - reach, high=middle + reach)


def holm(p_values: Array) -> NDArray[np.bool_]:
    """Which findings stand, if the chance of any false one among them all is to be 5%."""
    ranked = np.sort(p_values, axis=None)
    stands = np.logical_and.accumulate(ranked <= _ALPHA / np.arange(ranked.size, 0, -1))
    return np.asarray(p_values <= ranked[stands].max(initial=-1))
