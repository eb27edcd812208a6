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
from specmonkey.measure import run_folder
from specmonkey.measure.request import Limits
from specmonkey.records import load_run

pytestmark = pytest.mark.slow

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


def test_a_test_that_met_a_full_disk_is_not_marked_as_failed(tmp_path, shell, monkeypatch):
    monkeypatch.setattr("specmonkey.runners.workspace._is_full", lambda folder: True)
    (tmp_path / "a.js").write_text("throw new Error('cannot write')")
    with pytest.raises(OSError, match=f"{os.strerror(errno.ENOSPC)}.*cannot write"):
        run_request(tmp_path, workloads=["a.js"], engines=[shell])
    assert not load_run(tmp_path / "run").failures


# The command fills its own small disk, silently, in its second round.
ON_A_SMALL_DISK = """
mount -t tmpfs -o size=1m,nr_inodes=20 none disk && cd disk || exit
work='echo >> ../runs; [ $(wc -l < ../runs) != 4 ] || { eval "$FILL"; }; echo > out && rm out'
"$@" --mitigations=none --rounds=3 --out=../run -- sh -c "exec 2> /dev/null; $work"; echo status $?
"$@" --resume=../run; echo status $?
rm -f ./*
"$@" --resume=../run > /dev/null; echo status $?
"""


@pytest.mark.parametrize("fill", ["cat /dev/zero > big", "touch $(seq 30)"])
def test_a_full_disk_in_a_commands_folder_is_resumable(tmp_path, fill):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("no mount namespace can be made: use a host where `unshare -rm` works")
    (tmp_path / "disk").mkdir()
    done = specmonkey(
        "measure",
        prefix=["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh"],
        cwd=tmp_path,
        env={**os.environ, "FILL": fill},
    )
    assert done.stdout.splitlines() == ["status 2", "status 2", "status 0"], done.stderr
    assert done.stderr.count(f"{os.strerror(errno.ENOSPC)}: '{tmp_path}/disk'") == 2
    assert_whole(tmp_path / "run", 3)


def test_a_command_that_tells_of_a_full_disk_elsewhere_has_not_failed(tmp_path):
    script = "LC_ALL=C cp /bin/sh /dev/full; echo giving up >&2; exit 2"
    with pytest.raises(OSError, match="/dev/full"):
        run_request(tmp_path, command=["sh", "-c", script])
    assert not load_run(tmp_path / "run").failures


def test_resuming_a_run_in_which_every_test_failed_fails_too(tmp_path):
    assert run_request(tmp_path, command=["false"]).manifest.finished
    assert specmonkey("measure", "--resume=run", cwd=tmp_path).returncode == 1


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
