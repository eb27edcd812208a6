"""The runs in results/ open in this version, and still give the figures published from them."""

import csv

import pytest

from specmonkey.analysis import analyse
from specmonkey.paths import project_dir
from specmonkey.records import load_run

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
