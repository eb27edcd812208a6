"""Taking the groups' levels out by centring gives what a term for each group would."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from simulated import simulated_logs, simulated_plan, true_costs
from specmonkey.analysis.costs import Costs
from specmonkey.analysis.regression import Regression
from specmonkey.measure.pacing import MAX_ROUNDS


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_it_agrees_with_the_whole_design(seed):
    rng = np.random.default_rng(seed)
    labels, terms = rng.integers(0, 8, 30), rng.integers(0, 2, (30, 4)).astype(float)
    terms[:, 3] = terms[:, 0] + labels
    values = rng.normal(size=(30, 2))
    whole = np.column_stack([terms, np.eye(8)[labels]])
    leftover = np.eye(30) - whole @ np.linalg.pinv(whole, rtol=1e-10)
    regression = Regression(terms, labels)
    assert regression.residuals(values) == approx(leftover @ values, abs=1e-9)
    assert regression.freedom == approx(leftover.diagonal(), abs=1e-9)


def test_the_most_rounds_that_a_run_may_have_are_fitted():
    plan = simulated_plan()
    blocks = list(range(len(plan.blocks))) * MAX_ROUNDS
    logs = simulated_logs(plan, blocks, np.random.default_rng(0)).mean(axis=2)
    total = Costs(plan, blocks, logs).total.interval()
    assert [total.low, total.high] == approx([true_costs(plan)["total"]] * 2, abs=0.25)
