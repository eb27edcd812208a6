"""`specmonkey report`: analyses a run folder again, and redraws its report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from specmonkey.cli import terminal
from specmonkey.records import Run, load_run, versioned
from specmonkey.records.checks import load_checks
from specmonkey.records.matrix import load_matrix

# SciPy and Altair take seconds to import, which no other command should pay.
if TYPE_CHECKING:
    from specmonkey.advice.choice import Advice
    from specmonkey.analysis import Estimates
    from specmonkey.report.document import Report

# The run folder's copy of the matrix.
_VERIFIED = "verified.json"

EXAMPLES = ["report runs/first"]


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder that `measure` or `advise` wrote.")
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the estimates as JSON, in place of the table.")
    ] = False,
    verified: Annotated[
        Path | None,
        typer.Option(help="Include, from now on, this matrix from `specmonkey verify --out`."),
    ] = None,
) -> None:
    """Redraw a run's report from its raw samples."""
    present(folder.expanduser(), as_json=as_json, verified=verified and verified.expanduser())


def present(folder: Path, *, as_json: bool, verified: Path | None = None) -> Run:
    """Writes the report's files into `folder`, and prints the tables or the JSON."""
    run = load_run(folder)
    if verified:
        versioned.save(folder / _VERIFIED, load_matrix(verified))
    drawn = draw(folder, run)
    json = drawn.estimates.model_dump_json(indent=2) if as_json else None
    terminal.show_report(drawn.document, drawn.page, json)
    return run


class Drawn(NamedTuple):
    document: "Report"
    page: Path
    estimates: "Estimates"
    # For a run of `advise`.
    advice: "Advice | None"


def draw(folder: Path, run: Run) -> Drawn:
    matrix = load_matrix(folder / _VERIFIED) if (folder / _VERIFIED).exists() else None
    checks = load_checks(folder)

    from specmonkey.advice.choice import choose
    from specmonkey.analysis import analyse
    from specmonkey.report import advice as advice_report
    from specmonkey.report.run import compose
    from specmonkey.report.writer import write_report

    estimates = analyse(run)
    document, advice = compose(run.manifest, estimates, matrix), None
    if checks:
        advice = choose(run.manifest, estimates, checks)
        document = advice_report.compose(document, run.manifest, checks, advice)
    return Drawn(document, write_report(folder, document), estimates, advice)
