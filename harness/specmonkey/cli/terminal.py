"""Where tables are printed."""

import io
import os
import sys

from rich.console import Console

# Wider than any table, so that a pipe or a file squeezes no column.
_UNFOLDED = 10_000


def console(*, stderr: bool = False) -> Console:
    is_sized = (sys.stderr if stderr else sys.stdout).isatty() or "COLUMNS" in os.environ
    return Console(stderr=stderr, width=None if is_sized else _UNFOLDED)


def print_any_name() -> None:
    """A path that is not UTF-8 goes out as it came in. What another locale lacks is spelled out."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        is_utf8 = sys.stdout.encoding == "utf-8"
        sys.stdout.reconfigure(errors="surrogateescape" if is_utf8 else "backslashreplace")
