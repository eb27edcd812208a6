"""Calls into the C library that Python does not wrap."""

import contextlib
import ctypes
import os
import signal
import time

_PR_SET_PDEATHSIG = 1
_PR_SET_TIMERSLACK = 29
_libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Its result, or the OSError that it set. Variadic functions need their numbers full width."""
    widened = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc, function)(*widened)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def die_with_parent() -> None:
    """Unless a seccomp profile denies the call."""
    with contextlib.suppress(OSError):
        call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL)


def wake_on_time() -> None:
    """For this thread and its children, whose sleeps Linux would let run over by 50 µs."""
    with contextlib.suppress(OSError):
        call("prctl", _PR_SET_TIMERSLACK, 1000)


def cpu_seconds(pid: int) -> float:
    """A process's CPU time, or 0 once it has been reaped. /proc counts only in 10 ms ticks."""
    clock = ctypes.c_int()
    if _libc.clock_getcpuclockid(pid, ctypes.byref(clock)):
        return 0.0
    try:
        return time.clock_gettime(clock.value)
    except OSError:
        return 0.0
