"""Counts what the probe's profiler saw while a test was at work."""

import bisect
import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from pydantic import BaseModel

from specmonkey.records import Profile, Tier
from specmonkey.runners.protocol import WorkloadFailure

# A report shows far fewer, so none of those is cut off where it matters.
FUNCTIONS_KEPT = 30
# Of the profiler's buffer in one page's process. They are taken only as they are needed.
MOST_BYTES = 2**30
# A suite's test may work for 50 ms, and needs every sample.
_SHORTEST_INTERVAL_MICROSECONDS = 20
# More add little, since processes differ by more than these leave uncertain.
_ENOUGH_SAMPLES = 50_000
_MOST_LOST_SHARE = 0.005


def interval_microseconds(work_ms: float) -> int:
    """Between the samples of a suite's test, so that those of a long one fit in memory."""
    return max(_SHORTEST_INTERVAL_MICROSECONDS, round(1000 * work_ms / _ENOUGH_SAMPLES))


class Place(BaseModel, frozen=True):
    # None outside JIT code and the compilers.
    tier: Tier | None = None
    function: str | None = None
    # Its stack was too deep for the profiler to keep.
    is_lost: bool = False


class Recording(BaseModel):
    """The main thread's samples in one page. Times are in milliseconds, by the page's clock."""

    start: float
    times: list[tuple[Place, list[float]]]

    def within(self, edges: Sequence[float]) -> Counter[Place]:
        """`edges` are the start and the end of one span after another."""
        edges = sorted(edges)
        places: Counter[Place] = Counter()
        for place, times in self.times:
            places[place] += sum(bisect.bisect(edges, time) % 2 for time in times)
        lost = places.pop(Place(is_lost=True), 0)
        if lost > _MOST_LOST_SHARE * places.total():
            raise WorkloadFailure("works in calls that are nested too deeply to be sampled")
        return +places  # Without those that have no sample.


def count(places: Counter[Place], time: float | None = None) -> Profile:
    tiers: Counter[Tier] = Counter()
    functions: Counter[str] = Counter()
    outside = 0
    for place, samples in places.items():
        if place.tier is None:
            outside += samples
        else:
            tiers[place.tier] += samples
        if place.function:
            functions[function_name(place.function)] += samples
    return Profile(outside, dict(tiers), dict(functions.most_common(FUNCTIONS_KEPT)), time)


def function_name(label: str) -> str:
    """The same in every arm: without the port, the secret prefix and the number of the source."""
    name = re.sub(r"\[\d+\]$", "", label)
    name = re.sub(r"(blob:)?http://127\.0\.0\.1:\d+/([^\s?#]*/)?", "", name)
    name = re.sub(r"specmonkey-[0-9a-f]{16}[-.]\d+", "harness", name)
    return unquote(name.replace("harness.driver.js", "driver.js"))
