"""What a comparison does not know is unknown, and never a cost of nothing or a pass."""

import json
import shutil
from dataclasses import replace

import pytest

from compare.hosts import costing, save
from measuring import specmonkey_in_process
from records.released import RUN
from simulated import simulated_run
from specmonkey.compare import compare_runs
from specmonkey.compare.gate import judge
from specmonkey.records import store
from specmonkey.report.compare import compose


def answer(folder):
    (sentence,) = compose(compare_runs([folder])).answers
    return sentence


def test_an_inconclusive_run_says_how_much_longer_it_needs(tmp_path):
    # Each line of a simulated run takes 5 s.
    run = simulated_run("ladder", rounds=1, tests=["a", "b", "c"])
    assert len(run.measurements) == 3
    save(tmp_path / "short", run)
    assert answer(tmp_path / "short").endswith(
        "the cost is unknown: there are too few rounds to tell a cost from noise. "
        "It needs about 15 s more, for 2 whole rounds."
    )
    save(tmp_path / "stopped", replace(run, measurements=run.measurements[:1]), finished=False)
    assert "It needs about 25 s more" in answer(tmp_path / "stopped")
    assert "the cost is unknown in all 2 runs" in answer(tmp_path)
    save(tmp_path / "enough", simulated_run("ladder", rounds=2, tests=["a", "b", "c"]))
    assert "unknown" not in answer(tmp_path / "enough")


def test_work_that_is_too_short_needs_more_work_and_not_more_rounds(tmp_path):
    save(tmp_path / "a", costing(5), slower=0.02)
    assert "unknown" in answer(tmp_path)
    assert "Give it at least 20 ms of work" in answer(tmp_path)
    assert not judge(compare_runs([tmp_path]), 1000).passed


def test_a_test_that_can_show_no_cost_is_a_gap_at_the_gate(tmp_path):
    run = costing(1)
    line = run.measurements[0]
    line.samples["off"] = replace(line.samples["off"], time=1e308)
    save(tmp_path / "a", run)
    checks = judge(compare_runs([tmp_path]), 1000).checks
    assert [c.detail for c in checks if c.verdict != "within"] == ["1 test can show no cost"]


@pytest.mark.parametrize("name", ["hardened", "index_masking", "mine", "strict"])
def test_a_cost_that_a_run_with_no_samples_lacks_is_missing(tmp_path, name):
    save(tmp_path / "a", costing(1, rounds=0, custom={"mine": {"planted": True}}), finished=False)
    assert {c.verdict for c in judge(compare_runs([tmp_path]), 1000, [name]).checks} == {"missing"}


def test_the_gate_refuses_half_of_a_stored_run_and_misses_an_empty_one(tmp_path):
    folder = shutil.copytree(RUN, tmp_path / "my run é")
    arguments = ("compare", folder, "--fail-above=1000", "--gate=hardened", "--json")
    log = folder / store.SAMPLES
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[: len(lines) // 2]))
    half = specmonkey_in_process(*arguments, cwd=tmp_path)
    assert half.returncode == 2
    assert "is damaged" in half.stderr
    log.write_text("")
    empty = specmonkey_in_process(*arguments, cwd=tmp_path)
    assert empty.returncode == 1, empty.stderr
    assert {c["verdict"] for c in json.loads(empty.stdout)["gate"]["checks"]} == {"missing"}
