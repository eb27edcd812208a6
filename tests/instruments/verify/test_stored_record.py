"""What `verify --out` stores."""

import json

import pytest

from instruments.examples import HOT, finding, result, site, verification
from specmonkey.errors import UserError
from specmonkey.instruments.verify.checker_log import Mutant
from specmonkey.instruments.verify.results import Mutation
from specmonkey.instruments.verify.stored_record import Record, record_of
from specmonkey.records.matrix import load_matrix

FOLDER = "/home/some one/work"


@pytest.mark.slow
def test_it_counts_all_and_stays_small_for_a_whole_suite():
    runs = [result(script=f"a/{n}.js", failure="never reached the JIT") for n in range(6_000)]
    runs += [result(script=f"b/{n}.js", failure=f"exited with status 3: {n}") for n in range(999)]
    runs += [
        result(script=f"c/{n // 2}.js", variant=str(n), findings=[finding()]) for n in range(7_000)
    ]
    record = record_of(verification(*runs), ["--jit-tests all"])
    totals = record.totals["hardened"]
    assert (totals.scripts, totals.runs, totals.findings) == (10_499, 13_999, 7_000)
    assert (totals.runs_not_checked, totals.branches_checked) == (6_999, 139_990)
    assert {cause: each.runs for cause, each in totals.not_checked.items()} == {
        "never reached the JIT": 6_000,
        "exited with status 3": 999,
    }
    assert [group.count for group in totals.finding_groups] == [7_000]
    assert len(record.model_dump_json(indent=1)) < 10_000


def test_it_has_no_folder_of_this_machine():
    where = site().model_copy(update={"op": "", "code": f"Ion: f ({FOLDER}/x.js:1:2)"})
    run = result(
        script=f"{FOLDER}/x.js",
        failure=f"exited with status 3: {FOLDER}/x.js:1:2 Error: can't open '{FOLDER}/y.js'",
        findings=[finding().model_copy(update={"branch": where, "access": where})],
        poisons=[Mutant(site=where, place="A.cpp:9", instruction="", outcome="survived")],
    )
    text = record_of(verification(run, mutation=Mutation.of([run])), []).model_dump_json()
    assert "x.js exited with status 3: x.js:1:2 Error: can't open 'y.js'" in text
    assert "A.cpp:9" in text
    assert not any(part in text for part in ("home", "some one", "work"))


def test_a_users_script_has_a_record_but_no_matrix(verify, tmp_path):
    (tmp_path / "app.js").write_text(HOT + "load(scriptPath + '.absent');")
    out = tmp_path / "record.json"
    done = verify(tmp_path / "app.js", "--preset=off", "--seed=2", "--repeat=2", "--out", out)
    record = Record.model_validate_json(out.read_text())
    assert record.exit_status == done.returncode == 1
    assert (record.subjects, list(record.bounds.seeds)) == (["app.js"], [2, 3])
    assert record.totals["off"].finding_groups and record.totals["off"].runs_not_checked == 1
    assert "GuardShape" in record.coverage["lir"].met
    assert tmp_path.name not in out.read_text()
    with pytest.raises(UserError, match="has no matrix"):
        load_matrix(out)


def test_a_matrix_of_the_first_format_opens_as_it_was(tmp_path):
    cells = {"hardened": {"findings": 0, "not_checked": []}}
    stored = {
        "format_version": 1,
        "specmonkey_version": "0.1.0",
        "engine": {"title": "SpiderMonkey 153", "digest": "f" * 64, "patched": True},
        "bounds": {"window": 200, "depth": 2, "visits": 3},
        "presets": ["hardened"],
        "rows": [{"kind": "dense", "title": "Load", "tier": "ion", "cells": cells}],
    }
    (tmp_path / "m.json").write_text(json.dumps(stored))
    matrix = load_matrix(tmp_path / "m.json")
    assert str(matrix.bounds) == "window 200, depth 2, visits 3"
    assert matrix.tally("hardened").startswith("1 of 1 kinds clean")
