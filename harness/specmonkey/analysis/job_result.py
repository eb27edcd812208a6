"""One job beside its estimates, with the costs sorted into the lists that reports show."""

from collections.abc import Callable
from dataclasses import dataclass

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import JobEstimates
from specmonkey.records import Interval, Job

# Stands in `Job.unmeasurable` for the split by tier.
_TIERS = "tiers"


@dataclass(frozen=True)
class LineItem:
    name: str
    title: str
    # An estimate, or why this host has none.
    outcome: Interval | str
    is_total: bool = False


@dataclass(frozen=True)
class JobResult:
    job: Job
    estimates: JobEstimates

    @property
    def title(self) -> str:
        return wording.job_title(self.job)

    @property
    def adds_up(self) -> bool:
        return self.job.plan.design in ("factorial", "ladder")

    @property
    def shares(self) -> dict[str, Interval]:
        """By mitigation where its tiers add up to its cost, and otherwise by factor."""
        shares = self.estimates.shares
        if not self.adds_up:
            return shares
        known = {**shares, **self.estimates.tier_sums}
        return {name: known[name] for name in map(wording.without_tier, shares)}

    @property
    def mitigations(self) -> list[LineItem]:
        if self.job.plan.pairs:
            return []
        missing = {n: why for n, why in self.job.unmeasurable.items() if n in catalogue.MITIGATIONS}
        return _items({**self.shares, **missing}, catalogue.title)

    @property
    def tiers(self) -> list[LineItem]:
        """The factors behind `mitigations`, where those are sums."""
        if _TIERS in self.job.unmeasurable:
            return [LineItem(_TIERS, "Split by tier", self.job.unmeasurable[_TIERS])]
        shares = self.estimates.shares
        return _items({n: s for n, s in shares.items() if n not in self.shares}, catalogue.title)

    @property
    def total(self) -> list[LineItem]:
        """Empty where there is no total, or it would repeat the only share."""
        if self.estimates.total is None or len(self.shares) < 2:
            return []
        return [LineItem("total", "All together", self.estimates.total, is_total=True)]

    @property
    def arms(self) -> list[LineItem]:
        no_arms = (*catalogue.MITIGATIONS, _TIERS)
        missing = {n: why for n, why in self.job.unmeasurable.items() if n not in no_arms}
        return _items({**self.estimates.arms, **missing}, wording.arm_title)

    def column_title(self, name: str) -> str:
        return wording.arm_title(name) if name in self.estimates.arms else catalogue.title(name)


def _items(outcomes: dict[str, Interval | str], title: Callable[[str], str]) -> list[LineItem]:
    return [LineItem(name, title(name), outcome) for name, outcome in outcomes.items()]
