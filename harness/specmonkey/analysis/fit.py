"""Least squares on logs: a process's log time is its block's level, its arm's effect and noise."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from specmonkey.analysis.noise import NoiseGroup, noise_groups
from specmonkey.analysis.regression import ROUNDING, Array, Regression
from specmonkey.plan.designs import mitigation_of
from specmonkey.plan.model import BASELINE, CONTROL, Plan

_MIN_RESIDUAL_DF = 2


class TooFewSamples(Exception):
    """Its text says why there is no estimate."""


@dataclass(frozen=True)
class Fit:
    # Arms by columns: the log of each arm's ratio to the baseline.
    effects: Array
    # For each column: the baseline's log, averaged over the blocks.
    level: Array
    noise: list[NoiseGroup]

    def error(self, gradient: Array) -> tuple[Array, Array]:
        """Standard errors and degrees of freedom, from a quantity's slopes, arms by columns."""
        reach = np.array([(gradient * (g.covariance @ gradient)).sum(axis=0) for g in self.noise])
        reach = np.maximum(reach, 0)
        variance = sum(part * group.variance for part, group in zip(reach, self.noise, strict=True))
        # Satterthwaite's rule, weighed by the design alone: estimated weights would grant the most
        # degrees of freedom just when a small group's variance came out too low.
        spread = sum(part**2 / group.df for part, group in zip(reach, self.noise, strict=True))
        df = reach.sum(axis=0) ** 2 / spread
        for part, group in zip(reach, self.noise, strict=True):
            if group.may_dominate:
                fraction = part * group.variance / np.maximum(variance, ROUNDING**2)
                df = np.minimum(df, group.df / np.maximum(fraction, ROUNDING) ** 2)
        return np.sqrt(variance), df


def fit(plan: Plan, blocks: Sequence[int], logs: Array, *, control_apart: bool = False) -> Fit:
    """Fits each column of `logs`, whose rows are the arms of `blocks` in the plan's order.

    The control counts as more of the baseline, unless it is the thing to be estimated.
    """
    place = {arm.name: index for index, arm in enumerate(plan.arms)}
    arm_of_row = np.array([place[name] for block in blocks for name in plan.blocks[block]])
    block_of_row = np.arange(len(blocks)).repeat([len(plan.blocks[block]) for block in blocks])
    replicated = np.bincount(blocks, minlength=len(plan.blocks)).min() > 1
    terms = _terms(plan, smooth=not replicated, control_apart=control_apart)
    by_block = Regression(terms[arm_of_row], block_of_row)
    if not np.allclose(terms @ (by_block.inverse @ by_block.design), terms):
        raise TooFewSamples("the run ended before every arm had been measured")
    if by_block.freedom.sum() < _MIN_RESIDUAL_DF - ROUNDING:
        raise TooFewSamples("there are too few rounds to tell a cost from noise")

    weights = terms @ by_block.inverse
    effects = weights @ logs
    adjusted = logs - effects[arm_of_row]
    restricted = np.array([arm.under_kernel_control for arm in plan.arms])[arm_of_row]
    with_shifts = Regression(terms[arm_of_row], 2 * block_of_row + restricted)
    noise = noise_groups(by_block.centred(adjusted), weights, restricted, by_block, with_shifts)
    return Fit(effects, by_block.means(adjusted).mean(axis=0), noise)


def minimum_rounds(plan: Plan) -> int:
    """How many whole rounds it takes to get estimates."""
    rounds = 1
    while True:
        blocks = list(range(len(plan.blocks))) * rounds
        try:
            fit(
                plan, blocks, np.zeros((sum(map(len, plan.blocks)) * rounds, 1)), control_apart=True
            )
        except TooFewSamples:
            rounds += 1
        else:
            return rounds


def _terms(plan: Plan, *, smooth: bool, control_apart: bool) -> Array:
    """Arms by the model's terms; the baseline's row is zero.

    Each arm has a term of its own. A factorial that has not been repeated would then leave little
    to measure noise by, so its arms share terms instead.
    """
    shared = smooth and plan.design == "factorial"
    own = [
        [arm is other for other in plan.arms]
        for arm in plan.arms
        if arm.name != BASELINE
        and (control_apart or arm.name != CONTROL)
        and not (shared and arm.factors)
    ]
    if not shared:
        return np.array(own, dtype=float).reshape(-1, len(plan.arms)).T
    on = [set(arm.factors or ()) for arm in plan.arms]
    pairs = [pair for pair in itertools.combinations(plan.factors, 2) if _may_interact(*pair)]
    singles = [(factor,) for factor in plan.factors]
    products = [[factors >= set(term) for factors in on] for term in (*singles, *pairs)]
    # One term stands for all other pairs, so that the total interaction is measured, not assumed.
    other_pairs = [len(factors) * (len(factors) - 1) / 2 for factors in on]
    return np.array([*own, *products, other_pairs], dtype=float).T


def _may_interact(first: str, second: str) -> bool:
    """A kernel control changes what other code costs, and a mitigation's tiers share code."""
    one, other = mitigation_of(first), mitigation_of(second)
    return one == other or bool(one.kernel_control or other.kernel_control)
