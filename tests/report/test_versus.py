"""The versus design, from simulated samples to each format."""

import csv
import io
import math

import pytest
from pytest import approx
from rich.console import Console

from simulated import SILENT, Noise, simulated_run
from specmonkey.analysis import analyse
from specmonkey.catalogue import SSBD, UPSTREAM_CODEGEN
from specmonkey.report.formats.terminal import print_tables
from specmonkey.report.run import compose
from specmonkey.report.writer import write_report

QUIET = Noise(drift_within_block=0, placement=0, test=0.001, outlier_rate=0)


def cost(prefs):
    """Index masking costs 10% or 5%, and twice that on top of SSBD. No other is dear."""
    extra = prefs.get("spectre.index_masking", 0) * (0.1 if UPSTREAM_CODEGEN in prefs else 0.05)
    extra -= 0.01 * (prefs.get("spectre.value_masking", 0) and len(prefs) < 3)
    return math.log(1.3 * (1 + 2 * extra) if prefs.get(SSBD) else 1 + extra)


def versus_run(**changes):
    rows = ["index_masking", "value_masking", "ssbd"]
    defaults = {"mitigations": rows, "tests": ["a", "b"], "noise": SILENT, "cost": cost}
    return simulated_run("versus", **(defaults | changes))


@pytest.mark.parametrize("max_live_arms", [2, 6, 12])
def test_each_row_is_taken_over_its_own_base(max_live_arms):
    (job,) = analyse(versus_run(max_live_arms=max_live_arms)).jobs
    found = {
        name: (row.upstream.value, row.hardened.value, row.ratio and row.ratio.value)
        for name, row in job.versus.items()
    }
    assert found == {
        "presets": approx((10, 5, 0.5)),
        "index_masking": approx((10, 5, 0.5)),
        "value_masking": (approx(-1), approx(-1), None),
        "presets_on_ssbd": approx((20, 10, 0.5)),
    }
    assert job.versus_by_test["a"].value == approx(100 * (1.05 / 1.1 - 1))


def test_every_format_has_the_ratios(tmp_path):
    run = versus_run()
    estimates = analyse(run)
    write_report(tmp_path, compose(run.manifest, estimates))
    console = Console(file=io.StringIO(), width=200)
    print_tables(compose(run.manifest, estimates), console)
    pages = [(tmp_path / name).read_text() for name in ("report.md", "report.html")]
    for text in (*pages, console.file.getvalue()):
        assert "not clearly above zero" in text
        assert "No test is slower under hardened" in text
    for text in (*pages, console.file.getvalue(), (tmp_path / "chart.svg").read_text()):
        assert "All four on top of SSBD" in text
        assert "+20.0% (20.0 to 20.0)" in text
        assert "0.50 (0.50 to 0.50)" in text
    with (tmp_path / "estimates.csv").open() as file:
        rows = {r["name"]: r for r in csv.DictReader(file) if r["quantity"] == "versus_ratio"}
    assert rows["presets_on_ssbd"]["value"] == "0.5"
    assert rows["value_masking"]["value"] == ""
    assert "not clearly above zero" in rows["value_masking"]["note"]


def test_names_only_the_tests_that_are_slower_by_more_than_two_percent(tmp_path):
    tests = {"faster": (-1, 1), "a little": (0.3, 1), "much": (1, 1)}
    run = versus_run(
        mitigations=[],
        tests=tests,
        noise=QUIET,
        cost=lambda prefs: 0.05 * (bool(prefs) and UPSTREAM_CODEGEN not in prefs),
        unmeasurable={"ssbd": "the kernel refuses"},
    )
    write_report(tmp_path, compose(run.manifest, analyse(run)))
    text = (tmp_path / "report.md").read_text()
    assert "by significantly more than 2%: much." in text
    assert "| All four on top of SSBD | not measurable here: the kernel refuses" in text
    assert "Cost by mitigation" not in text


@pytest.mark.parametrize(
    ("mitigations", "precision", "warning"),
    [
        ([], 0.15, None),
        ([], 0.001, "±0.001 in the ratios was not reached. The widest interval is ±0.01"),
        (["value_masking"], 0.15, "A row has no ratio after 4 rounds."),
    ],
)
def test_precision_is_that_of_the_ratios(mitigations, precision, warning):
    run = versus_run(mitigations=mitigations, noise=QUIET)
    manifest = run.manifest.model_copy(update={"precision": precision})
    alerts = [a.text for a in compose(manifest, analyse(run)).alerts if "precision" in a.text]
    assert [warning in alert for alert in alerts] == ([True] if warning else [])
