"""Executed poisons times their unit costs, beside the cost that was measured. Pure."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Literal

import numpy as np
from pydantic import BaseModel

from specmonkey.analysis.regression import Array
from specmonkey.micro.costs import extra_nanoseconds, over_rounds
from specmonkey.plan.model import Codegen
from specmonkey.records import Interval
from specmonkey.records.micro import MODES, CountedJob, Executed, MicroRun, Mode
from specmonkey.records.values import FENCE

Side = Literal["below", "within", "above"]


class Prediction(BaseModel, frozen=True):
    poisons: int
    # Extra time in percent, if every poison cost its latency, or its throughput.
    predicted: dict[Mode, Interval]
    measured: Interval
    # Where the measured cost lies, against the range between the two predictions.
    verdict: Side


class OpPrice(BaseModel, frozen=True):
    # None for all the ops that no kernel executes. They are priced as the mean of the masks.
    op: str | None
    poisons: int
    nanoseconds: dict[Mode, Interval]


class Explanation(BaseModel, frozen=True):
    title: str
    preset: Codegen
    # For the geometric mean of the tests.
    whole: Prediction
    tests: dict[str, Prediction]
    kinds: list[OpPrice]


class _PriceList:
    """Nanoseconds for one poison, in each round."""

    def __init__(self, run: MicroRun, codegen: Codegen, mode: Mode) -> None:
        by_op: dict[str, list[Array]] = defaultdict(list)
        masks = []
        for use in run.uses:
            if use.name == FENCE:
                by_op[FENCE].append(extra_nanoseconds(run, use, mode))
            elif use.codegen == codegen and (poisons := run.poisons.get(use.cases(mode)[0])):
                masks.append(extra_nanoseconds(run, use, mode) / sum(p.per_step for p in poisons))
                for poison in poisons:
                    by_op[poison.op].append(masks[-1])
        self.by_op = {op: np.mean(prices, axis=0) for op, prices in by_op.items()}
        self._other = np.mean(masks, axis=0)

    def of(self, op: str | None) -> Array:
        return np.asarray(self.by_op.get(op or "", self._other))

    def total(self, poisons: Mapping[str, int]) -> Array:
        return sum((n * self.of(op) for op, n in poisons.items()), np.zeros_like(self._other))


def explain(run: MicroRun, executed: Executed) -> list[Explanation]:
    return [_explain(run, job, preset) for job in executed.jobs for preset in job.measured]


def _explain(run: MicroRun, job: CountedJob, preset: Codegen) -> Explanation:
    prices = {mode: _PriceList(run, preset, mode) for mode in MODES}
    # By test: time over that of `off`, in each round.
    ratios = {
        test: {m: 1 + prices[m].total(work.poisons[preset]) / work.nanoseconds for m in MODES}
        for test, work in job.tests.items()
    }
    means = {m: np.exp(np.log([each[m] for each in ratios.values()]).mean(axis=0)) for m in MODES}
    counts: Counter[str | None] = Counter()
    for work in job.tests.values():
        for op, count in work.poisons[preset].items():
            counts[op if any(op in each.by_op for each in prices.values()) else None] += count
    return Explanation(
        title=job.title,
        preset=preset,
        whole=_prediction(counts.total(), means, job.measured[preset]),
        tests={
            test: _prediction(
                sum(work.poisons[preset].values()), ratios[test], work.measured[preset]
            )
            for test, work in job.tests.items()
        },
        kinds=[
            OpPrice(op=op, poisons=n, nanoseconds={m: over_rounds(prices[m].of(op)) for m in MODES})
            for op, n in counts.most_common()
        ],
    )


def _prediction(poisons: int, ratios: Mapping[Mode, Array], measured: Interval) -> Prediction:
    predicted = {mode: over_rounds(100 * (ratio - 1)) for mode, ratio in ratios.items()}
    verdict: Side = "within"
    if all(measured.high < each.low for each in predicted.values()):
        verdict = "below"
    elif all(measured.low > each.high for each in predicted.values()):
        verdict = "above"
    return Prediction(poisons=poisons, predicted=predicted, measured=measured, verdict=verdict)
