"""The estimate from profiles, on runs whose every sample is drawn from known times."""

import re
from dataclasses import replace

import numpy as np
import pytest

from simulated import SIX, simulated_browser_run
from specmonkey.analysis import analyse
from specmonkey.records import Profile, Run
from specmonkey.report.formats import markdown, page
from specmonkey.report.run import compose

HOSTILE = "<img src=x> (a|b.js:1:1)"
# The baseline's time in percent, and what `upstream` adds to it.
OUTSIDE = 75
PLACES = {("ion", "pays"): (10, 1.5), ("ion", HOSTILE): (5, 0), ("baseline", "cold"): (10, 0.5)}


def profiled_run(*, seed=0, rounds=6, samples=4000, outside=OUTSIDE, **changes):
    """Each process runs at its own pace, which is off by a tenth."""
    defaults = {"mitigations": [], "tests": ["a", "b", "c"], "cost": lambda prefs: 0}
    run = simulated_browser_run(seed=seed, rounds=rounds, **defaults | changes)
    (job,) = run.manifest.jobs
    rng = np.random.default_rng(seed)
    for line in run.measurements:
        for arm, sample in line.samples.items():
            pace = rng.lognormal(0, 0.1) * samples / 100
            pays = bool(job.plan.arm(arm).prefs)
            tiers, functions = {"ion": 0, "baseline": 0}, {}
            for (tier, function), (time, extra) in PLACES.items():
                functions[function] = int(rng.poisson(pace * (time + pays * extra)))
                tiers[tier] += functions[function]
            profile = Profile(int(rng.poisson(pace * outside)), tiers, functions, 1.5 * sample.time)
            line.samples[arm] = replace(sample, profile=profile)
    jobs = [job.model_copy(update={"profiled": True})]
    return Run(run.manifest.model_copy(update={"jobs": jobs}), run.measurements, [])


def jit_time_of(run):
    return analyse(run).jobs[0].jit_time


def test_a_cost_is_found_and_placed():
    found = jit_time_of(profiled_run(samples=10**7))
    assert found.arms["upstream"].value == pytest.approx(2, abs=0.02)
    assert [by_arm["upstream"].value for by_arm in found.by_test.values()] == pytest.approx(
        [2] * 3, abs=0.05
    )
    tiers = {tier: by_arm["upstream"].value for tier, by_arm in found.by_tier.items()}
    assert tiers == pytest.approx({"ion": 1.5, "baseline": 0.5}, abs=0.02)
    functions = {name: by_arm["upstream"].value for name, by_arm in found.by_function.items()}
    assert functions == pytest.approx({"pays": 1.5, "cold": 0.5, HOSTILE: 0}, abs=0.02)
    assert found.function_times == pytest.approx({"pays": 10, "cold": 10, HOSTILE: 5}, abs=0.02)
    assert (found.jit_share, found.profiler_slowdown) == pytest.approx((25, 50), abs=0.02)
    assert found.profiler_effect["upstream"].value == pytest.approx(0, abs=1e-6)


def test_the_intervals_cover_the_truth_nineteen_times_in_twenty():
    covered = []
    for seed in range(300):
        found = jit_time_of(profiled_run(seed=seed, rounds=3, samples=600))
        truths = [
            (found.control, 0),
            (found.arms["upstream"], 2),
            (found.by_tier["ion"]["upstream"], 1.5),
            (found.by_function[HOSTILE]["upstream"], 0),
        ]
        covered.append([cost.low < truth < cost.high for cost, truth in truths])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.035)


def test_shares_add_up():
    run = profiled_run(mitigations=["index_masking", "object_mitigations"], samples=10**6)
    found = jit_time_of(run)
    assert sum(share.value for share in found.shares.values()) == pytest.approx(found.total.value)
    assert found.total.value == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"mitigations": ["ssbd"]}, "SSBD"),
        ({"outside": 1}, "a spends too little time outside"),
        ({"outside": 0}, "too little time outside"),
        ({"samples": 20}, "too little time outside"),
    ],
)
def test_without_a_clock_there_is_a_reason_and_no_figure(changes, reason):
    run = profiled_run(**changes)
    report = compose(run.manifest, analyse(run))
    (row,) = (row for row in report.sheet.rows if "jit_time" in (row["quantity"], row.get("name")))
    assert row["quantity"] == "not_measurable"
    assert reason in row["note"]
    assert reason in markdown.render(report, "chart.svg")


def test_one_lost_profile_leaves_the_direct_figure():
    run = profiled_run()
    before = analyse(run).jobs[0].arms
    samples = run.measurements[4].samples
    samples["off"] = replace(samples["off"], profile=None, unprofiled="crashed")
    (job,) = analyse(run).jobs
    assert (job.jit_time.missing, job.jit_time.arms) == ("under the profiler, b crashed", {})
    assert job.arms == before


@pytest.mark.parametrize(("samples", "is_told"), [(10**6, True), (100, False)])
def test_the_headline_tells_of_a_cost_that_only_profiles_show(samples, is_told):
    run = profiled_run(samples=samples, presets=("upstream", "hardened"))
    first, *_ = markdown.render(compose(run.manifest, analyse(run)), "chart.svg").splitlines()
    assert "hardened, has no detectable cost" in first
    assert ("extra time in JIT code under hardened: +2.0%" in first) == is_told
    assert ("profiles" in first) == is_told


def test_the_report_says_when_no_part_stands():
    seen = set()
    for seed in range(6):
        run = profiled_run(seed=seed, samples=100)
        text = markdown.render(compose(run.manifest, analyse(run)), "chart.svg")
        section = text.partition("Where the time goes")[2].partition("\n#")[0]
        seen.add(("| **" in section, "none stands" in section))
    assert seen == {(True, False), (False, True)}


@pytest.mark.parametrize("strays", [1, 2, 12])
def test_a_few_stray_samples_do_not_pass_for_an_exact_cost(strays):
    """In one round of a factorial, nothing repeats a preset's process."""
    run = profiled_run(rounds=1, mitigations=SIX[:3], presets=("upstream", "hardened"))
    profile = (
        next(m for m in run.measurements if "hardened" in m.samples).samples["hardened"].profile
    )
    profile.tiers["wasm"] = profile.functions["stray"] = strays
    found = jit_time_of(run)
    assert ("stray" in found.by_function) == (strays == 12)
    cost = found.by_tier["wasm"]["hardened"]
    assert cost.high - cost.low > 4 * cost.value / strays
    assert cost.significant == (strays == 12)


def test_a_cost_that_stands_for_one_preset_alone_is_bold():
    run = profiled_run(samples=10**6, presets=("upstream", "hardened"))
    for line in run.measurements:
        line.samples["upstream"] = line.samples["off"]
    report = compose(run.manifest, analyse(run))
    assert re.search(r"\| pays \S+ \| [^*|]+\| \*\*\+1\.", markdown.render(report, "chart.svg"))
    assert re.search(r"pays \S+</th>\s*<td>[^<]+</td><td><b>\+1\.", page.render(report))


def test_the_report_names_what_pays_and_keeps_names_as_text():
    run = profiled_run(samples=10**6, presets=("upstream", "hardened"))
    report = compose(run.manifest, analyse(run))
    assert "| pays (10.0%) | **+1.5" in markdown.render(report, "chart.svg")
    html = page.render(report)
    assert "&lt;img src=x" in html and "<img src=x" not in html
    quantities = {row["quantity"] for row in report.sheet.rows}
    kinds = ("", "_control", "_difference", "_ratio", "_test", "_tier", "_function")
    assert {f"jit_time{kind}" for kind in kinds} < quantities


def test_a_run_that_cannot_tell_says_how_long_it_needs():
    short = analyse(profiled_run(rounds=8)).jobs[0].narrowing
    longer = analyse(profiled_run(rounds=short.rounds)).jobs[0]
    assert longer.widest_half_width == pytest.approx(short.half_width, rel=0.35)
    assert short.seconds == pytest.approx((short.rounds - 8) * 3 * 5)
    clear = profiled_run(cost=lambda prefs: 0.5 * bool(prefs))
    assert analyse(clear).jobs[0].narrowing is None
