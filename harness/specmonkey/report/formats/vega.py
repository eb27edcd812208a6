"""Runs the chart library. As a program, it turns the chart on its input into SVG.

The library holds a JavaScript engine, which reserves gigabytes of address space and aborts its
process if it cannot. So where that space is limited, the library gets a process of its own.
"""

import resource
import signal
import subprocess
import sys
from pathlib import Path

_LIMITS = {resource.RLIMIT_AS: "ulimit -v", resource.RLIMIT_DATA: "ulimit -d"}
_OVERCOMMIT = Path("/proc/sys/vm/overcommit_memory")
_PATIENCE_SECONDS = 60


class CannotDraw(Exception):
    """Its text gives the cause and the remedy."""


def to_svg(chart: str) -> str:
    """`chart` is Vega-Lite, as JSON."""
    limit = _memory_limit()
    if limit is None:
        return _convert(chart)
    try:
        return subprocess.run(
            [sys.executable, "-P", __file__],
            input=chart.encode(),
            capture_output=True,
            check=True,
            timeout=_PATIENCE_SECONDS,
        ).stdout.decode()
    except (subprocess.SubprocessError, OSError) as error:
        raise CannotDraw(
            f"the chart library {_how_it_ended(error)} under {limit}. It reserves far more address "
            "space than it uses, so draw the report again without that limit"
        ) from error


def _memory_limit() -> str | None:
    for kind, option in _LIMITS.items():
        allowed, _ = resource.getrlimit(kind)
        if allowed != resource.RLIM_INFINITY:
            return f"a memory limit of {allowed / 2**20:,.0f} MiB ({option})"
    if _OVERCOMMIT.exists() and _OVERCOMMIT.read_text().strip() == "2":
        return "the kernel's limit on memory (vm.overcommit_memory=2)"
    return None


def _how_it_ended(error: Exception) -> str:
    if isinstance(error, subprocess.CalledProcessError) and error.returncode < 0:
        return f"crashed ({signal.strsignal(-error.returncode)})"
    return "hung" if isinstance(error, subprocess.TimeoutExpired) else "could not run"


def _convert(chart: str) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(chart, allowed_base_urls=[])


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout.buffer.write(_convert(sys.stdin.buffer.read().decode()).encode())
