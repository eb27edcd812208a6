"""Compares absolute times across boots, which cannot take turns. See docs/measure/comparing.md."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from specmonkey.analysis.fit import TooFewSamples
from specmonkey.analysis.intervals import MAX_MARGIN, critical_t
from specmonkey.analysis.table import tabulate
from specmonkey.plan.model import BASELINE, CONTROL
from specmonkey.records import Interval, Job, Run

# The log times of one boot's rounds.
Boot = Sequence[float]


@dataclass(frozen=True)
class Level:
    """One configuration's mean log time."""

    mean: float
    # Of the mean. With no degrees of freedom it is unknown.
    variance: float
    df: float
    # Whether the variance is that between boots, and not only that within one.
    between_boots: bool


def baseline_logs(run: Run, job: Job) -> list[float]:
    """For each round, the mean log time of the baseline and its control. Empty if none counts."""
    table = tabulate(run, job)
    try:
        logs = table.log_times().mean(axis=1)
    except TooFewSamples:
        return []
    rounds, is_baseline = table.round_of_row, np.isin(table.arm_of_row, (BASELINE, CONTROL))
    return [
        float(logs[is_baseline & (rounds == number)].mean())
        for number in np.unique(rounds[is_baseline])
    ]


def levels(configurations: Sequence[Sequence[Boot]]) -> list[Level]:
    """A boot is one sample wherever any configuration was booted twice. Otherwise a round is."""
    means = [np.array([np.mean(boot) for boot in boots]) for boots in configurations]
    df = sum(len(each) - 1 for each in means)
    if not df:
        return [
            Level(float(np.mean(boot)), _variance_of_mean(boot), len(boot) - 1, False)
            for (boot,) in configurations
        ]
    pooled = sum(((each - each.mean()) ** 2).sum() for each in means) / df
    # A boot's mean is no surer than its own rounds make it, however well the others agree.
    floors = [np.mean([_variance_of_mean(boot) for boot in boots]) for boots in configurations]
    return [
        Level(float(each.mean()), float(max(pooled, floor) / len(each)), df, True)
        for each, floor in zip(means, floors, strict=True)
    ]


def overhead(level: Level, reference: Level) -> Interval | None:
    """Extra time in percent, or None if nothing tells the noise."""
    variance = level.variance + reference.variance
    if not (level.df and reference.df and variance):
        return None
    df = level.df
    if not level.between_boots:
        df = variance**2 / sum(each.variance**2 / each.df for each in (level, reference))
    margin = min(float(critical_t(df)) * np.sqrt(variance), MAX_MARGIN)
    value, low, high = 100 * np.expm1(level.mean - reference.mean + margin * np.array([0, -1, 1]))
    return Interval(value=value, low=low, high=high)


def _variance_of_mean(boot: Boot) -> float:
    return float(np.var(boot, ddof=1)) / len(boot) if len(boot) > 1 else 0.0
