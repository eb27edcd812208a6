"""All that `specmonkey micro` concludes from one run or two, and what `--json` prints. Pure."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from specmonkey.analysis import wording
from specmonkey.errors import UserError
from specmonkey.host import Host
from specmonkey.micro.costs import UnitCosts, estimate
from specmonkey.micro.explanation import Explanation, explain
from specmonkey.plan.model import CONTROL
from specmonkey.records import EngineIdentity, Interval
from specmonkey.records.micro import Executed, MicroRun, Mode

TOLERANCE = 0.10

Closeness = Literal["intervals overlap", "within 10%", "differ"]


class TwoFigures(BaseModel, frozen=True):
    use: str
    mode: Mode
    # In cycles.
    this: Interval
    other: Interval
    verdict: Closeness


class Agreement(BaseModel, frozen=True):
    agree: bool
    pairs: list[TwoFigures]
    warnings: list[str]


def verdict_on(one: Interval, other: Interval) -> Closeness:
    if one.low <= other.high and other.low <= one.high:
        return "intervals overlap"
    smaller = min(abs(one.value), abs(other.value))
    return "within 10%" if abs(one.value - other.value) <= TOLERANCE * smaller else "differ"


def agreement_of(this: MicroRun, other: MicroRun) -> Agreement:
    if this == other:
        raise UserError("A run always agrees with itself.", "Give --against another run.")
    ours, theirs = (
        {
            (name, mode): price.cycles
            for name, use in estimate(run).uses.items()
            for mode, price in use.prices.items()
        }
        for run in (this, other)
    )
    pairs = [
        TwoFigures(use=name, mode=mode, this=one, other=two, verdict=verdict_on(one, two))
        for (name, mode), one in ours.items()
        if (two := theirs.get((name, mode)))
    ]
    if not pairs:
        raise UserError("The two runs have no figure in common.", "Measure both with one version.")
    unlike = {
        "CPU": this.host.cpu_id != other.host.cpu_id,
        "microcode": this.host.microcode != other.host.microcode,
        "engine": this.engine != other.engine,
        "source of cycles": bool(this.no_counter) != bool(other.no_counter),
    }
    warnings = [f"The other run had another {part}." for part, differs in unlike.items() if differs]
    if lone := sorted({name for name, _ in ours.keys() ^ theirs.keys()}):
        warnings.append(f"Only one of the two runs measured: {', '.join(lone)}.")
    agree = all(pair.verdict != "differ" for pair in pairs)
    return Agreement(agree=agree, pairs=pairs, warnings=warnings)


class Findings(BaseModel, frozen=True):
    host: Host
    engine: EngineIdentity
    seconds: float
    warnings: list[str]
    costs: UnitCosts
    explanations: list[Explanation]
    agreement: Agreement | None


def conclude(run: MicroRun, executed: Executed | None, other: MicroRun | None) -> Findings:
    costs = estimate(run)
    agreed = agreement_of(run, other) if other else None
    return Findings(
        host=run.host,
        engine=run.engine,
        seconds=run.seconds,
        warnings=[
            *_doubts(run.host, costs),
            *(executed.warnings if executed else ()),
            *(agreed.warnings if agreed else ()),
        ],
        costs=costs,
        explanations=explain(run, executed) if executed else [],
        agreement=agreed,
    )


def _doubts(host: Host, costs: UnitCosts) -> Iterator[str]:
    if host.emulated:
        yield wording.DO_NOT_QUOTE
    if "store_bypass" in host.always_restricted:
        yield "SSBD was on in every arm: this host does not let a process turn it off."
    multiply = costs.multiply_cycles.value
    if abs(multiply - round(multiply)) > 0.05 * multiply:
        yield (
            f"A multiplication took {multiply:.2f} cycles, which is no whole number. The host was "
            "disturbed, or its cycles are not what they seem; measure again."
        )
    control = costs.uses.get(CONTROL)
    for mode, price in control.prices.items() if control else ():
        if price.cycles.excludes_zero:
            yield (
                f"The control's {mode} is {price.cycles.value:.3f} cycles, where the truth is "
                "zero. The cause is chance, or a bias between processes. Distrust costs of "
                "that size."
            )
