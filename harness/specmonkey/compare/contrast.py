"""Looks for the platform that stands out, among runs that measured the same thing."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from specmonkey.compare.entries import Entry
from specmonkey.compare.model import TOTAL, Contrast, Cost, Outcome
from specmonkey.records import Interval
from specmonkey.report.wording import mitigation_of

_ByPlatform = dict[str, list[Interval]]


def contrast(runs: Sequence[tuple[Entry, Outcome]]) -> Contrast | None:
    """On the total or arm that the most platforms measured alike; a headline wins a tie."""
    cohorts: dict[tuple[str, Hashable], _ByPlatform] = defaultdict(lambda: defaultdict(list))
    headlines = set()
    for entry, outcome in runs:
        for cost in outcome.costs:
            if cost.extra_time and cost.kind != "share":
                key = cost.title, _meaning(entry, cost)
                cohorts[key][outcome.platform].append(cost.extra_time)
                headlines |= {key} if cost == outcome.headline else set()
    widest = max(cohorts, key=lambda key: (len(cohorts[key]), key in headlines), default=None)
    if widest is None or len(cohorts[widest]) < 2:
        return None
    return _contrast(widest[0], cohorts[widest])


def _meaning(entry: Entry, cost: Cost) -> Hashable:
    plan = entry.job.plan
    if cost.kind == TOTAL:
        switched_on: Hashable = frozenset(map(mitigation_of, plan.factors)), plan.codegen
    else:
        switched_on = frozenset(plan.arm(cost.name).prefs.items())
    return switched_on, *entry.work.values(), *entry.host.always_restricted


def _contrast(title: str, by_platform: _ByPlatform) -> Contrast:
    def rest(platform: str | None) -> list[Interval]:
        return [each for other, own in by_platform.items() if other != platform for each in own]

    lows = {platform: min(each.low for each in own) for platform, own in by_platform.items()}
    highs = {platform: max(each.high for each in own) for platform, own in by_platform.items()}
    top, bottom = max(lows, key=lows.__getitem__), min(highs, key=highs.__getitem__)
    above = lows[top] - max(each.high for each in rest(top))
    below = min(each.low for each in rest(bottom)) - highs[bottom]
    if max(above, below) <= 0:
        return Contrast(cost=title, platforms=list(by_platform), others_range=_range(rest(None)))
    apart = top if above >= below else bottom
    return Contrast(
        cost=title,
        platforms=list(by_platform),
        stands_out=apart,
        direction="more" if above >= below else "less",
        its_range=_range(by_platform[apart]),
        others_range=_range(rest(apart)),
    )


def _range(intervals: Sequence[Interval]) -> tuple[float, float]:
    return min(each.value for each in intervals), max(each.value for each in intervals)
