"""The stacked bars. However many runs there are, a bar is one run, and the chart stays short."""

from collections.abc import Sequence

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.compare.comparison import TOTAL, BootTable, Comparison, RunCosts, WorkloadCosts
from specmonkey.grouping import grouped
from specmonkey.printable import counted
from specmonkey.report.compare import words
from specmonkey.report.document import (
    EXTRA_TIME_AXIS,
    Bar,
    Chapter,
    Figure,
    Heading,
    Panel,
    Paragraph,
    Row,
    Section,
    Table,
)

_MAX_PANELS = 6
# Headings and bars: for all panels together, and the least that one panel gets.
_MAX_ROWS, _MIN_PANEL_ROWS = 48, 12
_LABEL_LETTERS = 26
_WHOLE = "whole"
_BOUNDARIES = {"os": "OS boundary: ", "javascript": "JavaScript sandbox: ", "command": ""}
_BOUNDARIES_TITLE = "OS boundary beside JavaScript sandbox"
_BOUNDARIES_NOTE = (
    "Each figure is one run's: the median one, where a CPU has several. At the OS boundary these "
    "are the controls that a process can set. What the kernel sets at boot is in the baseline, and "
    "only a table of boots shows its cost."
)
_MAX_CPUS = 12
_MAX_BARS_FOR_A_CPU = 4

_Group = list[Bar | Heading]


def figure(comparison: Comparison, description: str) -> Figure:
    workloads = words.featured(comparison)
    rows = max(_MIN_PANEL_ROWS, _MAX_ROWS // max(1, len(workloads)))
    panels = [_boot_panel(table) for table in comparison.boot_tables[:_MAX_PANELS]]
    panels += [_panel(workload, rows) for workload in workloads[:_MAX_PANELS]]
    return _with_legend(description, panels[:_MAX_PANELS])


def caption(comparison: Comparison) -> str:
    text = (
        "A run's bar is its extra time over its own baseline, stacked by mitigation where the "
        "shares add up; negative shares stack left of zero. The dot marks the total, and the "
        "black line its 95% interval. No runs are pooled."
    )
    if comparison.boot_tables:
        text += " A boot's bar is its extra time over the first configuration."
    if (more := len(comparison.boot_tables) + len(words.featured(comparison)) - _MAX_PANELS) > 0:
        text += f" The tables have {counted(more, 'further comparison')}."
    return text


def _with_legend(description: str, panels: Sequence[Panel]) -> Figure:
    bars = [bar for p in panels for group in p.groups for bar in group if isinstance(bar, Bar)]
    used = {key for bar in bars for key in bar.segments}
    legend = {name: catalogue.title(name) for name in catalogue.MITIGATIONS if name in used}
    if legend and _WHOLE in used:
        legend[_WHOLE] = "Not split"
    return Figure(description, EXTRA_TIME_AXIS, panels, legend)


def _boot_panel(table: BootTable) -> Panel:
    shown = table.configurations[1 : _MAX_ROWS // 2]
    groups: list[_Group] = []
    for row in shown:
        cost = row.overhead.extra_time if row.overhead else None
        label = _shortened(row.command_line or "default")
        segments = {_WHOLE: cost.value} if cost else {}
        groups.append(
            [Heading(row.title), Bar(label, words.extra_time(row.overhead), segments, cost)]
        )
    first = table.configurations[0]
    notes = [f"{table.cpu}, over {first.command_line or 'the default boot'}; not interleaved"]
    if not table.covers_boot_variance and not table.emulated:
        notes.append("One boot of each: the intervals leave out the variance between boots")
    if more := len(table.configurations) - 1 - len(shown):
        notes.append(f"The table has {more} more")
    return Panel(groups, f"Boots: {table.workload}", notes)


def _panel(workload: WorkloadCosts, rows: int) -> Panel:
    by_platform = grouped(_ranked(workload.outcomes), lambda outcome: outcome.platform)
    platforms = sorted(by_platform, key=lambda name: -_size(_median(by_platform[name])))
    notes = [f"{counted(len(workload.outcomes), 'run')} on {counted(len(platforms), 'platform')}"]
    if len(platforms) + len(workload.outcomes) <= rows:
        shown = by_platform
    elif 4 * len(platforms) <= rows:
        shown = {name: _extremes_and_median(runs) for name, runs in by_platform.items()}
        notes.append("For each: the highest, the median and the lowest run. The tables have all.")
    else:
        shown = {name: [_median(runs)] for name, runs in by_platform.items()}
        several = len(platforms) < len(workload.outcomes)
        notes += ["For each: its median run. The tables have all."] if several else []
    groups: list[_Group] = [
        [
            Heading(_heading(workload, name, len(by_platform[name]), len(shown[name]))),
            *(_bar(outcome) for outcome in shown[name]),
        ]
        for name in platforms
    ]
    title = _BOUNDARIES[workload.boundary] + workload.title
    return Panel(_ends_of(groups, rows // 2, "platforms"), title, notes)


def _ends_of(groups: list[_Group], at_most: int, plural: str) -> list[_Group]:
    """Cuts out the middle of a list that is too long."""
    if len(groups) <= at_most:
        return groups
    kept = at_most // 2
    gap = Heading(f"… {len(groups) - 2 * kept} more {plural} in between …")
    return [*groups[:kept], [gap], *groups[-kept:]]


def _heading(workload: WorkloadCosts, platform: str, runs: int, shown: int) -> str:
    stands_out = workload.contrast and workload.contrast.stands_out == platform
    return (
        platform + (f": {runs} runs" if shown < runs else "") + (" – stands out" * bool(stands_out))
    )


def _size(outcome: RunCosts) -> float:
    cost = outcome.headline
    return cost.extra_time.value if cost and cost.extra_time else float("-inf")


def _ranked(outcomes: Sequence[RunCosts]) -> list[RunCosts]:
    return sorted(outcomes, key=_size, reverse=True)


def _median(outcomes: Sequence[RunCosts]) -> RunCosts:
    """Of those with a total, if any has one, so that it is the median of one quantity."""
    runs = _alike(outcomes)
    return runs[(len(runs) - 1) // 2]


def _alike(outcomes: Sequence[RunCosts]) -> list[RunCosts]:
    measured = [outcome for outcome in outcomes if outcome.headline]
    totals = [
        outcome for outcome in measured if outcome.headline and outcome.headline.kind == TOTAL
    ]
    return _ranked(totals or measured or outcomes)


def _extremes_and_median(outcomes: Sequence[RunCosts]) -> list[RunCosts]:
    if len(outcomes) <= 3:
        return list(outcomes)
    runs = _alike(outcomes)
    return runs if len(runs) <= 3 else [runs[0], _median(runs), runs[-1]]


def _bar(outcome: RunCosts, label: str | None = None) -> Bar:
    cost, label = outcome.headline, _shortened(label or outcome.run)
    if cost is None or cost.extra_time is None:
        return Bar(label, _why_no_bar(outcome), {})
    text, segments = words.extra_time(cost), {_WHOLE: cost.extra_time.value}
    if cost.kind != TOTAL:
        text = f"{_shortened(cost.name, 10)} {text}"
    elif outcome.shares_add_up:
        shares = (share for share in outcome.costs if share.kind == "share")
        segments = {share.name: share.extra_time.value for share in shares if share.extra_time}
    return Bar(label, text, segments, cost.extra_time)


def _why_no_bar(outcome: RunCosts) -> str:
    if outcome.no_costs:
        return words.EMULATED if outcome.no_costs == wording.EMULATED else "inconclusive"
    return wording.NOT_MEASURABLE if outcome.costs else words.NOT_MEASURED


def _shortened(label: str, letters: int = _LABEL_LETTERS) -> str:
    """Runs' names tend to differ at their ends, so the middle goes."""
    head = letters // 3
    return label if len(label) <= letters else f"{label[:head]}…{label[head + 1 - letters :]}"


def boundaries(comparison: Comparison) -> Chapter | None:
    """The OS boundary beside the JavaScript sandbox, CPU by CPU."""
    kernel, sandbox = (
        [workload for workload in comparison.workloads if workload.boundary == boundary]
        for boundary in ("os", "javascript")
    )
    if not (kernel and sandbox):
        return None
    workloads = [*kernel, *sandbox]
    medians = [_medians(workload) for workload in workloads]
    cpus = sorted({cpu for by_cpu in medians for cpu in by_cpu})
    rows = [Row(cpu, [_cell(by_cpu.get(cpu)) for by_cpu in medians]) for cpu in cpus]
    table = Table(["CPU", *(workload.title for workload in workloads)], rows)
    groups: list[_Group] = []
    for cpu in cpus:
        bars = [
            _bar(by_cpu[cpu], "OS boundary" if workload.boundary == "os" else workload.title)
            for workload, by_cpu in zip(workloads, medians, strict=True)
            if cpu in by_cpu
        ]
        groups.append([Heading(cpu), *bars[:_MAX_BARS_FOR_A_CPU]])
    figure = _with_legend(_BOUNDARIES_TITLE, [Panel(_ends_of(groups, _MAX_CPUS, "CPUs"))])
    return Chapter(
        _BOUNDARIES_TITLE,
        [Section("By CPU", [figure, table, Paragraph(_BOUNDARIES_NOTE)])],
        [table],
    )


def _medians(workload: WorkloadCosts) -> dict[str, RunCosts]:
    by_cpu = grouped(workload.outcomes, lambda outcome: outcome.cpu)
    return {cpu: _median(outcomes) for cpu, outcomes in by_cpu.items()}


def _cell(outcome: RunCosts | None) -> str:
    return _bar(outcome).text if outcome else words.NOT_MEASURED
