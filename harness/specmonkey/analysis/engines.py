"""The difference between two engines whose arms took turns, from one fit of all those arms."""

import numpy as np

from specmonkey.analysis.attribution import Attribution
from specmonkey.analysis.estimates import EngineDifference
from specmonkey.analysis.fit import Fit, TooFewSamples, fit
from specmonkey.analysis.intervals import Quantity, extra_time, findings
from specmonkey.analysis.regression import Array
from specmonkey.analysis.table import SampleTable, tabulate
from specmonkey.plan.joint import joint_name, joint_plan, split_name
from specmonkey.plan.model import BASELINE, CONTROL, Plan
from specmonkey.records import Job, Run


def difference(run: Run, reference: Job, job: Job) -> EngineDifference:
    plans = [reference.plan, job.plan]
    joint = _without_controls(joint_plan(plans))
    try:
        tests, fitted = _fit(joint, plans, [tabulate(run, reference), tabulate(run, job)])
    except TooFewSamples as reason:
        return EngineDifference(job=job.name, reference=reference.name, inconclusive=str(reason))

    def effect(arm: str, engine: int) -> Array:
        """The weights that pick that arm's log time out of the fit."""
        name = _merged(joint_name(arm, engine))
        return np.array([float(each.name == name) for each in joint.arms])

    # The points of both plans, each relative to its own engine's baseline.
    old, new = map(Attribution, plans)
    completion = np.vstack(
        [
            weights.completion @ [effect(arm.name, n) - effect(BASELINE, n) for arm in plan.arms]
            for n, (plan, weights) in enumerate(zip(plans, (old, new), strict=True))
        ]
    )

    def change(before: Array, after: Array) -> Quantity:
        return extra_time(fitted, completion, np.concatenate([-before, after]))

    def slowdown(arm: str) -> Quantity:
        points = np.array([effect(arm, 1) - effect(arm, 0), np.zeros(len(joint.arms))])
        return extra_time(fitted, points, np.array([1.0, -1.0]))

    common = [arm for arm in job.plan.featured if arm in reference.plan.featured]
    arms = {arm: change(old.arm(arm), new.arm(arm)) for arm in common}
    # A stock engine has other sequences, and may have other factors.
    alike = (reference.plan.factors, reference.plan.codegen) == (job.plan.factors, job.plan.codegen)
    factors = job.plan.factors if alike else []
    before, after = old.shares(), new.shares()
    return EngineDifference(
        job=job.name,
        reference=reference.name,
        arms={arm: points.interval() for arm, points in arms.items()},
        shares={name: change(before[name], after[name]).interval() for name in factors},
        total=change(old.total(), new.total()).interval() if factors else None,
        times={arm: slowdown(arm).interval() for arm in (BASELINE, *common)},
        by_test=findings(arms, tests) if arms else {},
    )


def _merged(joint: str) -> str:
    arm, engine = split_name(joint)
    return joint_name(BASELINE, engine) if arm == CONTROL else joint


def _without_controls(joint: Plan) -> Plan:
    """Each control counts as more of its own engine's baseline, as it does in that job's costs."""
    arms = [arm for arm in joint.arms if _merged(arm.name) == arm.name]
    blocks = [[*map(_merged, block)] for block in joint.blocks]
    return joint.model_copy(update={"arms": arms, "blocks": blocks})


def _fit(joint: Plan, plans: list[Plan], tables: list[SampleTable]) -> tuple[list[str], Fit]:
    """Of the tests that count on both engines, in the blocks that are whole on both."""
    tests = [test for test in tables[0].tests if test in tables[1].tests]
    by_step: list[dict[tuple[int, int], Array]] = []
    for plan, table in zip(plans, tables, strict=True):
        logs = table.log_times()[:, [table.tests.index(test) for test in tests]]
        ends = np.cumsum([len(plan.blocks[block]) for block in table.blocks])
        steps = zip(table.round_of_row[ends - 1].tolist(), table.blocks, strict=True)
        by_step.append(dict(zip(steps, np.split(logs, ends[:-1]), strict=True)))
    blocks, rows = [], []
    for step in sorted({*by_step[0], *by_step[1]}):
        due = [own for own, plan in zip(by_step, plans, strict=True) if step[1] < len(plan.blocks)]
        if all(step in own for own in due):
            blocks.append(step[1])
            rows += [own[step] for own in due]
    if not (tests and blocks):
        raise TooFewSamples("no test counts on both engines in one block")
    logs = np.vstack(rows)
    return tests, fit(joint, blocks, np.column_stack([logs.mean(axis=1), logs]))
