"""All that knows Dask, TLS or SSH. The rest of `lab` sees hosts as links that make calls.

Every module here but `options` needs the packages of the optional extra `lab`.
"""

import importlib.util
import shlex
import sys

from specmonkey.errors import UserError

# As in pyproject.toml.
REQUIREMENTS = {"cryptography": "cryptography>=43", "distributed": "distributed>=2025.1"}


def require_extra() -> None:
    lacking = [line for name, line in REQUIREMENTS.items() if not importlib.util.find_spec(name)]
    if not lacking:
        return
    # Naming this very Python suits a wheel's environment and the launcher's alike.
    install = (
        [sys.executable, "-m", "pip", "install"]
        if importlib.util.find_spec("pip")
        else ["uv", "pip", "install", "--python", sys.executable]
    )
    raise UserError(
        "This command needs the optional extra `lab`: Dask distributed, and cryptography.",
        f"Run: {shlex.join([*install, *lacking])}",
    )
