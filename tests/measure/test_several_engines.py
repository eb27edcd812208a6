"""Several engines in one run."""

import csv
import json
import shlex

import pytest

from measuring import resume_run, run_request, specmonkey, write_suite
from specmonkey.errors import UserError
from specmonkey.records import load_run

# It tells which engine it is in by the wrapper's variable, and reports a time made from that.
BODY = """
    const factor = Number(os.getenv("FACTOR"));
    if (test === "brittle" && factor === 2) throw new Error("not here");
    harness.checkpoint();
    harness.report(test, { time: 100 * factor + Math.random() / 100 });
"""


@pytest.fixture
def engines(tmp_path, shell):
    wrappers = [tmp_path / "js-1", tmp_path / "js=2"]
    for factor, path in enumerate(wrappers, 1):
        path.write_text(f'#!/bin/sh\nFACTOR={factor} exec {shlex.quote(str(shell))} "$@"\n')
        path.chmod(0o755)
    return wrappers


def test_each_engine_has_its_costs_and_the_report_their_difference(tmp_path, engines):
    suite = write_suite(tmp_path / "suite", ["a", "brittle", "b"], BODY)
    named = [f"--engine=old={engines[0]}", f"--engine=new={engines[1]}"]
    options = ["--mitigations=none", "--rounds=2", "--out=run", "--json"]
    done = specmonkey("measure", suite, *named, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr

    run = load_run(tmp_path / "run")
    old, new = run.manifest.jobs
    assert (old.engine_name, new.engine_name) == ("old", "new")
    assert old.engine.digest != new.engine.digest
    assert old.states.keys() == new.states.keys() == {"off", "control", "upstream", "hardened"}
    assert [line.job for line in run.measurements] == [old.name, new.name] * 4
    assert [line.arm.endswith(" on new") for line in run.failures] == [True, False]

    estimates = json.loads(done.stdout)
    assert [job["tests"] for job in estimates["jobs"]] == [["a", "b"]] * 2
    (difference,) = estimates["engines"]
    assert difference["times"]["off"]["value"] == pytest.approx(100, abs=0.1)
    assert difference["arms"]["hardened"]["value"] == pytest.approx(0, abs=0.1)
    with (tmp_path / "run/estimates.csv").open(encoding="utf-8-sig") as file:
        assert {"engine_time", "engine_arm"} <= {row["quantity"] for row in csv.DictReader(file)}

    compared = specmonkey("compare", "run", "--out=compared", "--json", cwd=tmp_path)
    titles = [workload["title"] for workload in json.loads(compared.stdout)["workloads"]]
    assert titles == ["Ours in the shell “old”", "Ours in the shell “new”"]

    specmonkey("measure", suite, "--engine", engines[0], *options, "--out=alone", cwd=tmp_path)
    compared = specmonkey("compare", "run", "alone", "--out=both", cwd=tmp_path)
    assert "matched by name" in compared.stdout


def test_a_stop_between_two_engines_lines_runs_that_test_again(tmp_path, engines):
    def interrupt(run, line):
        if line:
            raise KeyboardInterrupt

    suite = write_suite(tmp_path / "suite", ["a"], BODY)
    options = {"engines": engines, "engine_names": ["old", "new"], "listener": interrupt}
    with pytest.raises(KeyboardInterrupt):
        run_request(tmp_path, workloads=[suite], rounds=2, **options)

    kept = engines[1].read_text()
    engines[1].write_text(f"{kept}\n")
    with pytest.raises(UserError, match=r"the engine of suite \(shell\) on new"):
        resume_run(tmp_path / "run")
    engines[1].write_text(kept)

    run = resume_run(tmp_path / "run")
    assert run.manifest.finished
    steps = [(line.job.split()[-1], line.round) for line in run.measurements]
    assert steps == [("old", 0), ("old", 0), ("new", 0), ("old", 1), ("new", 1)]


def test_a_path_with_an_equals_sign_is_still_a_path(tmp_path, engines):
    suite = write_suite(tmp_path / "suite", ["a"], BODY)
    options = ["--mitigations=none", "--rounds=1", "--out=run"]
    done = specmonkey("measure", suite, "--engine=js=2", *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (job,) = load_run(tmp_path / "run").manifest.jobs
    assert (job.name, job.engine_name, job.group) == ("suite (shell)", None, None)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["", ""], "not both have a name"),
        (["", "new"], "not both have a name"),
        (["same", "same"], "Two engines are named 'same'"),
        (list("abcdefg"), "the limit of 6"),
    ],
)
def test_engines_that_cannot_run_together_are_refused(tmp_path, shell, names, message):
    options = {"engines": [shell] * len(names), "engine_names": names}
    with pytest.raises(UserError, match=message):
        run_request(tmp_path, workloads=["planted"], **options)


def test_a_lab_refuses_named_engines(tmp_path, shell):
    named = [f"--engine={name}={shell}" for name in ("old", "new")]
    done = specmonkey("lab", "run", "planted", *named, cwd=tmp_path)
    assert done.returncode == 2 and "A lab runs one engine of each kind" in done.stderr
