"""95% intervals must cover a known truth in 93-97% of simulated runs. `pytest -s` prints how often.

Each column of the arrays is one run, so thousands of runs take one fit.
"""

from dataclasses import replace

import numpy as np
import pytest

from simulated import (
    BROWSER,
    OCTANE,
    SHELL,
    SIX,
    simulated_logs,
    simulated_plan,
    true_costs,
    true_log_cost,
)
from specmonkey.analysis.costs import Costs
from specmonkey.analysis.intervals import holm, ratio
from specmonkey.plan.designs import VERSUS_MITIGATIONS
from specmonkey.plan.model import Pair

# Of 1,000 runs, chance alone would put one of these many rates outside the band.
RUNS = 4000
SHIFTING = replace(SHELL, ssbd_shift=0.06)
STOCK_BROWSER = {"codegen": "upstream", "presets": ["upstream"], "max_live_arms": 7}
PROFILED_TIERS = {"by_tier": True, "mitigations": SIX[:5], "max_live_arms": 5}


def suite_logs(plan, rounds, rng, noise, runs=RUNS):
    blocks = list(range(len(plan.blocks)))
    logs = simulated_logs(plan, blocks * rounds, rng, runs=runs, noise=noise)
    return blocks * rounds, logs.mean(axis=2)


def simulated_costs(plan, rounds, noise=SHELL):
    return Costs(plan, *suite_logs(plan, rounds, np.random.default_rng(0), noise))


def covers(quantity, truth):
    return (quantity.low <= truth) & (truth <= quantity.high)


def hits(costs, truth):
    named = costs.shares | costs.arms | {"control": costs.control, "total": costs.total}
    return {name: covers(named[name], value) for name, value in truth.items()}


def assert_nominal(hits_by_name):
    rates = {name: round(100 * float(np.mean(hit)), 1) for name, hit in hits_by_name.items()}
    print(f"coverage {min(rates.values())}-{max(rates.values())}%", rates)
    assert {name: rate for name, rate in rates.items() if not 93 <= rate <= 97} == {}


@pytest.mark.parametrize(
    ("rounds", "noise", "changes"),
    [
        pytest.param(4, SHELL, {}, id="default"),
        pytest.param(1, SHELL, {}, id="quick"),
        pytest.param(4, replace(SHELL, under_ssbd=2.5), {}, id="very-noisy-ssbd"),
        pytest.param(3, SHIFTING, {}, id="shifting-ssbd"),
        pytest.param(2, SHIFTING, {}, id="shifting-ssbd-two-rounds"),
        pytest.param(4, SHIFTING, {"design": "leave-one-out"}, id="shifting-leave-one-out"),
        pytest.param(4, SHIFTING, {"design": "ladder"}, id="shifting-ladder"),
        pytest.param(4, SHELL, {"mitigations": SIX[:5]}, id="no-ssbd"),
        pytest.param(2, SHELL, {"by_tier": True, "mitigations": [*SIX[:4], "ssbd"]}, id="tiers"),
        pytest.param(1, BROWSER, STOCK_BROWSER, id="browser"),
        pytest.param(1, BROWSER, STOCK_BROWSER | {"mitigations": SIX[:5]}, id="browser-no-ssbd"),
        pytest.param(1, BROWSER, {"max_live_arms": 6}, id="patched-browser"),
        pytest.param(1, BROWSER, PROFILED_TIERS, id="profiled-tiers"),
        pytest.param(2, BROWSER, PROFILED_TIERS, id="profiled-tiers-two-rounds"),
        pytest.param(4, SHELL, {"design": "ladder"}, id="ladder"),
        pytest.param(4, SHELL, {"design": "solo"}, id="solo"),
        pytest.param(4, SHELL, {"design": "leave-one-out"}, id="leave-one-out"),
        pytest.param(3, SHELL, {"mitigations": []}, id="presets-alone"),
    ],
)
@pytest.mark.slow
def test_intervals_cover_the_truth(rounds, noise, changes):
    plan = simulated_plan(**changes)
    assert_nominal(hits(simulated_costs(plan, rounds, noise), true_costs(plan)))


@pytest.mark.parametrize(
    ("points", "changes"),
    [
        pytest.param(2.0, {}, id="loose"),
        pytest.param(1.5, {}, id="tight"),
        pytest.param(1.5, {"design": "ladder"}, id="ladder"),
        pytest.param(1.0, {"mitigations": []}, id="presets-alone"),
    ],
)
@pytest.mark.slow
def test_stopping_early_keeps_coverage(points, changes):
    plan, rng = simulated_plan(**changes), np.random.default_rng(0)
    truth = true_costs(plan)
    at_stop = {name: [] for name in truth}
    blocks, logs = suite_logs(plan, 1, rng, SHELL)
    stops = []
    while logs.size:
        more_blocks, more_logs = suite_logs(plan, 1, rng, SHELL, runs=logs.shape[1])
        blocks, logs = blocks + more_blocks, np.concatenate([logs, more_logs])
        costs = Costs(plan, blocks, logs)
        stopping = costs.are_precise(points)
        for name, hit in hits(costs, truth).items():
            at_stop[name].extend(hit[stopping])
        stops += [len(blocks) // len(plan.blocks)] * stopping.sum()
        logs = logs[:, ~stopping]
    print("rounds", np.percentile(stops, [0, 50, 100]))
    assert len(set(stops)) > 2
    assert_nominal(at_stop)


def test_derived_intervals_cover_the_truth():
    plan = simulated_plan()
    costs, truth = simulated_costs(plan, 4), true_costs(plan)
    alone = true_costs(simulated_plan("solo"))
    hardened, upstream = costs.arms["hardened"], costs.arms["upstream"]
    difference = costs.extra_time(costs.weights.arm("hardened") - costs.weights.arm("upstream"))
    interaction = costs.extra_time(costs.weights.interaction())
    assert_nominal(
        {
            "difference": covers(difference, truth["hardened"] - truth["upstream"]),
            "ratio": covers(
                ratio(hardened, upstream, difference), truth["hardened"] / truth["upstream"]
            ),
            "interaction": covers(interaction, truth["total"] - sum(map(alone.get, SIX))),
        }
    )


def versus_hits(plan, costs):
    found = {}
    for name, pair in plan.pairs.items():
        base, *logs = (
            true_log_cost(plan.arm(arm).prefs) for arm in (pair.base, pair.upstream, pair.hardened)
        )
        upstream, hardened = 100 * np.expm1(np.array(logs) - base)
        row = costs.pairs[name]
        found[f"{name} upstream"] = covers(row.upstream, upstream)
        found[f"{name} hardened"] = covers(row.hardened, hardened)
        # A row that gives no ratio claims nothing.
        found[f"{name} ratio"] = covers(row.ratio, hardened / upstream) | np.isnan(row.ratio.value)
    return found


@pytest.mark.parametrize(
    ("rounds", "noise", "changes"),
    [
        pytest.param(8, SHELL, {}, id="default"),
        pytest.param(8, SHIFTING, {}, id="shifting-ssbd"),
        pytest.param(8, SHIFTING, {"max_live_arms": 6}, id="several-blocks"),
        pytest.param(4, SHELL, {"mitigations": []}, id="presets-alone"),
        pytest.param(3, SHIFTING, {"mitigations": ["ssbd"]}, id="few-rounds"),
    ],
)
@pytest.mark.slow
def test_versus_intervals_cover_the_truth(rounds, noise, changes):
    plan = simulated_plan("versus", **({"mitigations": VERSUS_MITIGATIONS} | changes))
    costs = simulated_costs(plan, rounds, noise)
    assert all(np.isnan(row.ratio.value).mean() < 0.02 for row in costs.pairs.values())
    assert_nominal(versus_hits(plan, costs))


def test_stopping_by_the_ratios_width_keeps_their_coverage():
    plan, rng = simulated_plan("versus", mitigations=["ssbd"]), np.random.default_rng(0)
    blocks, logs = suite_logs(plan, 1, rng, SHELL)
    at_stop = {f"{name} ratio": [] for name in plan.pairs}
    while logs.size:
        more_blocks, more_logs = suite_logs(plan, 1, rng, SHELL, runs=logs.shape[1])
        blocks, logs = blocks + more_blocks, np.concatenate([logs, more_logs])
        costs = Costs(plan, blocks, logs)
        stopping, found = costs.are_precise(0.15), versus_hits(plan, costs)
        for name, hit in at_stop.items():
            hit.extend(found[name][stopping])
        logs = logs[:, ~stopping]
    assert_nominal(at_stop)


def test_a_cost_of_zero_seldom_gets_a_ratio():
    plan = simulated_plan("versus", mitigations=["value_masking"])
    ratios = simulated_costs(plan, 6).pairs["value_masking"].ratio
    assert np.mean(~np.isnan(ratios.value)) < 0.035


def test_the_intervals_of_all_tests_hold_at_once():
    plan, runs = simulated_plan("versus", mitigations=VERSUS_MITIGATIONS), 1000
    logs = simulated_logs(plan, [0] * 8, np.random.default_rng(0), runs=runs, cost=lambda _: 0)
    costs = Costs(plan, [0] * 8, logs.reshape(len(logs), -1))
    slowdowns = costs.hardened_over_upstream(Pair(), among=len(OCTANE))
    assert 0.94 <= covers(slowdowns, 0).reshape(runs, -1).all(axis=1).mean() <= 0.98


def test_the_default_plan_is_precise_enough_in_four_rounds():
    costs = simulated_costs(simulated_plan(), 4)
    assert np.mean(costs.control.high - costs.control.low < 2 * 1.5) > 0.95
    assert np.all(costs.arms["upstream"].low > 0)


@pytest.mark.parametrize("rounds", [1, 4])
def test_tables_of_tests_seldom_hold_a_false_finding(rounds):
    plan, runs = simulated_plan(), 1000
    blocks = list(range(len(plan.blocks))) * rounds
    logs = simulated_logs(plan, blocks, np.random.default_rng(0), runs=runs, cost=lambda _: 0)
    costs = Costs(plan, blocks, logs.reshape(len(logs), -1))
    p_values = np.array([cost.p_values() for cost in (costs.shares | costs.arms).values()])
    tables = p_values.reshape(-1, runs, len(OCTANE)).swapaxes(0, 1)
    rate = np.mean([holm(table).any() for table in tables])
    print(f"tables with a false finding: {rate:.1%}")
    assert rate <= 0.06
