"""What profiles tell: the extra time in JIT code, and where it goes."""

from collections.abc import Callable, Iterator, Mapping

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import JitTime, JudgedInterval
from specmonkey.analysis.job_result import JobResult
from specmonkey.records import Interval
from specmonkey.report.document import (
    EXTRA_TIME_AXIS,
    Alert,
    Bar,
    Element,
    Figure,
    Heading,
    Panel,
    Paragraph,
    Row,
    Section,
    Table,
)

_TIERS = {
    "baseline_interpreter": "Baseline interpreter",
    "baseline": "Baseline",
    "ion": "Ion",
    "wasm": "Wasm",
    "other": "Other JIT code",
    "compiling": "Compiling",
}
_JIT_TIME = "Time in JIT code"

# By tier, function or test, and then by arm.
_Parts = Mapping[str, Mapping[str, JudgedInterval]]


def _cell(cost: Interval, unit: str = "%") -> str:
    """Two decimals, since most of these are tenths of a point."""
    low, high = wording.ratio(cost.low), wording.ratio(cost.high)
    sign = "+" if cost.value >= 0.005 else ""
    return f"{sign}{wording.ratio(cost.value)}{unit} ({low} to {high})"


def _table(subject: str, costs: JitTime) -> Table:
    named = [(catalogue.title(name), cost) for name, cost in costs.shares.items()]
    if costs.total and len(costs.shares) > 1:
        named.append(("All together", costs.total))
    named += [(wording.arm_title(name), cost) for name, cost in costs.arms.items()]
    rows = [Row(title, [_cell(cost)]) for title, cost in named]
    if costs.comparison:
        rows.append(Row("Hardened minus upstream", [_cell(costs.comparison.difference, " points")]))
    if costs.control:
        rows.append(Row("Control (off against off)", [_cell(costs.control)]))
    return Table((subject, "Extra time (95% interval)"), rows)


def _missing(jit: JitTime) -> Paragraph:
    return Paragraph(f"{_JIT_TIME} is {wording.not_measurable(jit.missing or '')}.")


def digest(result: JobResult) -> Iterator[Table | Paragraph]:
    if jit := result.estimates.jit_time:
        yield _missing(jit) if jit.missing else _table(_JIT_TIME, jit)


def estimate(result: JobResult) -> Section | None:
    if not (jit := result.estimates.jit_time):
        return None
    if jit.jit_share is None:
        return Section(_JIT_TIME, [_missing(jit)])
    method = (
        "A second estimate, from running each test again under Firefox's profiler: the extra "
        "time in JIT code and its compilers, as a share of all the main thread's work. The "
        f"baseline spends {jit.jit_share:.0f}% there, and the rest serves as the clock."
    )
    limits = (
        "It cannot see other threads, or a cost that also slows C++, as larger code may through "
        "the caches. The profiler slows a test, so no other figure comes from those runs."
    )
    if jit.profiler_slowdown is not None:
        limits += f" Here it changed the baseline's time by {jit.profiler_slowdown:+.0f}%."
    blocks: list[Element] = [Paragraph(method), _table("", jit)]
    if jit.control and jit.control.excludes_zero:
        blocks.append(Alert("Here the control's interval excludes 0. Distrust costs of that size."))
    blocks.append(Paragraph(limits))
    for arm, effect in jit.profiler_effect.items():
        text = (
            f"The profiler should slow all arms alike. For {arm}, the slowdown differs from the "
            f"baseline's by {wording.estimate(effect)}."
        )
        blocks.append(
            Alert(f"{text} So its cost under the profiler may not be its usual one.")
            if effect.excludes_zero
            else Paragraph(text)
        )
    return Section(_JIT_TIME, blocks)


def where_it_goes(result: JobResult) -> Section | None:
    jit = result.estimates.jit_time
    if not (jit and jit.by_tier):
        return None
    arms = list(jit.arms)
    tiers = {_TIERS.get(tier, tier): costs for tier, costs in jit.by_tier.items()}
    functions = _dearest_first(jit.by_function, arms)
    note = (
        "The extra time in JIT code, in percent of the whole. The tiers add up to about that "
        "figure. The functions are those that spend most time in JIT code, the dearest first, "
        "each with its inline caches and without its callees. A bold figure stands after allowing "
        "for all the comparisons of its kind; the others may be noise."
    )
    parts = (*jit.by_tier.values(), *jit.by_function.values(), *jit.by_test.values())
    if not any(cost.significant for by_arm in parts for cost in by_arm.values()):
        note += " Here none stands, so this run does not show where the time goes."
    blocks: list[Element] = [
        Paragraph(note),
        _figure("by tier and by function", arms, {"By tier": tiers, "By function": functions}),
        _parts_table("Tier", arms, tiers),
    ]
    if functions:
        blocks.append(
            _parts_table(
                "Function (its share of the baseline's time)",
                arms,
                functions,
                lambda name: f"{name} ({wording.amount(jit.function_times[name])}%)",
            )
        )
    if len(jit.by_test) > 1:
        tests = _dearest_first(jit.by_test, arms)
        blocks += [
            _figure("by test", arms, {"By test, in percent of that test": tests}),
            _parts_table("Test", arms, tests),
        ]
    return Section("Where the time goes", blocks)


def _dearest_first(parts: _Parts, arms: list[str]) -> _Parts:
    return dict(sorted(parts.items(), key=lambda part: -max(part[1][arm].value for arm in arms)))


def _figure(subject: str, arms: list[str], groups: Mapping[str, _Parts]) -> Figure:
    def bars(arm: str, title: str, parts: _Parts) -> list[Bar | Heading]:
        costs = {name: by_arm[arm] for name, by_arm in parts.items()}
        return [
            Heading(title),
            *(Bar(n, _cell(c), {arm: c.value}, c, strong=c.significant) for n, c in costs.items()),
        ]

    panels = [
        Panel([bars(arm, *group) for group in groups.items() if group[1]], wording.arm_title(arm))
        for arm in arms
    ]
    return Figure(f"Extra time in JIT code, {subject}", EXTRA_TIME_AXIS, panels)


def _parts_table(
    subject: str, arms: list[str], parts: _Parts, label: Callable[[str], str] = str
) -> Table:
    rows = [
        Row(
            label(name),
            [_cell(costs[arm]) for arm in arms],
            strong_cells=[place for place, arm in enumerate(arms) if costs[arm].significant],
        )
        for name, costs in parts.items()
    ]
    return Table((subject, *map(wording.arm_title, arms)), rows)
