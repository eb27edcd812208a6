"""Every cost that a plan can tell, for each column of log times."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from specmonkey.analysis.attribution import Attribution
from specmonkey.analysis.fit import fit
from specmonkey.analysis.intervals import Quantity, extra_time, score_lost
from specmonkey.analysis.noise import Array
from specmonkey.plan import CONTROL, Plan


class Costs:
    def __init__(self, plan: Plan, blocks: Sequence[int], logs: Array) -> None:
        apart = fit(plan, blocks, logs, control_apart=True)
        self.fit = fit(plan, blocks, logs)
        self.weights = Attribution(plan)
        self.control = extra_time(apart, self.weights.completion, self.weights.arm(CONTROL))
        self.total = self.extra_time(self.weights.total()) if plan.factors else None
        self.shares = {name: self.extra_time(w) for name, w in self.weights.shares().items()}
        self.arms = {name: self.extra_time(self.weights.arm(name)) for name in plan.featured}

    def extra_time(self, weights: Array) -> Quantity:
        return extra_time(self.fit, self.weights.completion, weights)

    def score_lost(self, weights: Array) -> Quantity:
        return score_lost(self.fit, self.weights.completion, weights)

    def are_precise(self, points: float) -> NDArray[np.bool_]:
        """The stopping rule. It looks at the widths of intervals, never at where they lie."""
        watched = [self.control, self.total, *self.shares.values(), *self.arms.values()]
        settled = [quantity.is_settled(points) for quantity in watched if quantity]
        return np.asarray(np.all(settled, axis=0))
