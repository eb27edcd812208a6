"""Makes users' text safe to print."""

import os


def one_line(text: str) -> str:
    """`text` without line breaks, terminal escapes or anything else that cannot be printed."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def readable(name: str) -> str:
    """An argument or a file's name, with bytes that are not UTF-8 spelled out, as in caf\\xe9."""
    return os.fsencode(name).decode(errors="backslashreplace")
