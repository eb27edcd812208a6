"""The sentence that a report opens with."""

from specmonkey import catalogue
from specmonkey.records import Interval
from specmonkey.report import wording
from specmonkey.report.result import Result
from specmonkey.report.sections import versus


def sentence(result: Result) -> str:
    estimates = result.estimates
    if estimates.inconclusive:
        return f"{result.title} is inconclusive: {wording.inconclusive(estimates)}."
    clauses, arms = [], estimates.arms
    if estimates.versus:
        clauses.append(versus.claim(result))
    elif estimates.total and result.shares:
        clauses.append(_total(result, estimates.total))
    if clauses:
        # The user asked about their own arms, whereas presets come along by default.
        arms = {name: cost for name, cost in arms.items() if name not in catalogue.PRESETS}
    clauses += (_claim(_arm(name), cost) for name, cost in arms.items())
    return f"On {result.title}, {'; '.join(clauses) or 'nothing could be compared'}."


def _arm(name: str) -> str:
    return f"the {name} preset" if name in catalogue.PRESETS else name


def _total(result: Result, total: Interval) -> str:
    mitigations = list(dict.fromkeys(map(wording.mitigation_of, result.shares)))
    if len(mitigations) == 1:
        return _claim(f"turning on {catalogue.title(mitigations[0])}", total)
    claim = _claim(f"turning on {len(mitigations)} mitigations", total)
    leader = _clear_leader(result.shares)
    if leader and total.low > 0:
        return f"{claim}, and the largest cost is that of {catalogue.title(leader)}"
    costly = [catalogue.title(name) for name, share in result.shares.items() if share.low > 0]
    if costly and not total.excludes_zero:
        return f"{claim}, though a cost shows for {' and '.join(costly)}"
    return claim


def _claim(subject: str, cost: Interval) -> str:
    if not cost.excludes_zero:
        return f"{subject} has {wording.cost(cost)}"
    size = wording.amount(cost.value)
    if cost.value > 0:
        return f"{subject} adds {size}% to the run time (95% interval {wording.bounds(cost)})"
    saved = f"{wording.amount(cost.high)} to {wording.amount(cost.low)}"
    return f"{subject} takes {size}% off the run time (95% interval {saved})"


def _clear_leader(shares: dict[str, Interval]) -> str | None:
    """The share whose interval lies above zero and above all the others, if there is one."""
    leader = max(shares, key=lambda name: shares[name].value)
    rest = [share.high for name, share in shares.items() if name != leader]
    return leader if shares[leader].low > max(0, *rest) else None
