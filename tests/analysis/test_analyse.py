import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from simulated import (
    OCTANE,
    SILENT,
    SIX,
    joined,
    simulated_browser_run,
    simulated_run,
    true_costs,
    true_log_cost,
)
from specmonkey import catalogue
from specmonkey.analysis import Estimates, analyse, is_precise, minimum_rounds
from specmonkey.analysis.intervals import holm
from specmonkey.records import Failure

DESIGNS = ["factorial", "ladder", "solo", "leave-one-out"]


def estimates(run):
    (job,) = analyse(run).jobs
    return job


def plan_of(run):
    return run.manifest.jobs[0].plan


def values(intervals):
    return {name: interval.value for name, interval in intervals.items()}


def only(run, keep):
    return replace(run, measurements=[line for line in run.measurements if keep(line)])


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("max_live_arms", [2, 5, 12])
def test_drift_alone_leaves_every_cost_exact(design, max_live_arms):
    four = ["index_masking", "object_mitigations", "jit_to_cxx_calls", "ssbd"]
    run = simulated_run(design, mitigations=four, noise=SILENT, max_live_arms=max_live_arms)
    job = estimates(run)
    found = values(job.shares | job.arms | {"total": job.total, "control": job.control})
    assert found == approx(true_costs(plan_of(run)), abs=1e-6)


@pytest.mark.parametrize("rounds", [1, 2])
def test_a_fraction_finds_the_shapley_values_under_interactions_as_large_as_richards(rounds):
    def cost(prefs):
        index, guards, ssbd = (prefs.get(f"spectre.{SIX[n]}", False) for n in (0, 1, 5))
        return 0.03 * index + 0.05 * guards + ssbd * (0.24 + 0.1 * index + 0.16 * guards)

    run = simulated_run(rounds=rounds, tests=["one"], noise=SILENT, cost=cost)
    job, truth = estimates(run), true_costs(plan_of(run), cost)
    assert job.total.value == approx(78.6, abs=0.05)
    assert values(job.shares) == approx({name: truth[name] for name in SIX}, abs=0.25)
    alone = 100 * sum(map(math.expm1, (0.03, 0.05, 0.24)))
    assert job.interaction.value == approx(job.total.value - alone, abs=1)


@settings(max_examples=60)
@given(
    design=st.sampled_from(DESIGNS),
    order=st.permutations(list(catalogue.MITIGATIONS)),
    count=st.integers(0, 7),
    by_tier=st.booleans(),
    presets=st.sampled_from([[], ["upstream", "hardened"]]),
    max_live_arms=st.integers(2, 14),
    rounds=st.integers(1, 3),
)
def test_any_plan_yields_finite_estimates_that_add_up(order, count, rounds, **request):
    run = simulated_run(mitigations=order[:count], rounds=rounds, tests=["a", "b"], **request)
    job = estimates(run)
    assert bool(job.inconclusive) == (rounds < minimum_rounds(plan_of(run)))
    # JSON has no NaN or infinity, so neither would come back.
    assert Estimates.model_validate_json(analyse(run).model_dump_json()).jobs == [job]
    if job.total and request["design"] in ("factorial", "ladder"):
        assert sum(values(job.shares).values()) == approx(job.total.value)
    for interval in (*job.shares.values(), *job.arms.values()):
        assert interval.low < interval.value < interval.high


def test_the_control_of_a_plain_comparison_is_a_paired_t_interval():
    run = simulated_run(mitigations=[], presets=[], tests=["one"], rounds=6)
    ratios = [m.samples["control"].time / m.samples["off"].time for m in run.measurements]
    expected = stats.ttest_1samp(np.log(ratios), 0).confidence_interval()
    control = estimates(run).control
    assert [control.low, control.high] == approx(100 * np.expm1(expected))


def test_a_biased_control_is_exposed():
    run = simulated_run()
    for line in run.measurements:
        sample = line.samples["control"]
        line.samples["control"] = replace(sample, time=sample.time * 1.03)
    control = estimates(run).control
    assert 0 < control.low < 3 < control.high


def test_a_planted_cost_is_found_in_a_custom_arm():
    def cost(prefs):
        return math.log(1.05) if "planted" in prefs else true_log_cost(prefs)

    found = estimates(simulated_run(custom={"mine": {"planted": True}}, cost=cost)).arms["mine"]
    assert 0 < found.low < 5 < found.high


def test_tiers_are_summed_by_mitigation():
    job = estimates(simulated_run(by_tier=True, rounds=1))
    assert list(job.tier_sums) == list(SIX[:5])
    tiers = [job.shares[f"{tier}.index_masking"].value for tier in catalogue.TIERS]
    assert job.tier_sums["index_masking"].value == approx(sum(tiers))


def test_a_ladder_is_also_given_as_score_lost():
    job = estimates(simulated_run("ladder", noise=SILENT))
    lost = [
        100 * (1 - math.exp(-true_log_cost(catalogue.switched_on(SIX[:rung]))))
        for rung in (0, 1, 2, 5, 6)
    ]
    columns = ["index_masking", "object_mitigations", "other_js", "ssbd"]
    assert values(job.score_lost.steps) == approx(dict(zip(columns, np.diff(lost), strict=True)))
    assert job.score_lost.total.value == approx(lost[-1])
    noisy = estimates(simulated_run("ladder"))
    assert noisy.score_lost.total.low == approx(100 * noisy.total.low / (100 + noisy.total.low))
    assert estimates(simulated_run()).score_lost is None


def test_spread_and_scores_follow_the_tests():
    job = estimates(simulated_run(noise=SILENT))
    cost = true_log_cost(catalogue.PRESETS["upstream"])
    spread = job.spread["upstream"]
    assert [spread.minimum, spread.median, spread.maximum, spread.geometric_mean] == approx(
        100 * np.expm1(cost * np.array([0, 1, 2.2, 1])), abs=1e-6
    )
    assert job.scores["off"] == approx(2e6 / job.baseline_time)
    assert job.scores["off"] / job.scores["upstream"] == approx(math.exp(cost))
    assert estimates(simulated_run(scored=False)).scores == {}


def test_findings_mark_real_costs_alone():
    by_test = estimates(simulated_run()).by_test
    assert by_test["Richards"]["ssbd"].significant
    assert by_test["Richards"]["upstream"].significant
    assert not any(finding.significant for finding in by_test["CodeLoad"].values())


def test_holm_steps_down_and_stops_at_the_first_failure():
    assert holm(np.array([0.04, 0.012, 0.016, 0.03])).tolist() == [False, True, True, False]


def test_no_ratio_is_given_while_upstream_may_cost_nothing():
    assert estimates(simulated_run(cost=lambda _: 0)).comparison.ratio is None


def test_a_failed_test_counts_in_no_round_of_its_job_and_spares_other_jobs():
    failing, other = simulated_run(failing=["zlib"]), simulated_browser_run()
    job, other_job = analyse(joined(failing, other)).jobs
    assert list(job.failed) == ["zlib"]
    assert job.tests == list(job.by_test) == [test for test in OCTANE if test != "zlib"]
    assert job == estimates(only(failing, lambda line: line.test != "zlib"))
    assert other_job == estimates(other)


def test_a_tests_further_results_fall_with_it():
    run = simulated_run(rounds=3)
    job = run.manifest.jobs[0]
    test = job.workload.tests[0]
    early = [line for line in run.measurements if (line.round, line.test) == (0, test)]
    run.measurements.extend(line.model_copy(update={"test": f"{test}/latency"}) for line in early)
    run.failures.append(Failure(job=job.name, round=1, test=test, arm="off", reason="", seconds=0))
    (estimates,) = analyse(run).jobs
    assert (estimates.rounds, estimates.tests) == (3, job.workload.tests[1:])


def test_an_unfinished_block_is_left_out_and_a_whole_one_counts():
    run = simulated_run()
    torn = only(run, lambda line: (line.round, line.block, line.test) != (3, 1, "Typescript"))
    job = estimates(torn)
    assert job == estimates(only(run, lambda line: (line.round, line.block) != (3, 1)))
    assert job.rounds == 3
    assert job.total != estimates(only(run, lambda line: line.round < 3)).total


def test_a_repeated_line_counts_once():
    run = simulated_run()
    assert analyse(replace(run, measurements=run.measurements * 2)) == analyse(run)


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (simulated_run(rounds=0), "before it reached Richards"),
        (only(simulated_run(rounds=1), lambda line: line.test != "zlib"), "before it reached zlib"),
        (only(simulated_run(rounds=1), lambda line: line.block == 0), "before every arm"),
        (simulated_run("ladder", rounds=1), "too few rounds"),
        (simulated_run(rounds=2, failing=OCTANE), "every test failed"),
    ],
)
def test_too_little_is_inconclusive(run, reason):
    job = estimates(run)
    assert reason in job.inconclusive
    assert (job.total, job.control, job.shares) == (None, None, {})
    assert not is_precise(run, job.job, 100)


def test_precision_needs_narrow_intervals_and_a_settled_variance():
    run = simulated_run(rounds=6)
    job = estimates(run)
    widest = (job.total.high - job.total.low) / 2
    assert is_precise(run, job.job, widest * 1.01)
    assert not is_precise(run, job.job, widest * 0.99)
    assert not is_precise(simulated_run(rounds=1), job.job, 100)
