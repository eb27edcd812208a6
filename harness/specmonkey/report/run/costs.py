"""Costs over a whole workload: by mitigation, by tier and by arm, and the control's."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import BesideUpstream
from specmonkey.analysis.job_result import JobResult, LineItem
from specmonkey.plan.model import Design
from specmonkey.printable import counted
from specmonkey.records import Interval
from specmonkey.report.document import (
    EXTRA_TIME_AXIS,
    Alert,
    Bar,
    Bullets,
    Element,
    Figure,
    Panel,
    Paragraph,
    Row,
    Section,
    Table,
)

_COLUMNS = ("Extra time", "95% interval")

_DESIGNS: dict[Design, str] = {
    "factorial": (
        "Each share is what a mitigation adds on average, with the others on or off. The shares "
        "add up to the total, and depend on no order."
    ),
    "ladder": (
        "Each share is what a mitigation adds when those above it are on, and those below it "
        "off. The shares add up to the total, but another order would give other shares."
    ),
    "solo": (
        "Each cost is that of one mitigation alone, with all the others off. These costs do not "
        "add up to the total."
    ),
    "leave-one-out": (
        "Each cost is what one mitigation adds when all the others are on. These costs do not "
        "add up to the total."
    ),
}

_PRESETS = {
    "upstream": "has the four mitigations that Firefox ships, in upstream's sequences",
    "hardened": "has the four mitigations that Firefox ships, in specmonkey's sequences",
    "strict": "adds the C++ call fence and SSBD to hardened",
}


def bar(cost: LineItem, stack: dict[str, float] | None = None) -> Bar:
    if isinstance(cost.outcome, str):
        return Bar(cost.title, wording.NOT_MEASURABLE, {})
    segments = stack or {cost.name: cost.outcome.value}
    text = wording.cost_with_bounds(cost.outcome)
    return Bar(cost.title, text, segments, cost.outcome, strong=cost.is_total)


def _row(cost: LineItem) -> Row:
    if isinstance(cost.outcome, str):
        return Row(cost.title, remark=wording.not_measurable(cost.outcome))
    cells = (wording.cost(cost.outcome), wording.bounds(cost.outcome))
    return Row(cost.title, cells, strong=cost.is_total)


def _table(subject: str, costs: list[LineItem]) -> Table:
    return Table((subject, *_COLUMNS), [_row(cost) for cost in costs])


def default_preset(result: JobResult) -> str | None:
    """The one whose cost users would pay. A stock engine has only upstream's."""
    return next((name for name in ("hardened", "upstream") if name in result.estimates.arms), None)


def leading_arms(result: JobResult) -> list[LineItem]:
    """The arms, with the default preset first and set off as a total is."""
    default = default_preset(result)
    first = [replace(arm, is_total=True) for arm in result.arms if arm.name == default]
    return first + [arm for arm in result.arms if arm.name != default]


def digest(result: JobResult) -> Table | None:
    costs = [*leading_arms(result), *result.mitigations, *result.total, *result.tiers]
    rows = [_row(cost) for cost in costs]
    if control := result.estimates.control:
        cells = (f"{wording.signed(control.value)}%", wording.bounds(control))
        rows.append(Row("Control (off against off)", cells))
    return Table(("", *_COLUMNS), rows) if rows else None


def by_mitigation(result: JobResult) -> Section | None:
    if not result.mitigations:
        return None
    blocks: list[Element] = [_table("Mitigation", [*result.mitigations, *result.total])]
    if result.total:
        blocks.insert(0, Paragraph(_DESIGNS[result.job.plan.design]))
    if result.estimates.interaction:
        blocks.append(Paragraph(_interaction(result.estimates.interaction)))
    return Section("Cost by mitigation", blocks)


def _interaction(interaction: Interval) -> str:
    size = wording.estimate(interaction, " points")
    if not interaction.excludes_zero:
        return (
            "No interaction was detected: the total differs from the sum of what each costs alone "
            f"by {size}."
        )
    more = "more" if interaction.value > 0 else "less"
    return f"The interaction is {size}: together they cost {more} than the sum of each alone."


def by_tier(result: JobResult) -> Section | None:
    if not result.tiers:
        return None
    table = _table("Mitigation and tier", result.tiers)
    if not result.estimates.tier_sums:
        return Section("Cost by tier", [table])
    by_name = groupby(result.tiers, lambda cost: wording.without_tier(cost.name))
    panel = Panel([[bar(cost) for cost in costs] for _, costs in by_name])
    figure = Figure("Each mitigation's cost in each tier", EXTRA_TIME_AXIS, [panel])
    return Section("Cost by tier", [figure, table])


def by_arm(result: JobResult) -> Section | None:
    if not result.arms:
        return None
    comparison = result.estimates.comparison
    blocks: list[Element] = [Paragraph(_comparison(comparison))] if comparison else []
    blocks += over_hardened(result)
    blocks.append(_table("Arm", leading_arms(result)))
    if meanings := list(_meanings(result)):
        blocks.append(Bullets(meanings))
    return Section("Hardened beside upstream" if comparison else "Presets and arms", blocks)


def over_hardened(result: JobResult) -> Iterator[Paragraph]:
    in_hardened = result.job.states.get("hardened", {})
    for name, cost in result.estimates.over_hardened.items():
        title, size = catalogue.title(name), wording.estimate(cost, " points")
        if in_hardened.get(catalogue.MITIGATIONS[name].pref):
            yield Paragraph(
                f"{title} is part of hardened on this CPU, so both arms ran the same code. "
                f"They differ by {size}."
            )
        else:
            yield Paragraph(f"{title} adds {size} to hardened.")


def _meanings(result: JobResult) -> Iterator[str]:
    for name in result.estimates.arms:
        if name in _PRESETS:
            # Runs that are older than unbox masking have a `strict` without it.
            masks = result.job.plan.arm(name).prefs.get(catalogue.UNBOX_MASKING)
            more = ", with unbox masking" if masks else ""
            yield f"{wording.arm_title(name)} {_PRESETS[name]}{more}."
        elif option := catalogue.HEAVY_OPTIONS.get(name):
            caveat = " It is not secure." if option.is_relaxation else ""
            yield f"“{option.title}” sets {' and '.join(option.prefs)}, and nothing else.{caveat}"
        elif name not in catalogue.PRESETS:
            prefs = result.job.plan.arm(name).prefs
            settings = ", ".join(f"{pref}={str(value).lower()}" for pref, value in prefs.items())
            yield f"{name} sets {settings or 'no pref'}."


def _comparison(comparison: BesideUpstream) -> str:
    difference, ratio = comparison.difference, comparison.ratio
    if not difference.excludes_zero:
        verdict = "Hardened cannot be told from upstream"
    else:
        verdict = f"Hardened costs {'more' if difference.value > 0 else 'less'} than upstream"
    text = f"{verdict}: the difference is {wording.estimate(difference, ' points')}."
    if ratio is None:
        return f"{text} There is no ratio, since {wording.NO_RATIO}."
    return (
        f"{text} Its cost is {wording.ratio(ratio.value)} times upstream's "
        f"(95% interval {wording.ratio_bounds(ratio)})."
    )


def _indirect_sentences(result: JobResult) -> Iterator[str]:
    estimates = result.estimates
    if ratio := estimates.randpoline_over_retpoline:
        yield (
            f"The randpoline adds {wording.ratio(ratio.value)} times what the retpoline adds "
            f"(95% interval {wording.ratio_bounds(ratio)})."
        )
    for name, gain in estimates.direct_branch_gains.items():
        yield f"Under {name}, direct branches save {wording.estimate(gain, ' points')}."
    for name in estimates.arms:
        prefs = result.job.plan.arm(name).prefs
        if prefs.get(catalogue.RANDPOLINE):
            bits = counted(catalogue.entropy_bits(prefs), "bit")
            yield f"Under {name}, each site's slot has {bits} of entropy."


def indirect_branches(result: JobResult) -> Section | None:
    text = " ".join(_indirect_sentences(result))
    return Section("Indirect branches", [Paragraph(text)]) if text else None


def control(result: JobResult) -> Section | None:
    interval = result.estimates.control
    if interval is None:
        return None
    text = (
        "A hidden second copy of the baseline ran like any other arm, so its true cost is zero. "
        f"It measured {wording.estimate(interval)}."
    )
    if interval.excludes_zero:
        return Section("Control", [Alert(f"{text} That interval excludes 0: a false finding.")])
    return Section("Control", [Paragraph(f"{text} That interval contains 0, as it should.")])
