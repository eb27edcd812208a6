"""Times that can show no cost are inconclusive, and stay out of means. Odd ones are flagged."""

import csv
import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulated import OCTANE, Noise, simulated_run
from specmonkey.analysis import Estimates, analyse
from specmonkey.report.formats import spreadsheet
from specmonkey.report.run import compose


def altered(run, change, test="odd", where=lambda line, arm: True):
    for line in run.measurements:
        for arm, sample in line.samples.items():
            if line.test == test and where(line, arm):
                line.samples[arm] = replace(sample, **change(sample))
    return run


def estimates(run):
    return analyse(run).jobs[0]


def alerts(run):
    return " ".join(alert.text for alert in compose(run.manifest, analyse(run)).alerts)


def ticking(tick, scale=1):
    return lambda sample: {"time": tick * math.ceil(sample.time * scale / tick)}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda s: {"time": s.time / 50}, "too short"),
        (ticking(16), "ticks at 16 ms"),
        (ticking(1000 / 60), "ticks at 16.7 ms"),
        (lambda s: {"tick": 16.67}, "ticks at 16.7 ms"),
        (lambda s: {"time": 1008}, "exactly 1008 ms every time"),
        (lambda s: {"cpu": 2}, "mostly waits"),
        (lambda s: {"doubt": "is not to be believed"}, "is not to be believed"),
        (lambda s: {"time": 1e308}, "times of 1e+308 ms"),
        (lambda s: {"time": 5e-324}, "cannot be right"),
        (lambda s: {"score": 1e308}, "scores of 1e+308"),
    ],
)
def test_a_test_that_can_show_no_cost_enters_no_mean(change, words):
    run = altered(simulated_run(tests=["sound", "odd"]), change)
    job = estimates(run)
    assert job.tests == ["sound"]
    assert words in job.doubtful["odd"]
    assert words in alerts(run)
    assert words in spreadsheet.render(compose(run.manifest, analyse(run)).sheet)
    run.manifest.jobs[0].workload.tests.remove("odd")
    sound = [line for line in run.measurements if line.test == "sound"]
    assert job.total == estimates(replace(run, measurements=sound)).total

    alone = estimates(altered(simulated_run(tests=["odd"]), change))
    assert words in alone.inconclusive
    assert (alone.total, alone.baseline_time, alone.need) == (None, None, None)


@pytest.mark.parametrize(
    "change",
    [ticking(1), ticking(16, scale=10), lambda s: {"tick": 1}, lambda s: {"cpu": s.time / 3}],
)
def test_a_clock_that_is_fine_for_the_work_leaves_its_cost(change):
    job = estimates(altered(simulated_run(tests=["odd"], rounds=8), change))
    exact = estimates(simulated_run(tests=["odd"], rounds=8))
    assert job.total.value == pytest.approx(exact.total.value, abs=1)


def test_a_tick_that_no_noise_averages_out_is_too_coarse_at_a_greater_length():
    still = Noise(drift=0, drift_within_block=0, placement=0, test=0.001, outlier_rate=0)
    run = altered(simulated_run(tests=["odd"], noise=still), ticking(16, scale=5))
    assert "ticks at 16 ms" in estimates(run).inconclusive


def test_a_suite_may_report_the_time_of_one_short_iteration():
    run = altered(simulated_run(tests=["odd"]), lambda s: {"time": s.time / 500})
    run.manifest.jobs[0].workload.unofficial.append("It does less work.")
    assert estimates(run).total.low > 0


@pytest.mark.parametrize("factor", [3, 1 / 3])
def test_an_outlier_is_flagged_and_still_counts(factor):
    def calm():
        return simulated_run(tests=["sound", "odd"], noise=Noise(outlier_rate=0))

    assert estimates(calm()).outliers == []
    run = altered(
        calm(),
        lambda s: {"time": s.time * factor},
        where=lambda line, arm: (line.round, line.block, arm) == (2, 0, "hardened"),
    )
    (outlier,) = estimates(run).outliers
    assert (outlier.test, outlier.arm, outlier.round) == ("odd", "hardened", 2)
    assert outlier.time / outlier.expected == pytest.approx(factor, rel=0.1)
    assert "1 outlier among the samples" in alerts(run)
    assert estimates(run).arms["hardened"] != estimates(calm()).arms["hardened"]


def test_a_slow_first_sample_of_two_arms_is_an_outlier():
    plain = simulated_run(tests=["odd"], mitigations=[], presets=[], noise=Noise(drift=0.01))
    run = altered(
        plain, lambda s: {"time": 1000}, where=lambda line, arm: (line.round, arm) == (0, "off")
    )
    assert [(each.arm, each.round) for each in estimates(run).outliers] == [("off", 0)]


def test_drift_that_reaches_a_whole_block_is_no_outlier():
    run = simulated_run(tests=["odd"], noise=Noise(drift=0, outlier_rate=0))
    altered(run, lambda s: {"time": s.time * 3}, where=lambda line, arm: line.round == 1)
    assert estimates(run).outliers == []


@pytest.mark.parametrize(("slowdown", "warned"), [(3, False), (30, True)])
def test_a_first_run_that_may_have_done_all_the_work_gets_a_warning(slowdown, warned):
    run = altered(simulated_run(tests=["odd"]), lambda s: {"warmups": [s.time * slowdown]})
    assert ("give --prepare" in alerts(run)) == warned
    assert estimates(run).total


@settings(max_examples=40)
@given(
    design=st.sampled_from(["factorial", "ladder", "solo", "leave-one-out", "versus"]),
    spread=st.sampled_from([0.3, 0.6, 1, 2, 30]),
    rounds=st.integers(1, 3),
    seed=st.integers(0, 99),
)
def test_however_wild_the_times_every_cost_is_in_a_possible_range(design, spread, rounds, seed):
    noise = Noise(test=spread)
    run = simulated_run(design, rounds=rounds, seed=seed, noise=noise, tests=list(OCTANE)[:3])
    found = analyse(run)
    # JSON has no NaN or infinity, so neither would come back.
    assert Estimates.model_validate_json(found.model_dump_json()) == found
    assert compose(run.manifest, found).answers
    for row in csv.DictReader(spreadsheet.render(compose(run.manifest, found).sheet).splitlines()):
        if row["low"]:
            value, low, high = (float(row[key]) for key in ("value", "low", "high"))
            assert low <= value <= high
            assert (
                low >= -100
                or row["unit"] in ("ratio", "percent_of_score")
                or (row["unit"] == "points" and high < 0)
            )
            assert high <= 100 or row["unit"] != "percent_of_score"


def test_a_share_too_wide_to_be_possible_ends_at_no_time_at_all():
    ladder = estimates(simulated_run("ladder", rounds=2, tests=["a"], noise=Noise(test=0.6)))
    assert min(share.low for share in ladder.shares.values()) == -100
