"""All that `specmonkey micro` concludes from its records, and what `--json` prints. Pure."""

from collections.abc import Iterator

from pydantic import BaseModel

from specmonkey.analysis import wording
from specmonkey.host import Host
from specmonkey.micro import agreement
from specmonkey.micro.agreement import Agreement
from specmonkey.micro.costs import Costs, estimate
from specmonkey.micro.explanation import Explanation, explain
from specmonkey.plan import CONTROL
from specmonkey.records import EngineIdentity
from specmonkey.records.micro import Executed, MicroRun


class Findings(BaseModel, frozen=True):
    host: Host
    engine: EngineIdentity
    seconds: float
    warnings: list[str]
    costs: Costs
    explanations: list[Explanation]
    agreement: Agreement | None


def conclude(run: MicroRun, executed: Executed | None, other: MicroRun | None) -> Findings:
    costs = estimate(run)
    agreed = agreement.check(run, other) if other else None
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


def _doubts(host: Host, costs: Costs) -> Iterator[str]:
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
