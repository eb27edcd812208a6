"""Decides which round comes next, when to stop, and how long is left. It reads only records."""

import itertools
import math
from dataclasses import dataclass

from specmonkey import analysis
from specmonkey.measure.request import Limits
from specmonkey.records import Job, Run

# With no limit given, rounds are added while they fit, up to these.
DEFAULT_SECONDS = 19 * 60
DEFAULT_ROUNDS = 20
MAX_ROUNDS = 1000
# A first look at a page, which with its report is to take under two minutes.
QUICK_PAGE_SECONDS = 108


@dataclass(frozen=True)
class Standing:
    """How far one job has come."""

    job: Job
    # Tests that have not failed.
    tests: list[str]
    # Each as (round, block, test).
    done: set[tuple[int, int, str]]
    seconds: float
    # Of the first line. A block's first test carries its start-up.
    first_seconds: float

    @property
    def steps_per_round(self) -> int:
        return len(self.tests) * len(self.job.plan.blocks)

    @property
    def rounds(self) -> float:
        return len(self.done) / self.steps_per_round

    def first_gap(self) -> tuple[int, int, list[str]]:
        """The first round and block with tests still to run, and those tests."""
        return next(
            (number, block, tests)
            for number in itertools.count()
            for block in range(len(self.job.plan.blocks))
            if (tests := [test for test in self.tests if (number, block, test) not in self.done])
        )

    @property
    def round_seconds(self) -> float | None:
        if 1 < len(self.done) < len(self.tests):
            later = (self.seconds - self.first_seconds) / (len(self.done) - 1)
            return (self.first_seconds + later * (len(self.tests) - 1)) * len(self.job.plan.blocks)
        return self.seconds / self.rounds if self.done else None


def standings(run: Run) -> list[Standing]:
    """Of the jobs that still have a test to run."""
    found = []
    for job in run.manifest.jobs:
        failures = [line for line in run.failures if line.job == job.name]
        lines = [line for line in run.measurements if line.job == job.name]
        failed = {line.test for line in failures}
        if tests := [test for test in job.workload.tests if test not in failed]:
            done = {(line.round, line.block, line.test) for line in lines if line.test in tests}
            seconds = [line.seconds for line in lines]
            found.append(Standing(job, tests, done, sum(seconds), sum(seconds[:1])))
    return found


def _of_group(found: list[Standing], run: Run, job: Job) -> list[Standing]:
    names = {each.name for each in run.manifest.group_of(job)}
    return [standing for standing in found if standing.job.name in names]


def first_gap_of_group(run: Run, job: Job) -> tuple[int, int, list[str]]:
    """If a run stopped between two engines' lines of a test, both run that test again."""
    gaps = [standing.first_gap() for standing in _of_group(standings(run), run, job)]
    number, block, _ = min(gaps)
    wanted = {test for *place, tests in gaps if place == [number, block] for test in tests}
    return number, block, [test for test in job.workload.tests if test in wanted]


def seconds_spent(run: Run) -> float:
    return sum(m.seconds for m in run.measurements) + sum(f.seconds for f in run.failures)


def over_budget(run: Run, limits: Limits) -> bool:
    return limits.budget is not None and seconds_spent(run) >= limits.budget


def _least_rounds(job: Job, limits: Limits) -> int:
    """Only a limit that the user set can keep a job from having estimates."""
    return 1 if limits.rounds or limits.budget else analysis.minimum_rounds(job.plan)


def _is_quick_page(job: Job, limits: Limits) -> bool:
    return limits == Limits(fewest_rounds=True) and job.venue == "firefox" and not job.is_suite


def _most_rounds(standing: Standing, limits: Limits) -> int:
    job = standing.job
    if _is_quick_page(job, limits) and standing.round_seconds:
        fitting = min(int(QUICK_PAGE_SECONDS / standing.round_seconds), DEFAULT_ROUNDS)
        return max(fitting, analysis.minimum_rounds(job.plan), math.ceil(standing.rounds))
    if limits.rounds:
        return limits.rounds
    if limits.precision or limits.budget:
        return MAX_ROUNDS
    return analysis.minimum_rounds(job.plan) if limits.fewest_rounds else DEFAULT_ROUNDS


def _seconds_to_spend(run: Run, limits: Limits) -> float:
    allowed = limits.budget or (DEFAULT_SECONDS if limits == Limits() else math.inf)
    return allowed - seconds_spent(run)


def next_round(run: Run, limits: Limits) -> Standing | None:
    """The job whose round is to be run, or finished, next."""
    jobs = standings(run)
    for standing in jobs:
        if not standing.rounds.is_integer():
            return standing
    for standing in sorted(jobs, key=lambda standing: standing.seconds):
        if standing.round_seconds is None or standing.rounds < _least_rounds(standing.job, limits):
            return standing
        group = _of_group(jobs, run, standing.job)
        if (
            standing.rounds < _most_rounds(standing, limits)
            and sum(each.round_seconds or 0 for each in group) <= _seconds_to_spend(run, limits)
            and (limits.rounds or analysis.can_show_a_cost(run, standing.job))
            and not (
                limits.precision and analysis.is_precise(run, standing.job.name, limits.precision)
            )
        ):
            return standing
    return None


def seconds_left(run: Run, limits: Limits) -> float | None:
    """An estimate, or None when nothing but precision bounds the run or too little is known."""
    to_spend = max(_seconds_to_spend(run, limits), 0)
    must = may = 0.0
    for standing in standings(run):
        if standing.round_seconds is None and _is_quick_page(standing.job, limits):
            may += QUICK_PAGE_SECONDS
            continue
        # The first test says little about the rest, and a budget says more than the first few.
        early = len(standing.done) < len(standing.tests) and (
            len(standing.done) == 1 or to_spend < math.inf
        )
        if standing.round_seconds is None or early or (limits.precision and not limits.rounds):
            return None if to_spend == math.inf else to_spend
        least = max(math.ceil(standing.rounds), _least_rounds(standing.job, limits))
        must += (least - standing.rounds) * standing.round_seconds
        # A run may be resumed with fewer rounds than it has begun.
        most = max(_most_rounds(standing, limits), least)
        may += (most - standing.rounds) * standing.round_seconds
    return min(may, to_spend if limits.budget else max(must, to_spend))
