"""Writes a comparison's files."""

from collections.abc import Iterator
from pathlib import Path

from specmonkey.compare.folders import COMPARISON
from specmonkey.compare.model import Comparison, Cost
from specmonkey.compare.sections import compose
from specmonkey.errors import UserError
from specmonkey.records.store import MANIFEST
from specmonkey.records.versioned import write_atomically
from specmonkey.report import files
from specmonkey.report.formats import spreadsheet

_COLUMNS = (
    *("workload", "platform", "run", "quantity", "name", "command_line", "time_ms"),
    *("value", "low", "high", "machines", "machines_low", "machines_high", "note"),
)
_Row = dict[str, str | float]


def check_out(out: Path) -> None:
    """An earlier comparison may be replaced, and nothing else."""
    taken = any((out / name).exists() for name in files.NAMES) and not (out / COMPARISON).exists()
    if taken or (out / MANIFEST).exists() or (out.exists() and not out.is_dir()):
        raise UserError(
            f"{out} is in use, and not by an earlier comparison.", "Give --out another folder."
        )


def write_files(comparison: Comparison) -> None:
    folder = comparison.folder
    folder.mkdir(parents=True, exist_ok=True)
    # First, so that a folder that was left half written is known for a comparison's.
    write_atomically(folder / COMPARISON, comparison.model_dump_json(indent=1) + "\n")
    csv = spreadsheet.table(_COLUMNS, _rows(comparison))
    files.write_report(folder, compose(comparison), csv, "compare")


def _rows(comparison: Comparison) -> Iterator[_Row]:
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


def _figures(cost: Cost) -> _Row:
    if not (cost.extra_time and (more := cost.more_machines)):
        return {"note": cost.missing or ""}
    machines = {"machines": more.value, "machines_low": more.low, "machines_high": more.high}
    return {**cost.extra_time.model_dump(), **machines, "note": "partial" if cost.partial else ""}
