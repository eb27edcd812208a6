"""The CPU's cycle counter for one thread, through perf_event_open(2) on x86-64."""

import contextlib
import errno
import os
import struct
import sys
from typing import NamedTuple

from specmonkey.errors import UserError
from specmonkey.host import libc

_PERF_EVENT_OPEN = 298
_FD_CLOEXEC = 1 << 3
# A pinned event is never multiplexed, so its count needs no scaling.
_PINNED, _EXCLUDE_KERNEL, _EXCLUDE_HYPERVISOR = 1 << 2, 1 << 5, 1 << 6
# The first version of `perf_event_attr`: its type, size, config and flags, and zeros.
_ATTRIBUTES = struct.Struct("=IIQ24xQ16x")


class Event(NamedTuple):
    type: int
    config: int


CYCLES = Event(type=0, config=0)


class CycleCounter:
    def __init__(self, event: Event, thread: int) -> None:
        flags = _PINNED | _EXCLUDE_KERNEL | _EXCLUDE_HYPERVISOR
        attributes = _ATTRIBUTES.pack(event.type, _ATTRIBUTES.size, event.config, flags)
        any_cpu = no_group = -1
        self._descriptor = libc.call(
            "syscall", _PERF_EVENT_OPEN, attributes, thread, any_cpu, no_group, _FD_CLOEXEC
        )

    def read(self) -> int:
        # A pinned event that has lost its counter reads as the end of a file.
        if not (count := os.read(self._descriptor, 8)):
            raise UserError(
                "Another program has taken the cycle counter.",
                "Stop the profiler that is running, and measure again.",
            )
        return int.from_bytes(count, sys.byteorder)

    def close(self) -> None:
        os.close(self._descriptor)


def why_absent(event: Event) -> str | None:
    """Why `event` cannot be counted on the CPU that this thread is on, or None if it can."""
    try:
        with contextlib.closing(CycleCounter(event, 0)) as counter:
            before = counter.read()
            sum(range(100_000))
            return None if counter.read() > before else "the counter does not move"
    except UserError:
        return "the counter is in use"
    except PermissionError:
        return "perf_event_paranoid or a seccomp profile forbids it"
    except OSError as error:
        absent = error.errno in (errno.ENOENT, errno.EOPNOTSUPP, errno.ENODEV)
        return "the kernel offers none" if absent else f"the kernel says: {error.strerror}"
