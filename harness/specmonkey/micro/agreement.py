"""Whether two runs give the same costs. Pure."""

from typing import Literal

from pydantic import BaseModel

from specmonkey.errors import UserError
from specmonkey.micro.costs import estimate
from specmonkey.records import Interval
from specmonkey.records.micro import MicroRun, Mode

TOLERANCE = 0.10

Verdict = Literal["intervals overlap", "within 10%", "differ"]


class Pair(BaseModel, frozen=True):
    use: str
    mode: Mode
    # In cycles.
    this: Interval
    other: Interval
    verdict: Verdict


class Agreement(BaseModel, frozen=True):
    agree: bool
    pairs: list[Pair]
    warnings: list[str]


def verdict(one: Interval, other: Interval) -> Verdict:
    if one.low <= other.high and other.low <= one.high:
        return "intervals overlap"
    smaller = min(abs(one.value), abs(other.value))
    return "within 10%" if abs(one.value - other.value) <= TOLERANCE * smaller else "differ"


def check(this: MicroRun, other: MicroRun) -> Agreement:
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
        Pair(use=name, mode=mode, this=one, other=two, verdict=verdict(one, two))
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
