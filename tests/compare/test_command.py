"""`specmonkey compare` as users meet it: folders in, files and an exit status out."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest

from compare.hosts import costing, cpu, make, save
from measuring import run_request, specmonkey, specmonkey_in_process
from specmonkey.compare import compare_runs
from specmonkey.compare.folders import MAX_RUNS, find_runs
from specmonkey.errors import UserError
from specmonkey.report.compare import compare_folders, compose


def test_runs_are_compared_and_gated(tmp_path):
    runs = [save(tmp_path / str(seed), costing(10, seed)) for seed in range(2)]
    gate = ("--gate", "hardened", "--fail-above")
    passed = specmonkey("compare", *runs, *gate, "50%", cwd=tmp_path)
    assert passed.returncode == 0, passed.stderr
    assert "passed: 2 of 2" in passed.stdout
    failed = specmonkey_in_process(
        "compare", *runs, *gate, "0", "--json", "--fleet", "40", cwd=tmp_path
    )
    assert failed.returncode == 1, failed.stderr
    printed = json.loads(failed.stdout)
    assert [check["verdict"] for check in printed.pop("gate")["checks"]] == ["above"] * 2
    assert printed == json.loads((tmp_path / "specmonkey-comparison/comparison.json").read_text())
    assert printed["fleet"] == 40


def test_a_real_command_measured_twice_in_one_boot_is_no_ladder(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        run_request(tmp_path / name, rounds=3, command=["true"])
    comparison = compare_runs([tmp_path / "a", tmp_path / "b"])
    (workload,) = comparison.workloads
    assert [outcome.run for outcome in workload.outcomes] == ["a/run", "b/run"]
    assert all(outcome.baseline_ms > 0 for outcome in workload.outcomes)
    assert comparison.boot_tables == []


def test_a_run_counts_once_however_it_is_named(tmp_path, monkeypatch):
    run = save(tmp_path / "runs/a", make())
    (tmp_path / "link").symlink_to(run)
    monkeypatch.chdir(run)
    here = run.relative_to(run)
    assert find_runs([here, here / "..", tmp_path / "link"]).runs == {"a": run}


def test_an_earlier_comparison_among_the_runs_is_replaced_and_not_compared(tmp_path):
    save(tmp_path / "a", make())
    for _ in range(2):
        comparison = compare_folders([tmp_path], tmp_path / "comparison")
    assert (list(comparison.runs), comparison.left_out) == (["a"], [])


def test_bad_input_is_refused_and_nothing_is_overwritten(tmp_path):
    run = save(tmp_path / "run", make())
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/report.md").write_text("mine")
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/samples.jsonl").touch()
    for folder, out, words in [
        (tmp_path / "absent", "out", "is not a folder"),
        (run / "manifest.json", "out", "is not a folder"),
        (tmp_path / "mine", "out", "holds none"),
        (tmp_path, "out", "has no manifest.json"),
        (run, "run", "is in use"),
        (run, "mine", "is in use"),
    ]:
        with pytest.raises(UserError, match=words):
            compare_folders([folder], tmp_path / out)
    with pytest.raises(UserError, match="no size for a fleet"):
        compare_folders([run], tmp_path / "out", fleet=0)
    assert (tmp_path / "mine/report.md").read_text() == "mine"
    assert not (tmp_path / "out").exists()


def test_too_many_runs_are_refused_before_any_is_read(tmp_path):
    for number in range(MAX_RUNS + 1):
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / "manifest.json").touch()
    with pytest.raises(UserError, match="more than 1000 runs"):
        compare_runs([tmp_path])


def test_a_folders_name_stays_text(tmp_path):
    save(tmp_path / "runs/=1+1<img src=x>\x1b[2J\udcff", costing(5))
    compare_folders([tmp_path / "runs"], tmp_path)
    for name in ("report.html", "report.md", "chart.svg"):
        text = (tmp_path / name).read_text()
        assert "1+1" in text and "\x1b" not in text
        assert not re.search(r"(?<!\\)<img", text)
    with (tmp_path / "estimates.csv").open() as file:
        assert {row["run"][:2] for row in csv.DictReader(file)} == {"'="}
    assert str(tmp_path) not in (tmp_path / "comparison.json").read_text()


@pytest.mark.parametrize("cpus", [1, 5, 100])
@pytest.mark.slow
def test_the_chart_of_a_hundred_runs_stays_short_and_the_tables_whole(tmp_path, cpus):
    for number in range(100):
        percent = 40 if number % cpus == 3 else 10
        save(tmp_path / f"runs/{number}", costing(percent, number, rounds=3), cpu(number % cpus))
    comparison = compare_folders([tmp_path / "runs"], tmp_path)
    svg = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert float(svg.get("height")) < 1600
    texts = [text.text or "" for text in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert not [text for text in texts if text.endswith("…") and "in between" not in text]
    assert any("8003" in text and "stands out" in text for text in texts) == (cpus > 1)
    table = compose(comparison).chapters[0].sections[0].blocks[2]
    assert {row.label for row in table.rows} >= {str(number) for number in range(100)}
