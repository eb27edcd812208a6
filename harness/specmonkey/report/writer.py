"""The one writer of a report's files, for a run, a comparison or `micro`."""

import sys
from pathlib import Path

from specmonkey.errors import UserError
from specmonkey.files import write_atomically
from specmonkey.report.document import Report
from specmonkey.report.formats import chart, markdown, page, spreadsheet
from specmonkey.report.formats.vega import CannotDraw

PAGE = "report.html"
_MARKDOWN = "report.md"
_SPREADSHEET = "estimates.csv"
_CHART = "chart.svg"
NAMES = (PAGE, _MARKDOWN, _SPREADSHEET, _CHART)


def write_report(folder: Path, report: Report) -> Path:
    """Returns the path of its page."""
    try:
        contents = _render(report)
    except CannotDraw as cause:
        warning = f"This report has no charts: {cause}."
        print(f"Warning. {warning}", file=sys.stderr)
        contents = _render(report.without_figures(warning))
        # An earlier chart would pass for this report's.
        (folder / _CHART).unlink(missing_ok=True)
    for name, text in {**contents, _SPREADSHEET: spreadsheet.render(report.sheet)}.items():
        try:
            write_atomically(folder / name, text.encode())
        except OSError as error:
            raise UserError(
                f"Cannot write {folder / name}: {error.strerror}. The samples are unharmed.",
                "Free some space or use a writable folder, then run "
                f"`specmonkey {report.command}`.",
            ) from error
    return folder / PAGE


def _render(report: Report) -> dict[str, str]:
    picture = {_CHART: chart.svg(report.headline) + "\n"} if report.headline else {}
    return {PAGE: page.render(report), _MARKDOWN: markdown.render(report, _CHART), **picture}
