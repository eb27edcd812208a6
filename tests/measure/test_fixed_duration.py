"""The check for a set time, on a simulated host whose other work leaves a share of the CPU."""

import itertools
from types import SimpleNamespace

import pytest

from specmonkey.plan.model import BASELINE
from specmonkey.records import Sample
from specmonkey.runners import fixed_duration
from specmonkey.runners.protocol import Stop

WORK_SECONDS = 0.4
ARMS = [BASELINE, "a", "b", "c"]


class Host:
    """A clock and a worker. Each run without pauses gets the next of `shares`."""

    def __init__(self, shares, *, has_set_time):
        self.shares = itertools.chain(shares, itertools.repeat(shares[-1]))
        self.has_set_time = has_set_time
        self.now = 0.0
        self.runs = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def begin(self, tests):
        self.start, self.cpu = self.now, 0.0
        self.runs += 1

    def advance(self, slice_seconds, limit_seconds):
        share = 1 if slice_seconds < limit_seconds else next(self.shares)
        done = self.now - self.start if self.has_set_time else self.cpu / share
        left = max(0, (WORK_SECONDS if self.has_set_time else WORK_SECONDS / share) - done)
        self.now += min(left, slice_seconds)
        self.cpu += min(left, slice_seconds) * share
        self.samples = {"test": Sample(time=self.cpu * 1000)}
        return Stop.FINISHED if left <= slice_seconds else Stop.SLICE_ENDED


def is_found(host, monkeypatch):
    monkeypatch.setattr(fixed_duration, "time", host)
    job = SimpleNamespace(schedule="interleaved", venue="shell")
    each_ms = 1000 * WORK_SECONDS / (len(ARMS) if host.has_set_time else 1)
    samples = dict.fromkeys(ARMS, Sample(time=each_ms))
    return fixed_duration.runs_for_a_set_time(job, "test", samples, host, timeout=60)


@pytest.mark.parametrize("has_set_time", [True, False])
@pytest.mark.parametrize("shares", [[1], [0.5], [0.3], [0.15], [1, 0.2, 1], [0.05, 0.1, 0.5]])
def test_other_work_on_the_host_does_not_change_the_answer(shares, has_set_time, monkeypatch):
    assert is_found(Host(shares, has_set_time=has_set_time), monkeypatch) == has_set_time


def test_a_set_task_on_a_quiet_host_is_run_once_more(monkeypatch):
    host = Host([1], has_set_time=False)
    is_found(host, monkeypatch)
    assert host.runs == 1
