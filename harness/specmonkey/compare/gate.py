"""`--fail-above`: a cost passes only if its whole interval is known to lie within the limit."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from specmonkey import catalogue, names
from specmonkey.analysis import wording
from specmonkey.compare.comparison import BOOT, TOTAL, Comparison, Cost, RunCosts, WorkloadCosts
from specmonkey.errors import UserError


class Check(BaseModel, frozen=True):
    subject: str
    verdict: Literal["within", "above", "undecided", "missing"]
    detail: str


class Gate(BaseModel, frozen=True):
    limit: float
    passed: bool
    checks: list[Check]


def parse_limit(text: str) -> float:
    number = text.strip().removeprefix("+").removesuffix("%").strip()
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+", number):
        raise UserError(
            f"--fail-above {text} is not a percentage from 0 up.",
            "Give the extra time that you allow, such as 5 or 2.5%.",
        )
    return float(number)


def judge(comparison: Comparison, limit: float, only: Sequence[str] = ()) -> Gate:
    """Holds the costs named in `only` to `limit`; by default, totals, arms and boot overheads."""
    outcomes = [outcome for workload in comparison.workloads for outcome in workload.outcomes]
    # A real name that no run has a figure for is missing, and is no slip of the pen.
    known = dict.fromkeys(
        [TOTAL, BOOT, *catalogue.PRESETS, *catalogue.MITIGATIONS]
        + [name for outcome in outcomes for name in outcome.planned]
        + [cost.name for outcome in outcomes for cost in outcome.costs]
    )
    chosen = {names.resolve(name, known, "cost for --gate") for name in only}
    checks = [_missing(name, "it holds no run") for name in comparison.left_out]
    checks += _boot_checks(comparison, limit) if not chosen or BOOT in chosen else []
    for workload in comparison.workloads:
        checks += _workload_checks(comparison, workload, limit, chosen)
    checks += _unchecked(comparison, chosen)
    checks = checks or [_missing("the comparison", "it has no cost")]
    return Gate(limit=limit, passed=all(c.verdict == "within" for c in checks), checks=checks)


def _boot_checks(comparison: Comparison, limit: float) -> Iterator[Check]:
    for table in comparison.boot_tables:
        for row in table.configurations:
            if row.overhead:
                boot = row.command_line or "default"
                yield _check(f"{table.workload} on {table.cpu}, boot {boot}", row.overhead, limit)


def _workload_checks(
    comparison: Comparison, workload: WorkloadCosts, limit: float, chosen: set[str]
) -> Iterator[Check]:
    costs = [cost for outcome in workload.outcomes for cost in outcome.costs]
    # What one run of a workload has, all must have.
    wanted = {c.name for c in costs if (c.name in chosen if chosen else c.kind != "share")}
    on_ladder = {
        run
        for table in comparison.boot_tables
        if table.workload == workload.title
        for row in table.configurations
        for run in row.runs
    }
    for outcome in workload.outcomes:
        place = f"{outcome.run}, {workload.title}"
        yield from (_missing(place, gap) for gap in outcome.gaps)
        if BOOT in chosen and outcome.run not in on_ladder:
            yield _missing(place, "it is in no table of boots")
        if outcome.no_costs and chosen != {BOOT}:
            yield _missing(place, outcome.no_costs)
            continue
        yield from _cost_checks(place, outcome, wanted, limit, every_share=not chosen)
        if not (wanted or chosen or outcome.run in on_ladder):
            yield _missing(place, "it measured no cost")


def _unchecked(comparison: Comparison, chosen: set[str]) -> Iterator[Check]:
    """A name that no run has, or a run that has none of the names, must not pass unseen."""
    found: dict[str, set[str]] = {run: set() for run in comparison.runs}
    for workload in comparison.workloads:
        for outcome in workload.outcomes:
            found[outcome.run] |= {cost.name for cost in outcome.costs}
    for name in sorted(chosen.difference({BOOT}, *found.values())):
        yield _missing(name, "no run measured it")
    if chosen and BOOT not in chosen:
        lacking = [run for run, own in found.items() if not own & chosen]
        yield from (_missing(run, "it has none of the costs of --gate") for run in lacking)


def _cost_checks(
    place: str, outcome: RunCosts, wanted: set[str], limit: float, *, every_share: bool
) -> Iterator[Check]:
    for cost in outcome.costs:
        # A total that lacks a mitigation would pass too easily.
        hole = cost.kind == "share" and cost.missing and (every_share or TOTAL in wanted)
        if cost.name in wanted or hole:
            yield _check(f"{place}, {cost.name}", cost, limit)
    for name in sorted(wanted - {cost.name for cost in outcome.costs}):
        yield _missing(f"{place}, {name}", "this run did not measure it")


def _check(subject: str, cost: Cost, limit: float) -> Check:
    if cost.extra_time is None:
        return _missing(subject, cost.missing or "it has no figure")
    detail = wording.estimate(cost.extra_time)
    if cost.extra_time.high <= limit:
        return Check(subject=subject, verdict="within", detail=detail)
    above = cost.extra_time.low > limit
    return Check(subject=subject, verdict="above" if above else "undecided", detail=detail)


def _missing(subject: str, reason: str) -> Check:
    return Check(subject=subject, verdict="missing", detail=reason)
