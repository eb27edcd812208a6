"""`specmonkey report`: analyses a run folder again, and redraws its report."""

from pathlib import Path
from typing import Annotated

import typer

from specmonkey.cli import terminal
from specmonkey.records import Run, load_run, versioned
from specmonkey.records.matrix import load_matrix

# The run folder's copy of the matrix.
_VERIFIED = "verified.json"

EXAMPLES = ["report runs/first"]


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A folder that `specmonkey measure` wrote.")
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
    kept = folder / _VERIFIED
    if verified:
        versioned.save(kept, load_matrix(verified))
    matrix = load_matrix(kept) if kept.exists() else None

    # SciPy and Altair take seconds to import, which no other command should pay.
    from specmonkey.analysis import analyse
    from specmonkey.report.run import compose
    from specmonkey.report.writer import write_report

    estimates = analyse(run)
    document = compose(run.manifest, estimates, matrix)
    page = write_report(folder, document)
    terminal.show_report(document, page, estimates.model_dump_json(indent=2) if as_json else None)
    return run
