"""The user's terminal: where tables and names are printed, and what Ctrl-C does."""

import io
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from rich.console import Console

if TYPE_CHECKING:
    from specmonkey.report.document import Report

# Wider than any table, so that a pipe or a file squeezes no column.
_UNFOLDED = 10_000
_RETRY_SECONDS = 0.01


def console(*, stderr: bool = False) -> Console:
    is_sized = (sys.stderr if stderr else sys.stdout).isatty() or "COLUMNS" in os.environ
    return Console(stderr=stderr, width=None if is_sized else _UNFOLDED)


def show_report(report: "Report", page: Path, json: str | None) -> None:
    """With `json`, standard output is the JSON's, and only the summary is printed."""
    from specmonkey.report.formats.terminal import print_summary, print_tables

    shown = console(stderr=json is not None)
    if json is None:
        print_tables(report, shown)
    else:
        typer.echo(json)
    print_summary(report, page, shown)


def print_any_name() -> None:
    """A path that is not UTF-8 goes out as it came in. What another locale lacks is spelled out."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        is_utf8 = sys.stdout.encoding == "utf-8"
        sys.stdout.reconfigure(errors="surrogateescape" if is_utf8 else "backslashreplace")


def catch_interrupts() -> None:
    """Turns Ctrl-C and a polite kill into a KeyboardInterrupt that is never lost."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _interrupt_again


def _interrupt_again(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception in a finaliser, or in the hooks that run at each fork."""
    if dropped.exc_type is KeyboardInterrupt:
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
    else:
        sys.__unraisablehook__(dropped)
