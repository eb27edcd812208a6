"""Unbox masking is priced on request, on top of `hardened`."""

import math

import pytest
from pytest import approx

from simulated import SILENT, simulated_plan, simulated_run
from specmonkey import catalogue
from specmonkey.analysis import analyse
from specmonkey.catalogue import UNBOX_MASKING
from specmonkey.report.run import compose
from specmonkey.report.writer import write_report


def cost(prefs):
    return math.log(1 + 0.05 * ("spectre.value_masking" in prefs) + 0.02 * (UNBOX_MASKING in prefs))


def priced():
    return simulated_run(mitigations=["unbox_masking"], tests=["a", "b"], noise=SILENT, cost=cost)


def report(folder, run):
    write_report(folder, compose(run.manifest, analyse(run)))
    return (folder / "report.md").read_text()


@pytest.mark.parametrize("design", ["factorial", "ladder", "solo", "leave-one-out", "versus"])
@pytest.mark.parametrize("codegen", ["hardened", "upstream"])
def test_it_has_one_arm_in_any_design(design, codegen):
    plan = simulated_plan(design, codegen=codegen, mitigations=["value_masking", "unbox_masking"])
    (arm,) = [arm for arm in plan.arms if arm.prefs.get(UNBOX_MASKING)]
    assert arm.name == "hardened+unbox_masking" and arm.name in plan.featured
    assert arm.prefs == catalogue.preset_changes(arm.name)


def test_the_report_gives_what_it_adds_to_hardened(tmp_path):
    run = priced()
    assert analyse(run).jobs[0].over_hardened["unbox_masking"].value == approx(2)
    assert "Unbox masking adds +2.0 points" in report(tmp_path, run)
    assert '"added_to_hardened","unbox_masking"' in (tmp_path / "estimates.csv").read_text()


def test_a_cpu_that_needs_it_gives_no_price(tmp_path):
    run = priced()
    states = run.manifest.jobs[0].states
    states["hardened"] = catalogue.where_cpu_needs_unbox_masking(states["hardened"])
    text = report(tmp_path, run)
    assert "both arms ran the same code" in text
    assert "Unbox masking adds" not in text
