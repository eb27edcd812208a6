"""Runs that are stopped, and go on."""

import errno
import os
import resource
import signal
import subprocess
import time

import psutil
import pytest

from measuring import COMMAND, run_request, specmonkey
from specmonkey.errors import UserError
from specmonkey.measure import folder as run_folder
from specmonkey.measure import session
from specmonkey.measure.request import Limits
from specmonkey.records import load_run

WORK = "for (var i = 0, s = 0; i < 1e7; i++) s ^= i;"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_whole(folder, rounds):
    run = load_run(folder)
    assert run.manifest.finished
    assert [line.round for line in run.measurements] == list(range(rounds))
    assert not (folder / run_folder.REQUEST).exists()


def ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_nothing_behind_and_resumes(tmp_path, shell, stop):
    (tmp_path / "a.js").write_text(WORK)
    (scratch := tmp_path / "tmp").mkdir()
    log = tmp_path / "run/samples.jsonl"
    arguments = ["a.js", f"--engine={shell}", "--mitigations=none", "--rounds=999", "--out=run"]
    with subprocess.Popen(
        [*COMMAND, "measure", *arguments],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        # A job started in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as harness:
        children = []

        def some_shells_are_alive():
            children[:] = psutil.Process(harness.pid).children(recursive=True)
            return len(children) > 2

        wait_for(lambda: log.exists() and log.read_text().count("\n") >= 2)
        wait_for(some_shells_are_alive)
        harness.send_signal(stop)
        said = harness.communicate()[1]
    assert ("--resume run" in said) == (stop != signal.SIGKILL)
    wait_for(lambda: all(map(ended, children)) and not any(scratch.iterdir()))

    before = load_run(tmp_path / "run").measurements
    done = specmonkey("measure", "--resume", tmp_path / "run", "--rounds", len(before) + 2, cwd="/")
    assert done.returncode == 0, done.stderr
    assert_whole(tmp_path / "run", len(before) + 2)
    assert load_run(tmp_path / "run").measurements[: len(before)] == before


def test_a_write_that_fails_halfway_loses_nothing(tmp_path):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    arguments = ["--mitigations=none", "--rounds=80", "--out=run", "--", "true"]
    stopped = specmonkey("measure", *arguments, cwd=tmp_path, preexec_fn=small_files)
    assert stopped.returncode == 2
    assert "--resume run" in stopped.stderr
    assert 0 < len(load_run(tmp_path / "run").measurements) < 80
    assert specmonkey("measure", "--resume=run", cwd=tmp_path).returncode == 0
    assert_whole(tmp_path / "run", 80)


def test_a_test_that_met_a_full_disk_is_not_marked_as_failed(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "_FULL_DISK_BYTES", 2**70)
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        run_request(tmp_path, command=["false"])
    assert not load_run(tmp_path / "run").failures


@pytest.fixture
def unfinished(tmp_path, shell):
    """The fields of a request whose budget ended inside its first round."""
    (tmp_path / "work").mkdir()
    for name in ("a.js", "b.js"):
        (tmp_path / "work" / name).write_text(WORK)
    engine = tmp_path / "js"
    engine.write_text(f'#!/bin/sh\nexec {shell} "$@"\n')
    engine.chmod(0o755)
    fields = {"workloads": ["work"], "engines": [engine]}
    run = run_request(tmp_path, limits=Limits(budget=0.001), **fields)
    assert ([line.test for line in run.measurements], run.manifest.finished) == (["a.js"], False)
    return fields


def test_a_round_is_finished_from_where_it_stopped(tmp_path, unfinished):
    run = run_request(tmp_path, resume=True, **unfinished)
    assert [(line.round, line.test) for line in run.measurements] == [(0, "a.js"), (0, "b.js")]


@pytest.mark.parametrize(
    ("file", "before", "after", "named"),
    [
        ("js", "exec", "exec ", "the engine of"),
        ("work/b.js", "1e7", "2e7", "the workload of"),
        ("run/manifest.json", '"kernel": "', '"kernel": "0', "the host's kernel"),
    ],
)
def test_resume_refuses_a_changed_setting(tmp_path, unfinished, file, before, after, named):
    path = tmp_path / file
    path.write_text(path.read_text().replace(before, after))
    with pytest.raises(UserError, match=named):
        run_request(tmp_path, resume=True, **unfinished)


def test_a_run_is_neither_overwritten_nor_written_twice_at_once(tmp_path, unfinished):
    with pytest.raises(UserError, match="unfinished run"):
        run_request(tmp_path, **unfinished)
    with run_folder.claimed(tmp_path / "run"), pytest.raises(UserError, match="Another specmonkey"):
        run_request(tmp_path, resume=True, **unfinished)
