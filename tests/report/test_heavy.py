"""The heavy options, from a plan and simulated samples to the report."""

import csv
import math

import pytest
from pytest import approx

from simulated import SILENT, simulated_plan, simulated_run
from specmonkey.analysis import analyse
from specmonkey.catalogue import (
    DIRECT_BRANCHES,
    FENCES,
    HEAVY_OPTIONS,
    RANDPOLINE,
    RANDPOLINE_SLOTS,
    RETPOLINE,
    refuse_conflicts,
)
from specmonkey.report.run import compose
from specmonkey.report.writer import write_report

OWN_ARMS = {
    "far": {RETPOLINE: True, DIRECT_BRANCHES: False},
    "wide": {RANDPOLINE: True, RANDPOLINE_SLOTS: 65536},
}


def cost(prefs):
    extra = 0.2 * (RETPOLINE in prefs) + 0.05 * (RANDPOLINE in prefs) + 9 * (FENCES in prefs)
    return math.log(1 + extra + 0.07 * (prefs.get(DIRECT_BRANCHES) is False))


@pytest.mark.parametrize("design", ["factorial", "ladder", "solo", "leave-one-out", "versus"])
def test_each_runs_alone_in_any_design(design):
    plan = simulated_plan(design, mitigations=["index_masking", *HEAVY_OPTIONS])
    assert not set(plan.factors) & set(HEAVY_OPTIONS)
    assert set(plan.featured) > set(HEAVY_OPTIONS)
    assert {name for block in plan.blocks for name in block} == {arm.name for arm in plan.arms}
    for name, option in HEAVY_OPTIONS.items():
        assert plan.arm(name).prefs == option.prefs
    for arm in plan.arms:
        refuse_conflicts(arm.prefs, arm.name)


def test_the_report_has_throughput_ratio_gain_and_entropy(tmp_path):
    mitigations = ["fences", "retpoline", "randpoline"]
    run = simulated_run(
        mitigations=mitigations, custom=OWN_ARMS, tests=["a", "b"], noise=SILENT, cost=cost
    )
    estimates = analyse(run)
    assert estimates.jobs[0].randpoline_over_retpoline.value == approx(0.25)
    assert {name: gain.value for name, gain in estimates.jobs[0].direct_branch_gains.items()} == {
        "retpoline": approx(7)
    }
    write_report(tmp_path, compose(run.manifest, estimates))
    text = (tmp_path / "report.md").read_text()
    for words in (
        "0.100 (0.100 to 0.100)",
        "| 0.071 | 0.041 | 0.060 | 0.063 | 0.077 | 0.230 |",
        "0.25 times what the retpoline adds",
        "Under randpoline, each site's slot has 10 bits",
        "Under wide, each site's slot has 16 bits",
    ):
        assert words in text
    with (tmp_path / "estimates.csv").open(encoding="utf-8-sig", newline="") as file:
        quantities = {row["quantity"] for row in csv.DictReader(file)}
    assert quantities > {"randpoline_over_retpoline", "direct_branch_gain"}
