"""What a report opens with: a sentence for each job, and the chart of all.

The chart also stands alone as `chart.svg`, so it carries its own context.
"""

from collections.abc import Sequence

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.job_result import JobResult
from specmonkey.printable import counted
from specmonkey.records import Interval, Manifest
from specmonkey.report.document import EXTRA_TIME_AXIS, Bar, Figure, Panel
from specmonkey.report.run import costs, versus


def sentence(result: JobResult) -> str:
    estimates = result.estimates
    if estimates.inconclusive:
        return f"{result.title} is inconclusive: {wording.inconclusive(estimates)}."
    clauses, arms = [], dict(estimates.arms)
    if estimates.versus:
        clauses.append(versus.claim(result))
    elif preset := costs.default_preset(result):
        clauses.append(claim(_arm(preset), arms.pop(preset)))
    if estimates.total and result.shares:
        clauses.append(_total(result, estimates.total))
    if estimates.versus or result.shares:
        # The user asked about their own arms, whereas presets come along by default.
        arms = {name: cost for name, cost in arms.items() if name not in catalogue.PRESETS}
    clauses += (claim(_arm(name), cost) for name, cost in arms.items())
    direct = f"On {result.title}, {'; '.join(clauses) or 'nothing could be compared'}."
    return direct + _seen_in_profiles_alone(result)


def _seen_in_profiles_alone(result: JobResult) -> str:
    """Without this, "no detectable cost" would hide what the narrower estimate did detect."""
    estimates, preset = result.estimates, costs.default_preset(result)
    cost = estimates.jit_time.arms.get(preset) if preset and estimates.jit_time else None
    if not (preset and cost and cost.low > 0) or estimates.arms[preset].excludes_zero:
        return ""
    return (
        f" But its profiles show extra time in JIT code under {preset}: {wording.estimate(cost)}."
    )


def _arm(name: str) -> str:
    if name == "hardened":
        return "the default preset, hardened,"
    return f"the {name} preset" if name in catalogue.PRESETS else name


def _total(result: JobResult, total: Interval) -> str:
    mitigations = list(dict.fromkeys(map(wording.without_tier, result.shares)))
    if len(mitigations) == 1:
        return claim(f"turning on {catalogue.title(mitigations[0])}", total)
    of_all = claim(f"turning on {len(mitigations)} mitigations", total)
    leader = _clear_leader(result.shares)
    if leader and total.low > 0:
        return f"{of_all}, and the largest cost is that of {catalogue.title(leader)}"
    costly = [catalogue.title(name) for name, share in result.shares.items() if share.low > 0]
    if costly and not total.excludes_zero:
        return f"{of_all}, though a cost shows for {' and '.join(costly)}"
    return of_all


def claim(subject: str, cost: Interval) -> str:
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


def figure(manifest: Manifest, results: Sequence[JobResult]) -> Figure:
    return Figure(
        description=" ".join(map(sentence, results)),
        axis=EXTRA_TIME_AXIS,
        panels=[_panel(manifest, result) for result in results],
    )


def caption(results: Sequence[JobResult]) -> str:
    sentences = [
        "A cost is extra time over the baseline, which has every mitigation off. "
        "Each black line is a 95% interval."
    ]
    sentences += dict.fromkeys(versus.key(result) for result in results if result.estimates.versus)
    stacked = [result for result in results if result.total and result.adds_up]
    if stacked:
        sentences.append("A stacked bar is made of the shares below it.")
    if any(share.value < 0 for result in stacked for share in result.shares.values()):
        sentences.append("Negative shares stack left of zero, and the dot marks the net total.")
    if any(result.total and not result.adds_up for result in results):
        sentences.append("Solo and leave-one-out costs do not add up, so they are not stacked.")
    return " ".join(sentences)


def _panel(manifest: Manifest, result: JobResult) -> Panel:
    plan, estimates = result.job.plan, result.estimates
    context = [
        counted(len(estimates.tests), "test"),
        counted(estimates.rounds, "round"),
    ]
    if plan.factors:
        context.append(f"{plan.design} design")
    if plan.factors and result.job.venue != "command":
        context.append(f"{plan.codegen} sequences")
    if manifest.host.emulated:
        context.append("emulated: not costs")
    if not manifest.finished:
        context.append("unfinished")
    if estimates.control and estimates.control.excludes_zero:
        context.append("control failed")
    subtitles = [f"{result.job.engine.title} on {manifest.host.cpu}", ", ".join(context)]
    if estimates.inconclusive:
        return Panel([[Bar("No estimates", "inconclusive", {})]], result.title, subtitles)
    if estimates.versus:
        own = [costs.bar(cost) for cost in result.arms if cost.name not in catalogue.PRESETS]
        return Panel([*versus.bars(result), own], result.title, [*subtitles, versus.key(result)])

    stack = {name: share.value for name, share in result.shares.items()}
    total = [costs.bar(cost, stack if result.adds_up else None) for cost in result.total]
    mitigations = [costs.bar(cost) for cost in result.mitigations]
    arms = [costs.bar(cost) for cost in costs.leading_arms(result)]
    return Panel([arms, total + mitigations], result.title, subtitles)
