"""Draws a run's estimates, and computes none.

`sections` words them as one `document.Report`, and `formats` draws that in each format.
"""

from specmonkey.report.files import write_files
from specmonkey.report.formats.terminal import print_summary, print_tables
from specmonkey.report.sections import compose

__all__ = ["compose", "print_summary", "print_tables", "write_files"]
