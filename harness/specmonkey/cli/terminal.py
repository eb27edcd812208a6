"""Where tables are printed."""

import io
import os
import sys

from rich.console import Console

# Wider than any table, so that in a pipe or a file each row is one line.
_UNFOLDED = 10_000


def console(*, stderr: bool = False) -> Console:
    is_sized = (sys.stderr if stderr else sys.stdout).isatty() or "COLUMNS" in os.environ
    return Console(stderr=stderr, width=None if is_sized else _UNFOLDED)


def print_any_name() -> None:
    """A name that the locale cannot encode, or that is no text at all, is spelled out."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
