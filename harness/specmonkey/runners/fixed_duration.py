"""Finds work that ends when the clock says so, by giving it less of the CPU.

A set task takes the same CPU time however often it is paused. Work that runs for a set time takes
less. This needs no knowledge of how it reads the clock, and reading the clock is no fault.
"""

import time
from collections.abc import Mapping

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
    free, held = ([], [cpu_ms]) if took_turns else ([cpu_ms], [])
    hold_seconds = max(_HOLD_SECONDS, sample.time / 1000)
    try:
        while len(free) < _RUNS or len(held) < _RUNS:
            if len(free) <= len(held):
                free.append(_cpu_ms(worker, test, timeout, 0))
            else:
                held.append(_cpu_ms(worker, test, timeout, hold_seconds))
            if max(held) >= SHRUNK * min(free):
                return False
    except WorkloadFailure:
        # It may have a deadline of its own, which only these pauses made it miss.
        return False
    return True


def _cpu_ms(worker: Worker, test: str, timeout: float, hold_seconds: float) -> float:
    worker.begin([test])
    release = time.monotonic() + hold_seconds
    stop = Stop.SLICE_ENDED
    while stop is not Stop.FINISHED and time.monotonic() < release:
        stop = worker.advance(_RUN_SECONDS, timeout)
        time.sleep(_PAUSE_SECONDS)
    # Given a slice, a worker's time is CPU time.
    if stop is not Stop.FINISHED and worker.advance(timeout, timeout) is not Stop.FINISHED:
        raise WorkloadFailure("hung")
    return worker.samples[test].time
