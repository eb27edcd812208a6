"""Finds work that ends when the clock says so, by giving it less of the CPU.

A set task takes the same CPU time however often it is paused. Work that runs for a set time takes
less. This needs no knowledge of how it reads the clock, and reading the clock is no fault.
"""

import time
from collections.abc import Mapping
from typing import NamedTuple

from specmonkey.plan.model import BASELINE
from specmonkey.records import SHORTEST_MS, Job, Sample
from specmonkey.runners.protocol import Stop, Worker, WorkloadFailure

DOUBT = (
    "runs for a set time, not on a set task, so a slower engine only gets less done. "
    "Give it a fixed amount of work"
)

_RUN_SECONDS, _PAUSE_SECONDS = 0.004, 0.046
# Pauses end after this, or after as long as the work takes, so that long work is not drawn out.
_HOLD_SECONDS = 5
# Every paused run must take less than this part of the CPU time of every free one.
SHRUNK = 0.7
# Of each kind, so that noise, or work that varies from run to run, is not taken for it.
_RUNS = 3
# Work that is too short to count is run again only if it may be a part of this much.
_SHORTEST_SHARED_MS = 100
# So many pairs of runs may be left out, within the time of one hold, for having told nothing.
_RETRIES = 3


class _Run(NamedTuple):
    cpu_ms: float
    wall_ms: float

    @property
    def share(self) -> float:
        return self.cpu_ms / self.wall_ms


def runs_for_a_set_time(
    job: Job, test: str, samples: Mapping[str, Sample], worker: Worker, timeout: float
) -> bool:
    """`samples` are of one block, and `worker` is the baseline. Most work is run once more."""
    sample = samples[BASELINE]
    cpu_ms = sample.time if sample.cpu is None else sample.cpu
    # In taking turns, the baseline has been paused already, and a set time was shared among all.
    took_turns = job.schedule == "interleaved"
    shared_ms = sum(each.time for each in samples.values()) if took_turns else 0
    if cpu_ms < SHORTEST_MS[job.venue] and shared_ms < _SHORTEST_SHARED_MS:
        return False
    free: list[_Run] = []
    held: list[_Run] = []
    if took_turns:
        held.append(_Run(cpu_ms, shared_ms))
    else:
        free.append(_Run(cpu_ms, sample.time))
    hold_seconds = max(_HOLD_SECONDS, sample.time / 1000)
    retries, last_retry = _RETRIES, time.monotonic() + _HOLD_SECONDS
    try:
        while len(free) < _RUNS or len(held) < _RUNS:
            if len(free) <= len(held):
                free.append(_run(worker, test, timeout, 0))
            else:
                held.append(_run(worker, test, timeout, hold_seconds))
            if not (free and held) or max(held).cpu_ms < SHRUNK * min(free).cpu_ms:
                continue
            # On a busy host a free run may get hardly more of the CPU than a paused one.
            had_less = max(held).share < SHRUNK * min(free).share
            if had_less or not retries or time.monotonic() > last_retry:
                return False
            retries -= 1
            held.remove(max(held))
            free.remove(min(free))
    except WorkloadFailure:
        # It may have a deadline of its own, which only these pauses made it miss.
        return False
    return True


def _run(worker: Worker, test: str, timeout: float, hold_seconds: float) -> _Run:
    worker.begin([test])
    start = time.monotonic()
    release = start + hold_seconds
    stop = Stop.SLICE_ENDED
    while stop is not Stop.FINISHED and time.monotonic() < release:
        stop = worker.advance(_RUN_SECONDS, timeout)
        time.sleep(_PAUSE_SECONDS)
    # Given a slice, a worker's time is CPU time.
    if stop is not Stop.FINISHED and worker.advance(timeout, timeout) is not Stop.FINISHED:
        raise WorkloadFailure("hung")
    return _Run(worker.samples[test].time, (time.monotonic() - start) * 1000)
