"""Runs each test twice: timed, and then under the profiler, which would distort the time."""

from collections.abc import Sequence
from dataclasses import replace

from specmonkey.catalogue import Prefs
from specmonkey.records import Sample
from specmonkey.runners.protocol import Stop, Worker, WorkloadFailure


class ProfiledWorker:
    """What goes wrong under the profiler costs a test its profile, and never its time."""

    def __init__(self, timed: Worker, profiled: Worker) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._timed = timed
        self._profiled = profiled
        self._is_timing = True

    def begin(self, tests: Sequence[str]) -> None:
        self._timed.begin(tests)
        self._profiled.begin(tests)
        self.state = self._timed.state
        self.samples = {}
        self._is_timing = True

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        if self._is_timing:
            stop = self._timed.advance(slice_seconds, limit_seconds)
            if stop is not Stop.FINISHED:
                return stop
            self._is_timing = False
            self.samples = dict(self._timed.samples)
            # Such a test counts in no figure.
            return stop if any(each.doubt for each in self.samples.values()) else Stop.CHECKPOINT
        try:
            stop = self._profiled.advance(slice_seconds, limit_seconds)
        except WorkloadFailure as failure:
            return self._give_up(str(failure))
        if stop is Stop.SLICE_ENDED:
            return self._give_up("ran past --timeout")
        if stop is Stop.FINISHED:
            for test in self.samples.keys() & self._profiled.samples.keys():
                profile = self._profiled.samples[test].profile
                self.samples[test] = replace(self.samples[test], profile=profile)
        return stop

    def _give_up(self, reason: str) -> Stop:
        self.samples = {
            test: replace(sample, unprofiled=reason) for test, sample in self.samples.items()
        }
        return Stop.FINISHED
