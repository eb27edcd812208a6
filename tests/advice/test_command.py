"""`specmonkey advise` in the real shell. tests/build/test_action.py has its failing statuses."""

import json
import os
from pathlib import Path

import pytest

from engine.preload import compile_preload
from instruments.examples import HOT
from measuring import ENOUGH_WORK, specmonkey, specmonkey_in_process


def test_a_project_is_checked_and_measured_under_each_preset(tmp_path, shell):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/index.js").write_text(HOT + ENOUGH_WORK)
    (tmp_path / "app/release.js").write_text("throw new Error('no part of the workload');")
    # On a CPU that needs no SSBD, `strict` runs whatever this host's kernel allows.
    needless = compile_preload(Path(__file__).parents[1] / "engine/not_affected.c", tmp_path)
    options = ["--rounds=3", "--preset=strict", "--fail-above=1000000", "--json", "--out=run"]
    environment = {**os.environ, "LD_PRELOAD": needless}
    done = specmonkey("advise", "app", "--engine", shell, *options, cwd=tmp_path, env=environment)
    assert done.returncode == 0 and "1 of 1 within the limit" in done.stderr, done.stderr
    advice = json.loads(done.stdout)
    assert advice["recommended"] == "hardened"
    off, upstream, hardened, strict = advice["presets"].values()
    assert off["check"]["places"]["index.js:1"] > 0
    for clean in (hardened, strict):
        assert clean["check"]["findings"] == 0 < clean["check"]["branches_checked"]
    assert all(each["extra_time"] for each in (upstream, hardened, strict))

    report = tmp_path / "run/report.md"
    written = report.read_text()
    report.unlink()
    assert specmonkey_in_process("report", "run", cwd=tmp_path).returncode == 0
    assert report.read_text() == written and "“hardened”" in written


def test_a_script_that_throws_gets_no_advice(tmp_path, shell):
    (tmp_path / "app.js").write_text("throw new Error('broken');")
    done = specmonkey_in_process("advise", "app.js", "--engine", shell, cwd=tmp_path)
    assert done.returncode == 2
    assert "No preset can be advised" in done.stdout and "broken" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.js"], "no file or folder"),
        (["page.html"], "not a script"),
        (["app.js", "--preset=hardend"], "Did you mean 'hardened'"),
        (["app.js", "--fail-above=much"], "not a percentage"),
        (["app.js", "--budget=2"], "not a length of time"),
        (["app.js", "--out=."], "in use"),
    ],
)
def test_bad_input_is_refused_before_any_build(tmp_path, arguments, words):
    (tmp_path / "app.js").touch()
    (tmp_path / "page.html").touch()
    done = specmonkey_in_process("advise", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr
