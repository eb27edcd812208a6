"""The code that runs beside the user's: the globals that the shell lacks, and Node's stand-ins."""

import json
import re
import secrets
from pathlib import Path

from specmonkey.projects import esbuild

_HERE = Path(__file__).resolve().parent
_PREFIX = "specmonkey:"
# bundler/main.cjs gives this name too.
BY_BUNDLER = f"{_PREFIX}bundle"


def _evaluation_of(name: str) -> str:
    text = (_HERE / name).read_text(encoding="utf-8")
    return f"evaluate({json.dumps(text)}, {json.dumps({'fileName': _PREFIX + name})});"


# A script that defines them.
GLOBALS = "".join(
    _evaluation_of(f"globals/{name}.js")
    for name in ("performance", "console", "encoding", "timers")
)


def secret_environment() -> dict[str, str]:
    """Makes `crypto` unpredictable. Without it, it follows `Math.random`, so that runs repeat."""
    return {"SPECMONKEY_RANDOM_KEY": secrets.token_hex(32)}


def shorten(text: str) -> str:
    """Gives each such file in `text` a name that is the same on every machine."""
    folders = (re.escape(f"{folder}/") for folder in (_HERE, esbuild.libraries()))
    return re.sub("|".join(folders), _PREFIX, text)


def without_frames(stack: str) -> str:
    """Leaves the user's own frames, in a stack that was shortened."""
    return re.sub(rf"^[^@\n]*@{_PREFIX}.*\n?", "", stack, flags=re.MULTILINE)


def is_supplied(file: str) -> bool:
    return shorten(file).startswith(_PREFIX)
