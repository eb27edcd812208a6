"""The tables that hold every run: boots, costs, machines and hosts, and the spreadsheet."""

from collections.abc import Callable, Iterable, Iterator

from specmonkey.analysis import wording
from specmonkey.analysis.wording import some
from specmonkey.compare.comparison import (
    TOTAL,
    BootTable,
    Comparison,
    Cost,
    RunCosts,
    WorkloadCosts,
)
from specmonkey.compare.platforms import cpu_title
from specmonkey.grouping import collected, grouped
from specmonkey.printable import counted
from specmonkey.report.compare import words
from specmonkey.report.document import (
    Bullets,
    Chapter,
    Element,
    Paragraph,
    Row,
    Section,
    Sheet,
    SheetRow,
    Table,
)
from specmonkey.report.host import virtual_machine

_Cell = Callable[[Cost | None], str]
_SHEET_COLUMNS = (
    *("workload", "platform", "run", "quantity", "name", "command_line", "time_ms"),
    *("value", "low", "high", "machines", "machines_low", "machines_high", "note"),
)


def boots(comparison: Comparison) -> Chapter | None:
    sections = []
    digest: list[Table | Paragraph] = []
    for table in comparison.boot_tables:
        title, drawn = f"{table.workload} on {table.cpu}", _cumulative(table)
        blocks: list[Table | Paragraph] = [drawn, Paragraph(_boots_note(table))]
        digest += [Paragraph(title), drawn]
        if not table.emulated:
            machines = _boot_machines(table, comparison.fleet)
            blocks += [machines, Paragraph(words.FLEET_NOTE)]
            digest.append(machines)
        sections.append(Section(title, blocks))
    return Chapter("Boot-time mitigations", sections, digest) if sections else None


def _cumulative(table: BootTable) -> Table:
    rows = [
        Row(
            row.title,
            [
                row.command_line or "default",
                words.time(row.time_ms),
                words.extra_time(row.overhead) if row.overhead else "reference",
            ],
        )
        for row in table.configurations
    ]
    return Table(("Configuration", "Command line", "Time", "Overhead"), rows)


def _boot_machines(table: BootTable, fleet: int) -> Table:
    rows = [Row(row.title, [words.machines(row.overhead)]) for row in table.configurations[1:]]
    return Table(("Configuration", words.machines_title(fleet)), rows)


def _boots_note(table: BootTable) -> str:
    runs = "; ".join(
        f"{some(row.runs)} ({counted(row.boots, 'boot')})" for row in table.configurations
    )
    text = (
        "Each row names what the kernel reports as changed from the row above. The time is that "
        f"of the baseline arm. The runs, row by row: {runs}."
    )
    if table.emulated:
        return f"{text} There is no overhead, since {wording.EMULATED}."
    source = "the boots" if table.covers_boot_variance else "the rounds of single boots"
    return (
        f"{text} The overhead is over the first row, with a 95% interval from the spread of "
        f"{source}."
    )


def workload_chapter(workload: WorkloadCosts, fleet: int) -> Chapter:
    reasons = [Bullets(items)] if (items := list(_reasons(workload))) else []
    times = Section(
        "Baseline times",
        [
            Paragraph("These were not interleaved with one another, and have no interval."),
            _table(workload, ["Time"], lambda o: Row(o.run, [words.time(o.baseline_ms)])),
        ],
    )
    if not any(outcome.headline for outcome in workload.outcomes):
        why = [Section("Unknown costs", reasons)] if reasons else []
        return Chapter(workload.title, [*why, times])
    costs: list[Element] = [
        Paragraph(words.of_workload(workload)),
        Paragraph("Extra time over each run's own baseline, with 95% intervals."),
        *_cost_tables(workload, words.extra_time),
        *reasons,
    ]
    note = Paragraph(f"{words.FLEET_NOTE} A mitigation's count is that of its share.")
    sections = [
        Section("Extra time", costs),
        Section(words.machines_title(fleet), [note, *_cost_tables(workload, words.machines)]),
        times,
    ]
    return Chapter(workload.title, sections, list(_digest(workload, fleet)))


def _table(
    workload: WorkloadCosts, columns: Iterable[str], row: Callable[[RunCosts], Row]
) -> Table:
    rows = []
    for platform, outcomes in grouped(workload.outcomes, lambda o: o.platform).items():
        rows += [Row(platform, strong=True), *map(row, outcomes)]
    return Table(["Run", *columns], rows)


def _cost_tables(workload: WorkloadCosts, cell: _Cell) -> list[Table]:
    """Totals and arms, then shares: one table of all would not fit the page."""
    costs = [cost for outcome in workload.outcomes for cost in outcome.costs]
    wholes = sorted((c for c in costs if c.kind != "share"), key=lambda c: c.kind != TOTAL)
    shares = [cost for cost in costs if cost.kind == "share"]
    return [_cost_table(workload, part, cell) for part in (wholes, shares) if part]


def _cost_table(workload: WorkloadCosts, costs: Iterable[Cost], cell: _Cell) -> Table:
    titles = {(cost.kind, cost.name): cost.title for cost in costs}

    def row(outcome: RunCosts) -> Row:
        if outcome.no_costs:
            return Row(outcome.run, remark=outcome.no_costs)
        own = {(cost.kind, cost.name): cost for cost in outcome.costs}
        return Row(outcome.run, [cell(own.get(key)) for key in titles])

    return _table(workload, titles.values(), row)


def _digest(workload: WorkloadCosts, fleet: int) -> Iterator[Table | Paragraph]:
    def row(outcome: RunCosts) -> Row:
        cost = outcome.headline
        if cost is None:
            return Row(outcome.run, remark=outcome.no_costs or words.NOT_MEASURED)
        return Row(outcome.run, [cost.title, words.extra_time(cost), words.machines(cost)])

    header = ["Run", "Choice", "Extra time", words.machines_title(fleet)]
    for platform, outcomes in grouped(workload.outcomes, lambda o: o.platform).items():
        yield Paragraph(platform)
        yield Table(header, [row(outcome) for outcome in outcomes])


def _reasons(workload: WorkloadCosts) -> Iterator[str]:
    for why, outcomes in grouped(workload.outcomes, lambda outcome: outcome.no_costs).items():
        if why:
            yield f"The cost is unknown for {some(outcome.run for outcome in outcomes)}: {why}."
    costs = (((c.title, c.missing), o.run) for o in workload.outcomes for c in o.costs if c.missing)
    for (title, why), runs in collected(costs).items():
        yield f"{title} in {some(runs)} is {why}."


def hosts(comparison: Comparison) -> Chapter:
    def traits(run: str) -> tuple[str, ...]:
        host = comparison.runs[run]
        return (
            cpu_title(host),
            host.microcode or "unknown",
            f"{counted(host.cores, 'CPU')}, SMT {'on' if host.smt else 'off'}"
            if host.smt is not None
            else counted(host.cores, "CPU"),
            virtual_machine(host),
            host.kernel,
        )

    rows = [Row(some(runs), facts) for facts, runs in grouped(comparison.runs, traits).items()]
    lines = grouped(comparison.runs, lambda run: comparison.runs[run].command_line)
    booted = [
        f"{some(runs)}: {'not recorded' if line is None else line or 'empty'}"
        for line, runs in lines.items()
    ]
    header = ("Runs", "CPU", "Microcode", "Size", "Virtual machine", "Kernel")
    sections = [
        Section("Machines", [Table(header, rows)]),
        Section("Kernel command lines", [Bullets(booted)]),
    ]
    return Chapter("Hosts", sections)


def sheet(comparison: Comparison) -> Sheet:
    return Sheet(_SHEET_COLUMNS, list(_sheet_rows(comparison)))


def _sheet_rows(comparison: Comparison) -> Iterator[SheetRow]:
    for table in comparison.boot_tables:
        for row in table.configurations:
            yield {
                "workload": table.workload,
                "platform": table.cpu,
                "run": " ".join(row.runs),
                "quantity": "boot",
                "name": row.title,
                "command_line": row.command_line,
                "time_ms": row.time_ms,
                **(_sheet_figures(row.overhead) if row.overhead else {"note": "reference"}),
            }
    for workload in comparison.workloads:
        for outcome in workload.outcomes:
            place = {"workload": workload.title, "platform": outcome.platform, "run": outcome.run}
            note = "; ".join(filter(None, [outcome.no_costs, *outcome.gaps]))
            yield {
                **place,
                "quantity": "baseline",
                "time_ms": outcome.baseline_ms or "",
                "note": note,
            }
            for cost in outcome.costs:
                yield {**place, "quantity": cost.kind, "name": cost.name, **_sheet_figures(cost)}


def _sheet_figures(cost: Cost) -> SheetRow:
    if not (cost.extra_time and (more := cost.more_machines)):
        return {"note": cost.missing or ""}
    machines = {"machines": more.value, "machines_low": more.low, "machines_high": more.high}
    return {**cost.extra_time.model_dump(), **machines, "note": "partial" if cost.partial else ""}
