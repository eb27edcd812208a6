"""Where the cache folder and the project's own data files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def cache_dir() -> Path:
    """The folder for sources, object folders and suites."""
    chosen = os.environ.get("SPECMONKEY_CACHE")
    return (
        Path(chosen).expanduser().resolve()
        if chosen
        else platformdirs.user_cache_path("specmonkey")
    )


def project_dir() -> Path:
    """The folder that holds `js/`, `jit-patches/`, `benchmarks/`, `results/` and `tools/`."""
    in_wheel = _PACKAGE / "data"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1]
