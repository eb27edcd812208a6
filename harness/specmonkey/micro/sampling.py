"""One round: a fresh process for each arm, and short slices of all cases in turn."""

import contextlib
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.grouping import collected
from specmonkey.micro.bench import Bench, Benches
from specmonkey.micro.cycle_counter import CycleCounter, Event
from specmonkey.records.micro import StepTime, split_case

# Short enough to fit between disturbances, and far longer than a request and its answer.
_SLICE_NANOSECONDS = 200_000
_TRIAL_TURNS = 1000
_MIN_SLICES = 10
# Interrupts and a busy sibling thread only ever add time, so a sample comes from the fastest
# slices. The very fastest would hang on one reading.
_QUANTILE = 0.02


@dataclass(frozen=True)
class Round:
    samples: dict[str, StepTime]
    states: dict[str, Prefs]


class _Timer:
    """Times the kernels of one bench."""

    def __init__(self, bench: Bench, kernels: Sequence[str], counter: CycleCounter | None) -> None:
        self._bench = bench
        self._kernels = kernels
        self._counter = counter
        # By kernel: nanoseconds and cycles.
        self._slices: dict[str, list[tuple[float, int]]] = defaultdict(list)
        # What it takes to ask for nothing.
        self._empty: list[tuple[float, int]] = []
        self._turns = {kernel: self._turns_in_a_slice(kernel) for kernel in kernels}

    def _read(self) -> tuple[float, int]:
        return self._bench.child.cpu_seconds() * 1e9, self._counter.read() if self._counter else 0

    def _time(self, kernel: str, turns: int) -> tuple[float, int]:
        before = self._read()
        self._bench.run(kernel, turns)
        after = self._read()
        return after[0] - before[0], after[1] - before[1]

    def _turns_in_a_slice(self, kernel: str) -> int:
        turns = _TRIAL_TURNS
        # The first trial of a fast kernel is mostly overhead.
        for _ in range(2):
            nanoseconds = min(self._time(kernel, turns)[0] for _ in range(3))
            if nanoseconds <= 0:
                raise _too_coarse()
            turns = max(1, round(turns * _SLICE_NANOSECONDS / nanoseconds))
        return turns

    def take_turn(self, shuffler: random.Random) -> None:
        for kernel in shuffler.sample(self._kernels, len(self._kernels)):
            # Refills the caches and predictors after the other arms' turns.
            self._bench.run(kernel, self._turns[kernel] // 8)
            self._slices[kernel].append(self._time(kernel, self._turns[kernel]))
        self._empty.append(self._time(kernel, 0))

    def sample(self, kernel: str) -> StepTime:
        full, empty = (
            np.quantile(each, _QUANTILE, 0) for each in (self._slices[kernel], self._empty)
        )
        nanoseconds, cycles = (full - empty) / (self._turns[kernel] * self._bench.steps[kernel])
        if nanoseconds <= 0 or (self._counter and cycles <= 0):
            raise _too_coarse()
        return StepTime(nanoseconds=round(nanoseconds, 5), cycles=round(cycles, 5) or None)


def _too_coarse() -> UserError:
    return UserError(
        "This kernel's CPU clock is too coarse to time a fifth of a millisecond.",
        "Measure on the host itself, or in a full virtual machine.",
    )


def run_round(
    benches: Benches,
    cases: Sequence[str],
    event: Event | None,
    shuffler: random.Random,
    deadline: float,
) -> Round:
    kernels = collected(map(split_case, cases))
    timers, states = {}, {}
    with contextlib.ExitStack() as alive:
        for arm, its_kernels in kernels.items():
            placement_seed = shuffler.randrange(1, 2**31)
            bench = alive.enter_context(benches.start(arm, its_kernels, placement_seed))
            counter = CycleCounter(event, bench.child.pid) if event else None
            if counter:
                alive.callback(counter.close)
            timers[arm], states[arm] = _Timer(bench, its_kernels, counter), bench.state
        # The number of turns depends on the clock, and later placements must not.
        order = random.Random(shuffler.random())
        slices = 0
        while slices < _MIN_SLICES or time.monotonic() < deadline:
            for timer in order.sample(list(timers.values()), len(timers)):
                timer.take_turn(order)
            slices += 1
    samples = {
        case: timers[arm].sample(kernel) for case in cases for arm, kernel in [split_case(case)]
    }
    return Round(samples, states)
