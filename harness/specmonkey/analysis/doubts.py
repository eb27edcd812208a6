"""Finds the tests that ran, but whose times can show no cost. They stay out of every mean."""

from collections.abc import Sequence

import numpy as np

from specmonkey.analysis.regression import Array
from specmonkey.plan.model import BASELINE, CONTROL
from specmonkey.records import SHORTEST_MS, Job, Measurement, Sample, Venue

# No mitigation, and no noise, makes one time this many times another.
MAX_RATIO = 1e6
# As milliseconds: from a picosecond to thirty years.
_POSSIBLE = (1e-9, 1e12)

# A clock's step, as a part of the time. Noise that spans a step averages it out; without such
# noise every sample is rounded the same way, and the interval does not show it.
_COARSE, _COARSE_WITHOUT_NOISE = 0.05, 0.01
# System clocks and Date.now() have this step, and short work is found by its length.
_FINE_TICK_MS = 1
# A command that uses the CPU for less of its time mostly waits.
_LEAST_BUSY = 0.1


def doubt_about(job: Job, lines: Sequence[Measurement]) -> str | None:
    """Why one test's lines can show no cost, as a clause that follows its name."""
    samples = [sample for line in lines for sample in line.samples.values()]
    if stated := next((sample.doubt for sample in samples if sample.doubt), None):
        return stated
    times = np.array([sample.time for sample in samples])
    scores = np.array([sample.score for sample in samples if sample.score])
    if impossible := _impossible(times, "time", " ms") or _impossible(scores, "score", ""):
        return impossible
    plain = np.array([arm in (BASELINE, CONTROL) for line in lines for arm in line.samples])
    baseline = times[plain] if plain.any() else times
    # A run for its time alone is compared between boots, which change starting and waiting too.
    if job.plan.compares and not job.is_suite:
        diluted = _too_short(job.venue, float(np.median(baseline))) or _waiting(samples)
        if diluted:
            return diluted
    return _too_coarse(samples, times, baseline)


def _impossible(values: Array, noun: str, unit: str) -> str | None:
    if not values.size:
        return None
    low, high = values.min(), values.max()
    if _POSSIBLE[0] <= low and high <= min(_POSSIBLE[1], float(low) * MAX_RATIO):
        return None
    span = " to ".join(dict.fromkeys(f"{end:.3g}" for end in (low, high)))
    return f"has {noun}s of {span}{unit}, which cannot be right. Check what it reports"


def _too_short(venue: Venue, typical: float) -> str | None:
    if typical >= SHORTEST_MS[venue]:
        return None
    undo = "; if an earlier run left it nothing to do, use --prepare" if venue == "command" else ""
    return (
        f"takes {typical:.2g} ms, too short to tell a cost from starting and ending it. "
        f"Give it at least {SHORTEST_MS[venue]:g} ms of work, or better a few hundred{undo}"
    )


def _too_coarse(samples: Sequence[Sample], times: Array, baseline: Array) -> str | None:
    if times.size > 2 and times.min() == times.max():
        return (
            f"took exactly {times[0]:.4g} ms every time, so its clock is too coarse to tell a "
            "cost. Give it more work, or a finer clock"
        )
    stated = max(sample.tick or 0 for sample in samples)
    tick = max(stated if stated > _FINE_TICK_MS else 0, _common_step(times))
    typical = np.median(baseline)
    allowed = _COARSE if baseline.std() >= tick / 2 else _COARSE_WITHOUT_NOISE
    if tick <= allowed * typical:
        return None
    return (
        f"takes {typical:.3g} ms on a clock that ticks at {tick:.3g} ms, too coarse to tell a "
        f"cost. Give it {tick / _COARSE_WITHOUT_NOISE:.4g} ms of work, or a finer clock"
    )


def _common_step(times: Array) -> float:
    """The coarse step that all times are multiples of, or 0. A fine clock seldom repeats a time."""
    # Single precision hides the rounding of a clock's subtraction.
    distinct = np.unique(times.astype(np.float32))
    if distinct.size > 0.75 * times.size:
        return 0
    for ticks in range(1, round(1 / _COARSE_WITHOUT_NOISE) + 1):
        multiples = distinct / distinct[0] * ticks
        whole = multiples.round()
        if np.abs(multiples - whole).max() < 0.01 and np.diff(whole).all():
            return float(distinct[0] / ticks)
    return 0


def _waiting(samples: Sequence[Sample]) -> str | None:
    shares = [sample.cpu / sample.time for sample in samples if sample.cpu is not None]
    if not shares or (busy := np.median(shares)) >= _LEAST_BUSY:
        return None
    return (
        f"mostly waits, and uses the CPU for {busy:.1%} of its time, so a cost would not show. "
        "Measure the program that does the work, without the waiting"
    )
