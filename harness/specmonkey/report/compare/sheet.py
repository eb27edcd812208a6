"""A comparison's `estimates.csv`: a row for each boot, baseline and cost."""

from collections.abc import Iterator

from specmonkey.compare.comparison import Comparison, Cost
from specmonkey.report.document import Sheet, SheetRow

_COLUMNS = (
    *("workload", "platform", "run", "quantity", "name", "command_line", "time_ms"),
    *("value", "low", "high", "machines", "machines_low", "machines_high", "note"),
)


def sheet(comparison: Comparison) -> Sheet:
    return Sheet(_COLUMNS, list(_rows(comparison)))


def _rows(comparison: Comparison) -> Iterator[SheetRow]:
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
                **(_figures(row.overhead) if row.overhead else {"note": "reference"}),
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
                yield {**place, "quantity": cost.kind, "name": cost.name, **_figures(cost)}


def _figures(cost: Cost) -> SheetRow:
    if not (cost.extra_time and (more := cost.more_machines)):
        return {"note": cost.missing or ""}
    machines = {"machines": more.value, "machines_low": more.low, "machines_high": more.high}
    return {**cost.extra_time.model_dump(), **machines, "note": "partial" if cost.partial else ""}
