"""The CPU time of another process."""

import ctypes
import time

_libc = ctypes.CDLL(None)


def cpu_seconds(pid: int) -> float:
    """User and system time, or 0 once it has been reaped. /proc counts only in 10 ms ticks."""
    clock = ctypes.c_int()
    if _libc.clock_getcpuclockid(pid, ctypes.byref(clock)):
        return 0.0
    try:
        return time.clock_gettime(clock.value)
    except OSError:
        return 0.0
