"""The second estimate, from profiles: time outside JIT code is the clock for the time inside.

A JIT mitigation leaves the C++ as it is, and the host's noise reaches both alike. So a test's
samples, over those outside JIT code, are its time on a clock that runs at the host's own pace.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from specmonkey.analysis.costs import suite_costs
from specmonkey.analysis.estimates import JitTime, JudgedInterval
from specmonkey.analysis.fit import fit
from specmonkey.analysis.intervals import Quantity, critical_t, findings
from specmonkey.analysis.noise import Rows
from specmonkey.analysis.regression import Array
from specmonkey.analysis.table import SampleTable
from specmonkey.plan.model import BASELINE, CONTROL, Plan
from specmonkey.records import Profile, Tier

FUNCTIONS_SHOWN = 12
# In the whole run. A function that was seen less often is chance, or the browser's own.
_FEWEST_OF_FUNCTION = 10
# With less outside JIT code, the clock is a few collections, which come when they will.
_LEAST_OUTSIDE_SHARE = 0.1
_FEWEST_OUTSIDE = 20

# A row for each process, and in it a profile for each test.
_Profiles = Sequence[Sequence[Profile]]


def jit_time(plan: Plan, table: SampleTable) -> JitTime:
    """`table` must have enough samples for the direct figures."""
    if plan.has_kernel_control:
        return JitTime(missing="SSBD slows the time outside JIT code too")
    for row in table.samples:
        for test, sample in zip(table.tests, row, strict=True):
            if not sample.profile:
                why = sample.unprofiled or "has no profile"
                return JitTime(missing=f"under the profiler, {test} {why}")
    profiles = [[sample.profile for sample in row if sample.profile] for row in table.samples]
    outside = _each(profiles, lambda profile: profile.outside)
    whole = outside + _each(profiles, lambda profile: sum(profile.tiers.values()))
    plain = np.isin(table.arm_of_row, [BASELINE, CONTROL])
    if reason := _why_no_clock(table.tests, outside, whole, plain):
        return JitTime(missing=reason)

    logs = np.log(whole / outside)
    costs = suite_costs(plan, table.blocks, logs)
    outside_share = np.exp(-logs[plain].mean(axis=0))
    parts = _Parts(plan, table.blocks, profiles, 100 * outside_share / outside)
    tiers = parts.of(lambda profile: {str(tier): n for tier, n in profile.tiers.items()})
    functions = parts.of(lambda profile: profile.functions)
    hottest = _hottest(functions, profiles)
    slowdown, effects = None, {}
    if (slow_times := _each(profiles, lambda profile: profile.time or 0)).all():
        slowed = np.log(slow_times) - table.log_times()
        slowdown = 100 * np.expm1(slowed[plain].mean())
        effects = suite_costs(plan, table.blocks, slowed).arms
    return JitTime(
        total=costs.total.interval() if costs.total else None,
        shares={name: share.possible().interval() for name, share in costs.shares.items()},
        arms={name: cost.interval() for name, cost in costs.arms.items()},
        control=costs.control.interval(),
        comparison=costs.beside_upstream(),
        by_test=findings(costs.shares | costs.arms, table.tests),
        by_tier=parts.costs({tier: tiers[tier] for tier in get_args(Tier) if tier in tiers}),
        by_function=parts.costs({name: functions[name] for name in hottest}),
        function_times={name: functions[name][plain].mean() for name in hottest},
        jit_share=100 * (1 - outside_share.mean()),
        profiler_slowdown=slowdown,
        profiler_effect={name: effect.interval() for name, effect in effects.items()},
    )


def _each(profiles: _Profiles, value: Callable[[Profile], float]) -> Array:
    return np.array([[value(profile) for profile in row] for row in profiles], dtype=float)


def _hottest(times: Mapping[str, Array], profiles: _Profiles) -> list[str]:
    """By their time in all arms, and not by their cost, which would favour lucky ones."""
    samples: Counter[str] = Counter()
    for row in profiles:
        for profile in row:
            samples.update(profile.functions)
    seen = [name for name in times if samples[name] >= _FEWEST_OF_FUNCTION]
    return sorted(seen, key=lambda name: -times[name].mean())[:FUNCTIONS_SHOWN]


def _why_no_clock(tests: list[str], outside: Array, whole: Array, plain: Rows) -> str | None:
    for test, its_outside, its_whole in zip(tests, outside.T, whole.T, strict=True):
        usual = np.median(its_outside[plain])
        if its_outside.min() == 0 or usual < max(
            _FEWEST_OUTSIDE, _LEAST_OUTSIDE_SHARE * np.median(its_whole[plain])
        ):
            return (
                f"{test} spends too little time outside JIT code for that to serve as a clock "
                f"({usual:.0f} of {np.median(its_whole[plain]):.0f} samples)"
                + ("; --tests can leave it out" if len(tests) > 1 else "")
            )
    return None


class _Parts:
    """Times of tiers or functions, in percent of the baseline's whole time, averaged over tests."""

    def __init__(self, plan: Plan, blocks: list[int], profiles: _Profiles, worth: Array) -> None:
        """`worth` is that of one sample, for each process and test."""
        self._plan = plan
        self._blocks = blocks
        self._profiles = profiles
        self._worth = worth / worth.shape[1]

    def of(self, counts: Callable[[Profile], Mapping[str, int]]) -> dict[str, Array]:
        """By name, a time for each process."""
        times: dict[str, Array] = defaultdict(lambda: np.zeros(len(self._profiles)))
        for process, row in enumerate(self._profiles):
            for profile, worth in zip(row, self._worth[process], strict=True):
                for name, samples in counts(profile).items():
                    times[name][process] += samples * worth
        return dict(times)

    def costs(self, times: dict[str, Array]) -> dict[str, dict[str, JudgedInterval]]:
        """By name, then by featured arm. A part may be absent, so it is fitted without logs."""
        if not (times and self._plan.featured):
            return {}
        fitted = fit(self._plan, self._blocks, np.column_stack([*times.values()]))
        # A rare part leaves residuals of zero, but no time is known to within less than a sample.
        least = self._worth.mean() ** 2
        noise = [replace(each, variance=np.maximum(each.variance, least)) for each in fitted.noise]
        fitted = replace(fitted, noise=noise)
        extra = {}
        for arm in self._plan.featured:
            slopes = np.zeros_like(fitted.effects)
            slopes[self._plan.arms.index(self._plan.arm(arm))] = 1
            value, (error, df) = (slopes * fitted.effects).sum(axis=0), fitted.error(slopes)
            margin = critical_t(df) * error
            extra[arm] = Quantity(value, value - margin, value + margin, df, error, value)
        return findings(extra, list(times), first=0)
