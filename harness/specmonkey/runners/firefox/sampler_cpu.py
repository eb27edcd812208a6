"""Gives the profiler's thread a CPU of its own, so that it samples at an even rate.

Where it shares one, it misses milliseconds at a time, or takes its samples in bursts. On two
cores that about doubles the variance.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

_SAMPLER = "SamplerThread\n"


def is_available() -> bool:
    """On one CPU it misses the same parts of each step, and the shares come out wrong."""
    return len(os.sched_getaffinity(0)) > 1


@contextlib.contextmanager
def reserved(page: int, others: Sequence[int]) -> Iterator[None]:
    """For the page's process and Firefox's others. Freeze them at both ends, or a thread is missed.

    It is undone afterwards, as a new process sizes its pools of threads by the CPUs it may use.
    """
    allowed, policy = os.sched_getaffinity(0), os.sched_getscheduler(0)
    own = {max(allowed)}
    rest = allowed - own
    for thread, name in _threads([page, *others]):
        if name == _SAMPLER:
            _place(thread, own, policy)
        else:
            # A batch thread does not displace the one that woke it, which would be sampled there.
            _place(thread, rest, policy if thread == page else os.SCHED_BATCH)
    try:
        yield
    finally:
        for thread, _ in _threads([page, *others]):
            _place(thread, allowed, policy)


def _threads(processes: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Their ids and names. A crash is for the caller to find."""
    for process in processes:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            for task in Path(f"/proc/{process}/task").iterdir():
                with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                    yield int(task.name), (task / "comm").read_text(errors="replace")


def _place(thread: int, cpus: set[int], policy: int) -> None:
    """If the host refuses, the samples are only noisier, and their interval shows it."""
    with contextlib.suppress(OSError):
        os.sched_setaffinity(thread, cpus)
        os.sched_setscheduler(thread, policy, os.sched_param(0))
