"""Writes a report's files into its run folder."""

from pathlib import Path

from specmonkey.analysis.estimates import Estimates
from specmonkey.errors import UserError
from specmonkey.records import Manifest
from specmonkey.records.store import write_atomically
from specmonkey.report.formats import chart, markdown, page, spreadsheet
from specmonkey.report.sections import compose
from specmonkey.verify.matrix import Matrix

_PAGE = "report.html"
_CHART = "chart.svg"


def write_files(
    folder: Path, manifest: Manifest, estimates: Estimates, matrix: Matrix | None = None
) -> Path:
    """Returns the path of the HTML page."""
    report = compose(manifest, estimates, matrix)
    contents = {
        _PAGE: page.render(report),
        "report.md": markdown.render(report, _CHART),
        "estimates.csv": spreadsheet.render(manifest, estimates),
        _CHART: chart.svg(report.headline) + "\n",
    }
    for name, text in contents.items():
        try:
            write_atomically(folder / name, text)
        except OSError as error:
            raise UserError(
                f"Cannot write {folder / name}: {error.strerror}. The samples are unharmed.",
                "Free some space or copy the folder to a writable place, then run "
                "`specmonkey report` on it.",
            ) from error
    return folder / _PAGE
