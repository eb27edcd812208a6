"""One job beside its estimates, with the costs sorted into the lists that reports show."""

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
class Breakdown:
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
        return {name: known[name] for name in map(wording.mitigation_of, shares)}

    @property
    def mitigations(self) -> list[LineItem]:
        if self.job.plan.pairs:
            return []
        missing = {n: why for n, why in self.job.unmeasurable.items() if n in catalogue.MITIGATIONS}
        outcomes: dict[str, Interval | str] = {**self.shares, **missing}
        return [
            LineItem(name, catalogue.title(name), outcome) for name, outcome in outcomes.items()
        ]

    @property
    def tiers(self) -> list[LineItem]:
        """The factors behind `mitigations`, where those are sums."""
        if _TIERS in self.job.unmeasurable:
            return [LineItem(_TIERS, "Split by tier", self.job.unmeasurable[_TIERS])]
        return [
            LineItem(factor, catalogue.title(factor), share)
            for factor, share in self.estimates.shares.items()
            if factor not in self.shares
        ]

    @property
    def total(self) -> list[LineItem]:
        """Empty where there is no total, or it would repeat the only share."""
        if self.estimates.total is None or len(self.shares) < 2:
            return []
        return [LineItem("total", "All together", self.estimates.total, is_total=True)]

    @property
    def arms(self) -> list[LineItem]:
        missing = {n: why for n, why in self.job.unmeasurable.items() if self._is_arm(n)}
        outcomes: dict[str, Interval | str] = {**self.estimates.arms, **missing}
        return [
            LineItem(name, wording.arm_title(name), outcome) for name, outcome in outcomes.items()
        ]

    def column_title(self, name: str) -> str:
        return wording.arm_title(name) if name in self.estimates.arms else catalogue.title(name)

    @staticmethod
    def _is_arm(name: str) -> bool:
        return name not in (*catalogue.MITIGATIONS, _TIERS)
