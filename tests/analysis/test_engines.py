"""The difference between engines, on simulated runs whose truth is known."""

import math
from dataclasses import replace

import numpy as np
import pytest

from simulated import SILENT, joined, simulated_run, true_costs, true_log_cost
from specmonkey.analysis import analyse
from specmonkey.report.run import compose

TESTS = ["a", "b", "c"]
STILL = replace(SILENT, drift=0, placement=1e-6)


def halved_and_faster(prefs):
    return true_log_cost(prefs) / 2 + math.log(0.9)


def two_engines(old, new):
    run = joined(old, new)
    jobs = [
        job.model_copy(update={"engine_name": name, "group": "both"})
        for name, job in zip(("old", "new"), run.manifest.jobs, strict=True)
    ]
    return replace(run, manifest=run.manifest.model_copy(update={"jobs": jobs}))


def engine(name, **changes):
    return simulated_run(name=name, tests=TESTS, **{"max_live_arms": 6, "noise": STILL, **changes})


def test_costs_are_over_each_engines_own_baseline():
    factors = {"mitigations": ["index_masking", "object_mitigations", "value_masking"]}
    old = engine("old", **factors)
    run = two_engines(old, engine("new", cost=halved_and_faster, seed=1, **factors))
    plan = old.manifest.jobs[0].plan
    assert len(plan.blocks) > 1
    before, after = true_costs(plan), true_costs(plan, lambda prefs: true_log_cost(prefs) / 2)
    estimates = analyse(run)
    (difference,) = estimates.engines
    found = {**difference.arms, **difference.shares, "total": difference.total}
    assert found.keys() == before.keys() - {"control"}
    for name, interval in found.items():
        assert interval.value == pytest.approx(after[name] - before[name], abs=0.01)
    assert difference.times["off"].value == pytest.approx(-10, abs=0.01)
    assert estimates.jobs[1].arms["hardened"].value == pytest.approx(after["hardened"], abs=0.01)
    assert difference.by_test["b"]["hardened"].significant
    assert "the time differs by −10.0%" in compose(run.manifest, estimates).answers[-1]


def test_a_stock_engine_is_compared_in_what_it_has():
    stock = engine("old", patched=False, codegen="upstream", presets=["upstream"], mitigations=[])
    (difference,) = analyse(two_engines(stock, engine("new", seed=1))).engines
    assert list(difference.times) == ["off", "upstream"] and not difference.shares
    assert difference.arms["upstream"].value == pytest.approx(0, abs=0.01)


def test_intervals_cover_the_truth_whatever_drifts_in_both():
    misses = []
    for seed in range(0, 400, 2):
        options = {"noise": replace(SILENT, drift=0, test=0.03), "mitigations": []}
        run = two_engines(
            engine("old", seed=seed, **options), engine("new", seed=seed + 1, **options)
        )
        drift = np.exp(np.random.default_rng(seed).normal(0, 0.2, 4))
        for line in run.measurements:
            for arm, sample in line.samples.items():
                line.samples[arm] = replace(sample, time=sample.time * drift[line.round])
        (difference,) = analyse(run).engines
        intervals = (difference.arms["hardened"], difference.times["off"])
        assert all(each.high - each.low < 15 for each in intervals)
        misses.append([each.excludes_zero for each in intervals])
    assert all(0.01 <= rate <= 0.1 for rate in np.mean(misses, axis=0))


def test_an_engine_without_samples_gives_no_difference():
    run = two_engines(engine("old"), engine("new", rounds=0))
    estimates = analyse(run)
    assert estimates.engines[0].inconclusive
    assert "is inconclusive" in compose(run.manifest, estimates).answers[-1]
