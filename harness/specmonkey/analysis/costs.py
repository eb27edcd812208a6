"""Every cost that a plan can tell, for each column of log times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from specmonkey.analysis.attribution import Attribution
from specmonkey.analysis.estimates import BesideUpstream
from specmonkey.analysis.fit import fit
from specmonkey.analysis.intervals import Bounded, Quantity, extra_time, ratio, score_lost
from specmonkey.analysis.regression import Array
from specmonkey.plan.model import CONTROL, Pair, Plan


@dataclass(frozen=True)
class PairCosts:
    """Extra time over the pair's base."""

    upstream: Quantity
    hardened: Quantity
    difference: Quantity
    ratio: Bounded

    def comparison(self) -> BesideUpstream:
        """Of the first column."""
        quotient = None if np.isnan(self.ratio.value[0]) else self.ratio.interval()
        return BesideUpstream(difference=self.difference.interval(), ratio=quotient)


class Costs:
    def __init__(self, plan: Plan, blocks: Sequence[int], logs: Array) -> None:
        apart = fit(plan, blocks, logs, control_apart=True)
        self.fit = fit(plan, blocks, logs)
        self.weights = Attribution(plan)
        self.control = extra_time(apart, self.weights.completion, self.weights.arm(CONTROL))
        self.total = self.extra_time(self.weights.total()) if plan.factors else None
        self.shares = {name: self.extra_time(w) for name, w in self.weights.shares().items()}
        self.arms = {name: self.extra_time(self.weights.arm(name)) for name in plan.featured}
        self.pairs = {name: self.of_pair(pair) for name, pair in plan.pairs.items()}

    def extra_time(self, weights: Array) -> Quantity:
        return extra_time(self.fit, self.weights.completion, weights)

    def score_lost(self, weights: Array) -> Bounded:
        return score_lost(self.fit, self.weights.completion, weights)

    def of_pair(self, pair: Pair) -> PairCosts:
        completion = self.weights.completion_over(pair.base)
        upstream, hardened, difference = (
            extra_time(self.fit, completion, weights)
            for weights in (
                self.weights.arm(pair.upstream, over=pair.base),
                self.weights.arm(pair.hardened, over=pair.base),
                self.weights.arm(pair.hardened, over=pair.upstream),
            )
        )
        return PairCosts(upstream, hardened, difference, ratio(hardened, upstream, difference))

    def beside_upstream(self) -> BesideUpstream | None:
        has_presets = self.arms.keys() >= {"hardened", "upstream"}
        return self.of_pair(Pair()).comparison() if has_presets else None

    def hardened_over_upstream(self, pair: Pair, *, among: int) -> Quantity:
        """Extra time in percent of upstream's whole time, as one of `among` joint intervals."""
        completion = self.weights.completion_over(pair.upstream)
        weights = self.weights.arm(pair.hardened, over=pair.upstream)
        return extra_time(self.fit, completion, weights, among=among)

    def watched(self) -> list[Bounded]:
        """What `--precision` covers."""
        if self.pairs:
            return [pair.ratio for pair in self.pairs.values()]
        costs = [self.control, self.total, *self.shares.values(), *self.arms.values()]
        return [cost for cost in costs if cost]

    def are_precise(self, half_width: float) -> NDArray[np.bool_]:
        """The stopping rule. It looks at the widths of intervals, never at where they lie."""
        return np.asarray(np.all([each.is_settled(half_width) for each in self.watched()], axis=0))


def suite_costs(plan: Plan, blocks: Sequence[int], logs: Array) -> Costs:
    """The first column is the suite's geometric mean, and the tests follow."""
    return Costs(plan, blocks, np.column_stack([logs.mean(axis=1), logs]))
