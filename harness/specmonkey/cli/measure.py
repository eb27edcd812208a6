"""`specmonkey measure`."""

import contextlib
import shlex
import sys
from pathlib import Path

import typer

from specmonkey.cli.measure_options import MeasureCommand, MeasureOptions, takes_measure_options
from specmonkey.cli.options import warn_of_stray_variables
from specmonkey.cli.progress import ProgressBar
from specmonkey.cli.report import present
from specmonkey.errors import UserError
from specmonkey.measure import pacing, rounds, run_folder
from specmonkey.measure.request import MeasureRequest
from specmonkey.records import load_run

EXAMPLES = [
    "measure octane --quick",
    "measure octane --design versus --precision 0.15 --budget 1h",
    "measure jetstream --in firefox --budget 1h",
    "measure app.js --mitigations index_masking,ssbd --precision 0.5",
    "measure -- gzip -9 -c big.tar",
    "measure --prepare 'make clean' -- make -j8",
]
COMMAND_SETTINGS = {"cls": MeasureCommand}


@takes_measure_options
def measure(given: MeasureOptions) -> None:
    """Measure what each mitigation costs, and write a report."""
    folder = given.folder()
    if given.resume:
        given.check_resumable()
        if not (folder / run_folder.REQUEST).exists() and load_run(folder).manifest.finished:
            print(f"{folder} is finished, so nothing more is measured.", file=sys.stderr)
        else:
            _run(given.with_limits(run_folder.load_request(folder)), folder, resume=True)
    else:
        _run(given.new_request(), folder, resume=False)
    if not pacing.standings(present(folder, as_json=given.as_json)):
        raise typer.Exit(1)


def _run(request: MeasureRequest, folder: Path, *, resume: bool) -> None:
    warn_of_stray_variables("every arm")
    go_on = f"specmonkey measure --resume {shlex.quote(str(folder))}"
    with contextlib.closing(ProgressBar(request.limits)) as progress:
        try:
            rounds.measure(request, folder, progress, resume=resume, turn_listener=progress.turn)
        except KeyboardInterrupt:
            if progress.started:
                print(f"\nStopped. To go on: {go_on}", file=sys.stderr)
            raise
        except UserError as error:
            if not progress.has_samples:
                raise
            raise UserError(error.cause, f"{error.remedy}\nTo go on: {go_on}") from error
        except OSError as error:
            if not progress.started:
                raise
            raise UserError(
                f"The run stopped: {error}", f"Its samples are safe. Mend that, then: {go_on}"
            ) from error
    if (folder / run_folder.REQUEST).exists():
        print(f"The budget ended inside a round. To go on: {go_on} --budget TIME", file=sys.stderr)
