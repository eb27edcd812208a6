"""The runs in results/ open in this version, and still give the figures published from them."""

import csv

import pytest
from scipy import stats

from specmonkey.analysis import analyse
from specmonkey.paths import project_dir
from specmonkey.records import Run, load_run

FOLDERS = sorted(path.parent for path in project_dir().glob("results/**/manifest.json"))


def test_the_readmes_run_is_among_them():
    assert project_dir() / "results/versus-octane" in FOLDERS


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_recorded_run_gives_its_published_figures(folder):
    with (folder / "estimates.csv").open(encoding="utf-8-sig", newline="") as file:
        published = {
            (row["job"], row["name"], row["quantity"] == "jit_time"): [
                float(row[key]) for key in ("value", "low", "high")
            ]
            for row in csv.DictReader(file)
            if row["quantity"] in ("share", "arm", "jit_time")
        }
    now = {
        (job.job, name, is_profiled): pytest.approx([cost.value, cost.low, cost.high], rel=1e-4)
        for job in analyse(load_run(folder)).jobs
        for is_profiled, costs in (
            (False, job.shares | job.arms),
            (True, job.jit_time.arms if job.jit_time else {}),
        )
        for name, cost in costs.items()
    }
    assert published
    assert published == now


def pairs_of_rounds_in_firefox():
    """Each is a run of its own, the shortest that gives figures. No two share a page's process."""
    for run in map(load_run, FOLDERS):
        if all(job.venue == "firefox" and len(job.plan.blocks) == 1 for job in run.manifest.jobs):
            for pair in range(max(line.round + 1 for line in run.measurements) // 2):
                lines = [line for line in run.measurements if line.round // 2 == pair]
                yield from analyse(Run(run.manifest, lines, run.failures)).jobs


def test_off_against_off_covers_zero_in_firefox():
    jobs = list(pairs_of_rounds_in_firefox())
    direct = [job.control for job in jobs if job.control]
    profiled = [job.jit_time.control for job in jobs if job.jit_time and job.jit_time.control]
    assert len(direct) >= 20
    for name, controls in (("direct", direct), ("jit_time", profiled)):
        covered = sum(control.low <= 0 <= control.high for control in controls)
        print(f"{name}: {covered} of {len(controls)}")
        assert stats.binomtest(covered, len(controls), 0.95).pvalue > 0.05
