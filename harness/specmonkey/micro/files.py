"""Writes the report's files beside the samples."""

from collections.abc import Iterator
from pathlib import Path

from specmonkey.micro.costs import Costs
from specmonkey.report.document import Report
from specmonkey.report.files import write_report
from specmonkey.report.formats import spreadsheet

_COLUMNS = ("use", "mode", "value", "low", "high", "unit", "note")


def write_files(folder: Path, report: Report, costs: Costs) -> Path:
    """Returns the path of the HTML page."""
    return write_report(folder, report, spreadsheet.table(_COLUMNS, _rows(costs)), "micro DIR")


def _rows(costs: Costs) -> Iterator[dict[str, str | float]]:
    for name, use in costs.uses.items():
        if use.unmeasurable:
            yield {"use": name, "note": f"not measurable here: {use.unmeasurable}"}
        for mode, price in use.prices.items():
            row = {"use": name, "mode": mode}
            yield {**row, **dict(price.cycles), "unit": "cycles", "note": costs.cycles_from}
            yield {**row, **dict(price.nanoseconds), "unit": "ns"}
