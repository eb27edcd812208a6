"""Gathers each job's estimates from its samples."""

import itertools
import math
import statistics

import numpy as np

from specmonkey.analysis.costs import Costs, PairCosts, suite_costs
from specmonkey.analysis.engines import difference
from specmonkey.analysis.estimates import (
    TOLERATED_SLOWDOWN,
    Estimates,
    JobEstimates,
    JudgedInterval,
    Narrowing,
    Need,
    ScoreLost,
    Spread,
    Versus,
)
from specmonkey.analysis.fit import TooFewSamples, fit, minimum_rounds
from specmonkey.analysis.intervals import NO_TIME, Quantity, findings
from specmonkey.analysis.jit_time import jit_time
from specmonkey.analysis.outliers import first_run_slowdown, outliers
from specmonkey.analysis.table import SampleTable, tabulate
from specmonkey.catalogue import DIRECT_BRANCHES, ON_REQUEST, complete
from specmonkey.plan.model import BASELINE, PRESETS_PAIR, Pair, Plan
from specmonkey.records import Interval, Job, Run

# The first column is the suite's geometric mean, and the tests follow.
_SUITE = 0
# Standard errors in half an interval, after a few dozen rounds.
_USUAL_T = 2
# Half-widths in points. Within the first, even "no detectable cost" is an answer.
_AIMS = (1, 2, 5, 10)


def analyse(run: Run) -> Estimates:
    jobs = run.manifest.jobs
    pairs = [(run.manifest.group_of(job)[0], job) for job in jobs]
    return Estimates(
        jobs=[_estimates(job, tabulate(run, job)) for job in jobs],
        engines=[difference(run, first, job) for first, job in pairs if job is not first],
    )


def is_precise(run: Run, job_name: str, half_width: float) -> bool:
    """Whether the job may stop: its main intervals are all within ± `half_width`."""
    job = next(job for job in run.manifest.jobs if job.name == job_name)
    table = tabulate(run, job)
    try:
        return bool(
            suite_costs(job.plan, table.blocks, table.log_times()).are_precise(half_width)[_SUITE]
        )
    except TooFewSamples:
        return False


def can_show_a_cost(run: Run, job: Job) -> bool:
    """False once every test has failed, or has times that no further round would make count."""
    return not tabulate(run, job).has_no_test


def _estimates(job: Job, table: SampleTable) -> JobEstimates:
    known = JobEstimates(
        job=job.name,
        rounds=table.rounds,
        tests=table.tests,
        failed=table.failed,
        doubtful=table.doubtful,
    )
    try:
        logs = table.log_times()
        costs = suite_costs(job.plan, table.blocks, logs)
    except TooFewSamples as reason:
        return known.model_copy(update={"inconclusive": str(reason), "need": _need(job, table)})
    if any(share.value[_SUITE] < NO_TIME for share in costs.shares.values()):
        wild = "its times vary so much that a mitigation seems to save more than all of them"
        return known.model_copy(update={"inconclusive": wild})
    named = {name: cost.possible() for name, cost in (costs.shares | costs.arms).items()}
    interaction = costs.weights.interaction()
    widest = np.max([each.half_width[_SUITE] for each in costs.watched()])
    return JobEstimates(
        **known.model_dump(exclude_unset=True),
        total=costs.total.interval() if costs.total else None,
        shares={name: share.possible().interval() for name, share in costs.shares.items()},
        tier_sums={
            name: costs.extra_time(weights).possible().interval()
            for name, weights in costs.weights.tier_sums().items()
        },
        interaction=None if interaction is None else costs.extra_time(interaction).interval(),
        control=costs.control.interval(),
        arms={name: cost.interval() for name, cost in costs.arms.items()},
        comparison=costs.beside_upstream(),
        over_hardened=_over_hardened(costs),
        randpoline_over_retpoline=_randpoline_over_retpoline(costs),
        direct_branch_gains=_direct_branch_gains(costs, job.plan),
        versus={name: _versus(pair) for name, pair in costs.pairs.items()},
        versus_by_test=_versus_by_test(costs, job.plan, table.tests),
        widest_half_width=None if np.isnan(widest) else widest,
        by_test=findings(named, table.tests),
        spread={name: _spread(cost) for name, cost in named.items()},
        scores=_scores(job.plan, table),
        baseline_time=np.exp(costs.fit.level[_SUITE]),
        score_lost=_score_lost(costs),
        outliers=outliers(job.plan, table, logs),
        first_run_slowdown=first_run_slowdown(table),
        narrowing=_narrowing(table, costs)
        if job.venue == "firefox" and not job.plan.pairs
        else None,
        jit_time=jit_time(job.plan, table) if job.profiled else None,
    )


def _need(job: Job, table: SampleTable) -> Need | None:
    if table.has_no_test:
        return None
    rounds = max(minimum_rounds(job.plan), table.rounds + 1)
    if not table.seconds:
        return Need(rounds=rounds, seconds=None)
    lines = rounds * len(job.plan.blocks) * (len(table.tests) + len(table.pending))
    to_come = max(lines - len(table.seconds), 1)
    return Need(rounds=rounds, seconds=to_come * statistics.fmean(table.seconds))


def _narrowing(table: SampleTable, costs: Costs) -> Narrowing | None:
    """The finest aim that an hour reaches. Errors shrink with the root of the rounds."""
    shown = [cost for cost in (costs.total, *costs.shares.values(), *costs.arms.values()) if cost]
    if not (shown and table.rounds) or any(cost.interval().excludes_zero for cost in shown):
        return None
    widest = max(cost.half_width[_SUITE] for cost in shown)
    error = max(cost.error[_SUITE] for cost in (*shown, costs.control))
    narrowing = None
    for aim in (aim for aim in _AIMS if aim < widest):
        rounds = max(math.ceil(table.rounds * (_USUAL_T * error / aim) ** 2), table.rounds + 1)
        seconds = sum(table.seconds) * (rounds / table.rounds - 1)
        narrowing = Narrowing(half_width=aim, rounds=rounds, seconds=seconds)
        if seconds <= 3600:
            break
    return narrowing


def _over_hardened(costs: Costs) -> dict[str, Interval]:
    return {
        name: costs.extra_time(costs.weights.arm(each.own_arm, over="hardened")).interval()
        for name, each in ON_REQUEST.items()
        if each.extends_hardened and each.own_arm in costs.arms and "hardened" in costs.arms
    }


def _randpoline_over_retpoline(costs: Costs) -> Interval | None:
    if not costs.arms.keys() >= {"retpoline", "randpoline"}:
        return None
    return costs.of_pair(Pair(upstream="retpoline", hardened="randpoline")).comparison().ratio


def _direct_branch_gains(costs: Costs, plan: Plan) -> dict[str, Interval]:
    prefs = {name: complete(plan.arm(name).prefs) for name in plan.featured}
    return {
        direct: costs.extra_time(costs.weights.arm(indirect, over=direct)).interval()
        for direct, indirect in itertools.permutations(prefs, 2)
        if prefs[direct][DIRECT_BRANCHES]
        and prefs[indirect] == {**prefs[direct], DIRECT_BRANCHES: False}
    }


def _versus(pair: PairCosts) -> Versus:
    return Versus(
        **pair.comparison().model_dump(),
        upstream=pair.upstream.interval(),
        hardened=pair.hardened.interval(),
    )


def _versus_by_test(costs: Costs, plan: Plan, tests: list[str]) -> dict[str, JudgedInterval]:
    if not plan.pairs:
        return {}
    slowdown = costs.hardened_over_upstream(plan.pairs[PRESETS_PAIR], among=len(tests))
    return {
        test: JudgedInterval(**interval.model_dump(), significant=interval.low > TOLERATED_SLOWDOWN)
        for column, test in enumerate(tests, 1)
        for interval in [slowdown.interval(column)]
    }


def _spread(cost: Quantity) -> Spread:
    minimum, lower, median, upper, maximum = np.percentile(cost.value[1:], [0, 25, 50, 75, 100])
    return Spread(
        minimum=minimum,
        lower_quartile=lower,
        median=median,
        upper_quartile=upper,
        maximum=maximum,
        geometric_mean=cost.value[_SUITE],
    )


def _scores(plan: Plan, table: SampleTable) -> dict[str, float]:
    logs = table.log_scores()
    if not logs.size:
        return {}
    fitted = fit(plan, table.blocks, logs.mean(axis=1, keepdims=True))
    scores = np.exp(fitted.level + fitted.effects)[:, 0]
    return {
        arm.name: score
        for arm, score in zip(plan.arms, scores, strict=True)
        if arm.name in (BASELINE, *plan.featured)
    }


def _score_lost(costs: Costs) -> ScoreLost | None:
    steps = costs.weights.study_steps()
    if not steps:
        return None
    return ScoreLost(
        steps={column: costs.score_lost(weights).interval() for column, weights in steps.items()},
        total=costs.score_lost(costs.weights.total()).interval(),
    )
