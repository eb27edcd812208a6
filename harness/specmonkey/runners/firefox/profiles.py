"""Counts what the probe's profiler saw while a test was at work."""

import bisect
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from pydantic import BaseModel

from specmonkey.records import Profile, Tier

# A report shows far fewer, so none of those is cut off where it matters.
FUNCTIONS_KEPT = 30


class Place(BaseModel, frozen=True):
    # None outside JIT code and the compilers.
    tier: Tier | None = None
    function: str | None = None


class Recording(BaseModel):
    """The main thread's samples in one page. Times are in milliseconds, by the page's clock."""

    start: float
    samples: list[tuple[float, Place]]

    def within(self, edges: Sequence[float]) -> list[Place]:
        """`edges` are the start and the end of one span after another."""
        edges = sorted(edges)
        return [place for time, place in self.samples if bisect.bisect(edges, time) % 2]


def count(places: Iterable[Place], time: float | None = None) -> Profile:
    tiers: Counter[Tier] = Counter()
    functions: Counter[str] = Counter()
    outside = 0
    for place, samples in Counter(places).items():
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
