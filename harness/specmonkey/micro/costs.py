"""Samples in, the cost of one use out. Pure."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from specmonkey.analysis.intervals import critical_t
from specmonkey.analysis.regression import Array
from specmonkey.plan.model import Codegen
from specmonkey.records import Interval
from specmonkey.records.micro import MODES, MULTIPLY, ONE_CYCLE, MicroRun, Mode, PoisonPerStep, Use


class Price(BaseModel, frozen=True):
    cycles: Interval
    nanoseconds: Interval
    # A whole step of the base, if there is one.
    base_cycles: Interval | None
    # What one step executes, if Ion compiled it.
    poisons: list[PoisonPerStep] | None


class UseCost(BaseModel, frozen=True):
    title: str
    codegen: Codegen | None
    description: str
    # Empty if it is not measurable here.
    prices: dict[Mode, Price]
    unmeasurable: str | None


class UnitCosts(BaseModel, frozen=True):
    cycles_from: Literal["counter", "calibrated clock"]
    rounds: int
    gigahertz: Interval
    # A check on the cycles, since it is known for each CPU.
    multiply_cycles: Interval
    uses: dict[str, UseCost]


def over_rounds(values: Array) -> Interval:
    """Student's interval for the mean. Each round has processes of its own, so it covers those."""
    mean, error = values.mean(), values.std(ddof=1) / np.sqrt(len(values))
    margin = critical_t(len(values) - 1) * error
    return Interval(value=mean, low=mean - margin, high=mean + margin)


def extra_nanoseconds(run: MicroRun, use: Use, mode: Mode) -> Array:
    """For each round."""
    subject, *base = (_nanoseconds(run, case) for case in use.cases(mode))
    return subject - sum(base)


def _nanoseconds(run: MicroRun, case: str) -> Array:
    return np.array([samples[case].nanoseconds for samples in run.rounds])


def _cycles(run: MicroRun, case: str) -> Array:
    if run.no_counter:
        # Within each round, since the frequency moves.
        return _nanoseconds(run, case) / _nanoseconds(run, ONE_CYCLE)
    return np.array([samples[case].cycles for samples in run.rounds])


def _price(run: MicroRun, use: Use, mode: Mode) -> Price:
    cases = use.cases(mode)
    subject, *base = (_cycles(run, case) for case in cases)
    return Price(
        cycles=over_rounds(subject - sum(base)),
        nanoseconds=over_rounds(extra_nanoseconds(run, use, mode)),
        base_cycles=over_rounds(base[0]) if base else None,
        poisons=run.poisons.get(cases[0]),
    )


def estimate(run: MicroRun) -> UnitCosts:
    return UnitCosts(
        cycles_from="calibrated clock" if run.no_counter else "counter",
        rounds=len(run.rounds),
        gigahertz=over_rounds(_cycles(run, ONE_CYCLE) / _nanoseconds(run, ONE_CYCLE)),
        multiply_cycles=over_rounds(_cycles(run, MULTIPLY)),
        uses={
            use.name: UseCost(
                title=use.title,
                codegen=use.codegen,
                description=use.description,
                prices={} if use.unmeasurable else {m: _price(run, use, m) for m in MODES},
                unmeasurable=use.unmeasurable,
            )
            for use in run.uses
        },
    )
