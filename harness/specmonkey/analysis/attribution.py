"""Defines each reported quantity as a weighted sum of times, relative to the baseline's."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from specmonkey.analysis.regression import Array
from specmonkey.plan.designs import mitigation_of
from specmonkey.plan.model import BASELINE, Plan

Combination = frozenset[str]

# The columns of Behrens, Belay and Kaashoek's ladder.
_STUDY_COLUMNS = {
    "index_masking": "index_masking",
    "object_mitigations": "object_mitigations",
    "string_mitigations": "other_js",
    "value_masking": "other_js",
    "jit_to_cxx_calls": "other_js",
    "ssbd": "ssbd",
}


class Attribution:
    """Weights over points: the plan's arms, then the combinations that a factorial leaves out."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._factors = frozenset(plan.factors)
        self._place = {
            frozenset(arm.factors): index
            for index, arm in enumerate(plan.arms)
            if arm.factors is not None
        }
        # Points by arms: turns the arms' log times into every point's.
        self.completion: Array = np.diag([float(arm.name != BASELINE) for arm in plan.arms])
        if plan.design == "factorial":
            self._add_combinations_not_run()

    def arm(self, name: str, over: str = BASELINE) -> Array:
        return self._step(self._place_of(over), self._place_of(name))

    def completion_over(self, base: str) -> Array:
        """`completion`, for times relative to that of the arm `base`."""
        return np.asarray(self.completion - self.completion[self._place_of(base)])

    def total(self) -> Array:
        return self._adding(self._factors, to=frozenset())

    def shares(self) -> dict[str, Array]:
        return {factor: self._share(factor) for factor in self._plan.factors}

    def tier_sums(self) -> dict[str, Array]:
        tiered = [factor for factor in self._plan.factors if factor != mitigation_of(factor).name]
        return self._sums((mitigation_of(factor).name, factor) for factor in tiered)

    def study_steps(self) -> dict[str, Array]:
        """Empty unless the plan is a ladder of the study's mitigations."""
        names = {factor: mitigation_of(factor).name for factor in self._plan.factors}
        if self._plan.design != "ladder" or not set(names.values()) <= _STUDY_COLUMNS.keys():
            return {}
        return self._sums((_STUDY_COLUMNS[name], factor) for factor, name in names.items())

    def interaction(self) -> Array | None:
        alone = [frozenset({factor}) for factor in self._plan.factors]
        if len(alone) < 2 or not self._place.keys() >= set(alone):
            return None
        return self.total() - sum(self._adding(factor, to=frozenset()) for factor in alone)

    def _place_of(self, arm: str) -> int:
        return self._plan.arms.index(self._plan.arm(arm))

    def _share(self, factor: str) -> Array:
        factors, this = self._plan.factors, frozenset({factor})
        match self._plan.design:
            case "ladder":
                return self._adding(this, to=frozenset(factors[: factors.index(factor)]))
            case "solo" | "versus":
                return self._adding(this, to=frozenset())
            case "leave-one-out":
                return self._adding(this, to=self._factors - this)
            case "factorial":
                # The Shapley value: the factor's step, averaged over every order of the ladder.
                weights = np.zeros(len(self.completion))
                for before in _subsets(self._factors - this):
                    chance = 1 / (len(factors) * math.comb(len(factors) - 1, len(before)))
                    weights[self._place[before | this]] = chance
                    weights[self._place[before]] = -chance
                return weights

    def _sums(self, members: Iterable[tuple[str, str]]) -> dict[str, Array]:
        sums: dict[str, Array] = defaultdict(lambda: np.zeros(len(self.completion)))
        for group, factor in members:
            sums[group] += self._share(factor)
        return dict(sums)

    def _adding(self, factors: Combination, *, to: Combination) -> Array:
        return self._step(self._place[to], self._place[to | factors])

    def _step(self, start: int, end: int) -> Array:
        weights = np.zeros(len(self.completion))
        weights[end] += 1
        weights[start] -= 1
        return weights

    def _add_combinations_not_run(self) -> None:
        """Interpolates their logs with the simplest model that passes through every arm.

        This is kriging. Each further factor in a term makes it far less likely, so of terms that
        the fraction cannot tell apart, the shortest gets the effect, and then one with a kernel
        control in it.
        """
        factors = self._plan.factors
        missing = [on for on in _subsets(factors) if on not in self._place]
        if not missing:
            return
        prior = np.array([0.1 if mitigation_of(f).kernel_control else 0.01 for f in factors])
        signs = np.array(
            [[1 if f in on else -1 for f in factors] for on in (*self._place, *missing)]
        )
        run = len(self._place)
        likeness = (1 + prior * signs[:, None] * signs[:run]).prod(axis=2)
        mixes = np.linalg.solve(likeness[:run], likeness[run:].T).T
        rows = mixes @ self.completion[list(self._place.values())]
        self._place |= {on: index for index, on in enumerate(missing, len(self.completion))}
        self.completion = np.vstack([self.completion, rows])


def _subsets(factors: Iterable[str]) -> Iterator[Combination]:
    pool = sorted(factors)
    for size in range(len(pool) + 1):
        yield from map(frozenset, itertools.combinations(pool, size))
