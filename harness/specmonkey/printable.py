"""Plain text for people: users' words made safe to print, plurals, and columns."""

import os
from collections.abc import Iterator, Sequence


def printable(text: str) -> str:
    """`text` with a mark for each line break, terminal escape or other unprintable character."""
    return "".join(c if c.isprintable() else "\ufffd" for c in text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def readable(name: str) -> str:
    """An argument or a file's name, with bytes that are not UTF-8 spelled out, as in caf\\xe9."""
    return os.fsencode(name).decode(errors="backslashreplace")


def is_utf8(name: str | os.PathLike[str]) -> bool:
    return readable(os.fspath(name)) == os.fspath(name)


def counted(number: int, noun: str, separator: str = "") -> str:
    return f"{number:{separator}} {noun}{'' if number == 1 else 's'}"


def aligned(rows: Sequence[Sequence[str]], *, flush_right: int = 0) -> Iterator[str]:
    """A line for each row. The first `flush_right` columns are set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{'>' if i < flush_right else '<'}{width}" for i, width in enumerate(widths)]
    return ("  ".join(map(format, row, formats)).rstrip() for row in rows)
