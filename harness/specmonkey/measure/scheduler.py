"""Gives the arms of one block their turns, and turns what they report into records."""

import contextlib
import random
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace

from specmonkey.catalogue import Prefs
from specmonkey.plan.blocks import placement_seed, turn_order
from specmonkey.plan.model import BASELINE
from specmonkey.records import Failure, Job, Measurement, Sample
from specmonkey.runners import fixed_duration
from specmonkey.runners.protocol import Runner, Stop, Worker, WorkloadFailure

# Short enough that all arms meet the same noise, long enough that refilling caches costs little.
SLICE_SECONDS = 0.004

Lines = Generator[Measurement | Failure, None, None]


class _ArmFailure(Exception):
    def __init__(self, arm: str, reason: str) -> None:
        self.arm = arm
        self.reason = reason


@dataclass
class Block:
    job: Job
    runner: Runner
    round: int
    index: int
    # How long one arm may run one test before it counts as hung.
    timeout: float
    on_state: Callable[[str, Prefs], None]
    # Called between turns, while no arm is being timed.
    on_turn: Callable[[], None] = lambda: None

    def run(self, tests: Sequence[str]) -> Lines:
        self._order = turn_order(self.job.plan, self.round, self.index)
        self._last_line = time.monotonic()
        self.on_turn()
        if self.job.schedule == "interleaved":
            return self._interleaved(tests)
        return self._one_after_another(tests)

    def _interleaved(self, tests: Sequence[str]) -> Lines:
        with contextlib.ExitStack() as alive:
            workers = {arm: alive.enter_context(self._launch(arm)) for arm in self._order}
            for test in tests:
                try:
                    self._take_turns(workers, [test], SLICE_SECONDS)
                except _ArmFailure as failure:
                    yield self._failure(test, failure)
                else:
                    yield self._measurement(test, {a: w.samples[test] for a, w in workers.items()})

    def _one_after_another(self, tests: Sequence[str]) -> Lines:
        samples: dict[str, dict[str, Sample]] = {}
        sound = list(tests)
        together = self.job.schedule == "official"
        for arm in self._order:
            mine = samples[arm] = {}
            with self._launch(arm) as worker:
                while waiting := [test for test in sound if test not in mine]:
                    batch = waiting if together else waiting[:1]
                    try:
                        self._take_turns({arm: worker}, batch, None)
                        mine.update(worker.samples)
                    except _ArmFailure as failure:
                        suspects = [t for t in batch if t not in worker.samples] or batch[-1:]
                        mine.update({t: s for t, s in worker.samples.items() if t not in suspects})
                        line = self._blame(worker, suspects, failure)
                        sound.remove(line.test)
                        yield line
        # A suite may report more than it was asked for, as Octane does with its latencies.
        for test in samples[self._order[0]]:
            if all(test in mine for mine in samples.values()):
                yield self._measurement(test, {arm: mine[test] for arm, mine in samples.items()})

    def _blame(self, worker: Worker, suspects: Sequence[str], failure: _ArmFailure) -> Failure:
        """A suite may report only at its end, so the test that failed is found by trying each."""
        for test in suspects if len(suspects) > 1 else ():
            try:
                self._take_turns({failure.arm: worker}, [test], None)
            except _ArmFailure as alone:
                return self._failure(test, alone)
        return self._failure(suspects[0], failure)

    def _launch(self, arm: str) -> contextlib.AbstractContextManager[Worker]:
        seed = placement_seed(self.job.plan, self.round, self.index, arm)
        return self.runner.launch(self.job.plan.arm(arm), seed)

    def _take_turns(
        self, workers: Mapping[str, Worker], tests: Sequence[str], slice_seconds: float | None
    ) -> None:
        """Runs `tests` to their end in every worker. None leaves a checkpoint before all stop."""
        shuffler = random.Random(f"{self.job.plan.seed} {self.round} {self.index} {tests}")
        limit = self.timeout * len(tests)
        time_left = dict.fromkeys(workers, limit)
        unfinished = list(workers)
        try:
            for arm in workers:
                workers[arm].begin(tests)
                self.on_turn()
            while unfinished:
                # A new order at each step, so that no arm always runs after the same one.
                queue = shuffler.sample(unfinished, len(unfinished))
                while queue:
                    arm = queue.pop(0)
                    self.on_turn()
                    started = time.monotonic()
                    stop = workers[arm].advance(slice_seconds, time_left[arm])
                    time_left[arm] -= time.monotonic() - started
                    if stop is Stop.FINISHED:
                        if any(test not in workers[arm].samples for test in tests):
                            raise WorkloadFailure("ended without a result")
                        unfinished.remove(arm)
                    elif time_left[arm] <= 0:
                        raise WorkloadFailure(f"hung: no result in {limit:g} s (see --timeout)")
                    elif stop is Stop.SLICE_ENDED:
                        queue.append(arm)
        except WorkloadFailure as failure:
            raise _ArmFailure(arm, str(failure)) from failure
        for arm, worker in workers.items():
            self.on_state(arm, worker.state)

    def _lap(self) -> float:
        before, self._last_line = self._last_line, time.monotonic()
        return round(self._last_line - before, 3)

    def _runs_for_a_set_time(self, test: str, samples: Mapping[str, Sample]) -> bool:
        # A suite reports the time of a set task, and a page's worker makes this check itself.
        if self.job.is_suite or self.job.venue == "firefox":
            return False
        with self._launch(BASELINE) as worker:
            return fixed_duration.runs_for_a_set_time(self.job, test, samples, worker, self.timeout)

    def _measurement(self, test: str, samples: dict[str, Sample]) -> Measurement:
        if self.round == self.index == 0 and self._runs_for_a_set_time(test, samples):
            samples[BASELINE] = replace(samples[BASELINE], doubt=fixed_duration.DOUBT)
        return Measurement(
            job=self.job.name,
            round=self.round,
            block=self.index,
            test=test,
            samples=samples,
            seconds=self._lap(),
        )

    def _failure(self, test: str, failure: _ArmFailure) -> Failure:
        return Failure(
            job=self.job.name,
            round=self.round,
            test=test,
            arm=failure.arm,
            reason=failure.reason,
            seconds=self._lap(),
        )
