"""A small file or folder of each format, as the first release stored it.

Never edit these, or record them again: users have files like them.
"""

from pathlib import Path

_FOLDER = Path(__file__).with_name("format-1")

# Two jobs, and a test that failed.
RUN = _FOLDER / "run"
# A result less most of its uses, rounds and tests.
MICRO = _FOLDER / "micro"
MATRIX = _FOLDER / "matrix.json"
