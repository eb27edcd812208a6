"""Makes users' text safe to print."""

import os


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
