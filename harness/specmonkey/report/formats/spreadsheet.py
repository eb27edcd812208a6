"""`estimates.csv`."""

import csv
import io

from specmonkey.printable import one_line
from specmonkey.report.document import Sheet


def _cell(value: str | float | bool) -> str | float:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return float(f"{value:.6g}")
    text = one_line(value)
    # The apostrophe keeps a spreadsheet from reading a formula.
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def render(sheet: Sheet) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, sheet.columns, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _cell(cell) for name, cell in row.items()} for row in sheet.rows)
    return text.getvalue()
