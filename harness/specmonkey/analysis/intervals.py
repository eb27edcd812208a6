"""Confidence intervals and tests for quantities of a fit, for all of its columns at once."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from specmonkey.analysis.doubts import MAX_RATIO
from specmonkey.analysis.estimates import JudgedInterval
from specmonkey.analysis.fit import Fit
from specmonkey.analysis.regression import Array
from specmonkey.records import Interval

# The extra time of what takes no time at all, in percent.
NO_TIME = -100
# In log time. A wider margin says no more, and may overflow.
MAX_MARGIN = np.log(MAX_RATIO)

_ALPHA = 0.05
# With fewer degrees of freedom, an interval is too often narrow by luck, and stopping on it
# would lose coverage.
_MIN_DF_TO_STOP = 10


@dataclass(frozen=True)
class Bounded:
    """An estimate and its interval, for each column of the fit."""

    value: Array
    low: Array
    high: Array
    df: Array

    def interval(self, column: int = 0) -> Interval:
        return Interval(value=self.value[column], low=self.low[column], high=self.high[column])

    @property
    def half_width(self) -> Array:
        return (self.high - self.low) / 2

    def is_settled(self, half_width: float) -> NDArray[np.bool_]:
        return (self.half_width <= half_width) & (self.df >= _MIN_DF_TO_STOP)


@dataclass(frozen=True)
class Quantity(Bounded):
    """In percent."""

    error: Array
    # How far it lies from zero, on the scale on which its interval is symmetric.
    distance: Array

    def possible(self) -> Self:
        """As a cost, which can save no more than all of the time."""
        value, low, high = np.maximum([self.value, self.low, self.high], NO_TIME)
        return replace(self, value=value, low=low, high=high)

    def p_values(self) -> Array:
        ratio = np.abs(self.distance) / np.maximum(self.error, 1e-9)
        return np.asarray(2 * special.stdtr(self.df, -ratio))


def extra_time(fit: Fit, completion: Array, weights: Array, *, among: int = 1) -> Quantity:
    """The weighted sum of the points' times, in percent of the baseline's.

    The interval is widened so that `among` of them all hold at once (Bonferroni).
    """
    terms = 100 * weights[:, None] * np.exp(completion @ fit.effects)
    value = terms.sum(axis=0)
    error, df = fit.error(completion.T @ terms)
    margin = critical_t(df, among) * error
    moving = terms[(weights != 0) & completion.any(axis=1)]
    if len(moving) != 1:
        low, high = value - margin, value + margin
        # Two large costs can lie over 100 points apart, but noise alone must not suggest it.
        floor = np.where(high >= 0, NO_TIME, -np.inf)
        return Quantity(np.maximum(value, floor), np.maximum(low, floor), high, df, error, value)
    # One point against the baseline is a ratio, whose error is symmetric in its log.
    (scale,) = moving
    log_margin = np.clip(margin / scale, -MAX_MARGIN, MAX_MARGIN)
    # The baseline's own term is added last, so that rounding cannot carry a bound past it.
    fixed = terms[~completion.any(axis=1)].sum(axis=0)
    low, high = (fixed + scale * np.exp(side * log_margin) for side in (-1, 1))
    return Quantity(value, low, high, df, error, distance=scale * np.log(np.abs(scale) / 100))


def score_lost(fit: Fit, completion: Array, weights: Array) -> Bounded:
    """The same steps in score, which is the inverse of time, counted as a loss."""
    gained = extra_time(fit, -completion, weights).possible()
    return Bounded(-gained.value, -gained.high, -gained.low, gained.df)


def critical_t(df: Array | float, among: int = 1) -> Array:
    """Standard errors in half of a 95% interval, by Student's distribution."""
    return np.asarray(special.stdtrit(df, 1 - _ALPHA / among / 2))


def ratio(top: Quantity, bottom: Quantity, difference: Quantity) -> Bounded:
    """Fieller's interval: every r for which `top - r * bottom` cannot be told from zero.

    It is NaN wherever `bottom` is not clearly above zero.
    """
    t = critical_t(bottom.df)
    aa, bb, dd = ((t * quantity.error) ** 2 for quantity in (top, bottom, difference))
    a, b = top.value, np.where(bottom.value > t * bottom.error, bottom.value, np.nan)
    middle = (a * b - (aa + bb - dd) / 2) / (b * b - bb)
    reach = np.sqrt(np.maximum(0, middle**2 - (a * a - aa) / (b * b - bb)))
    return Bounded(a / b, middle - reach, middle + reach, bottom.df)


def holm(p_values: Array) -> NDArray[np.bool_]:
    """Which findings stand, if the chance of any false one among them all is to be 5%."""
    ranked = np.sort(p_values, axis=None)
    stands = np.logical_and.accumulate(ranked <= _ALPHA / np.arange(ranked.size, 0, -1))
    return np.asarray(p_values <= ranked[stands].max(initial=-1))


def findings(
    named: dict[str, Quantity], tests: list[str], first: int = 1
) -> dict[str, dict[str, JudgedInterval]]:
    """By test, then by name. The tests are the columns from `first` on."""
    stands = holm(np.array([cost.p_values()[first:] for cost in named.values()]))
    return {
        test: {
            name: JudgedInterval(
                **cost.interval(first + place).model_dump(), significant=bool(row[place])
            )
            for (name, cost), row in zip(named.items(), stands, strict=True)
        }
        for place, test in enumerate(tests)
    }
