"""Measuring any program, and the kernel's controls."""

import contextlib
import json
import os
import select
import shutil
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from measuring import resume_run, run_request, specmonkey
from needs import needs_ssbd
from specmonkey.errors import UserError
from specmonkey.runners.command.process_tree import ProcessTree

pytestmark = pytest.mark.slow


@pytest.fixture
def log():
    """A file that a command can write to from inside a view too."""
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as file:
        yield file.name


def samples_of(run):
    assert not run.failures
    return [sample for line in run.measurements for sample in line.samples.values()]


@needs_ssbd
@pytest.mark.parametrize("schedule", [None, "interleaved"])
def test_the_command_itself_sees_each_arms_setting(tmp_path, log, schedule):
    command = ["sh", "-c", "grep Speculation_Store /proc/self/status >> $0", log]
    run = run_request(tmp_path, command=command, mitigations=["ssbd"], schedule=schedule, warmup=0)
    (line,) = run.measurements
    assert set(line.samples) == {"off", "control", "ssbd"}
    seen = sorted(text.split("\t")[1] for text in Path(log).read_text().splitlines())
    assert seen == ["thread mitigated", "thread vulnerable", "thread vulnerable"]


def test_a_failing_command_is_named_with_its_last_words(tmp_path):
    run = run_request(tmp_path, command=["sh", "-c", "echo no luck >&2; exit 3"])
    assert [failure.reason for failure in run.failures] == ["exited with status 3: no luck"]


def test_an_engines_mitigation_is_not_measurable_for_a_command(tmp_path):
    run = run_request(tmp_path, command=["true"], mitigations=["index_masking"])
    assert list(run.manifest.jobs[0].unmeasurable) == ["index_masking"]
    with pytest.raises(UserError, match="cannot set"):
        run_request(tmp_path / "b", command=["true"], arms={"a": {"spectre.index_masking": True}})


def test_words_after_the_dashes_reach_the_command_as_they_are(tmp_path):
    words = ["--json", "a b", "$HOME;", "--", "*"]
    save = "import json, sys; json.dump(sys.argv[1:], open('words', 'w'))"
    options = ["--rounds=2", "--json", "--out=run"]
    done = specmonkey("measure", *options, "--", sys.executable, "-c", save, *words, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "words").read_text()) == words
    assert json.loads(done.stdout)["jobs"][0]["rounds"] == 2


@pytest.mark.parametrize(
    "script",
    [
        "( sleep 0.2; echo done >> log ) &",
        "env -i setsid -f sh -c 'sleep 0.2; echo done >> log' > /dev/null 2>&1",
    ],
)
def test_children_in_the_background_are_waited_for_and_timed(tmp_path, script):
    samples = samples_of(run_request(tmp_path, command=["sh", "-c", script], warmup=0))
    assert (tmp_path / "log").read_text() == "done\n" * len(samples)
    assert min(sample.time for sample in samples) >= 200


@pytest.mark.parametrize("schedule", [None, "interleaved"])
def test_a_daemons_cpu_time_is_the_commands(tmp_path, schedule):
    spin = "import time\nwhile time.process_time() < 0.1: pass"
    command = ["setsid", "-f", sys.executable, "-S", "-c", spin]
    samples = samples_of(run_request(tmp_path, command=command, warmup=0, schedule=schedule))
    assert min(sample.time if schedule else sample.cpu for sample in samples) >= 99


@pytest.mark.parametrize(("schedule", "warmup"), [(None, 1), (None, 0), ("interleaved", 0)])
def test_a_daemon_that_stays_fails_the_test_by_name_and_is_ended(tmp_path, log, schedule, warmup):
    command = ["sh", "-c", 'env -i setsid sleep 600 & echo $! > "$0"', log]
    run = run_request(tmp_path, command=command, timeout=1, schedule=schedule, warmup=warmup)
    assert "left children that did not end in time: sleep" in run.failures[0].reason
    with contextlib.suppress(ProcessLookupError):
        daemon = os.pidfd_open(int(Path(log).read_text()))
        assert select.select([daemon], [], [], 60)[0]
        os.close(daemon)


def test_a_child_that_fails_in_the_background_fails_the_test(tmp_path):
    script = "( while kill -0 $$ 2> /dev/null; do :; done; echo lost >&2; exit 4 ) &"
    (failure,) = run_request(tmp_path, command=["sh", "-c", script]).failures
    assert failure.reason == "left a child in the background, which exited with status 4: lost"


def test_a_script_may_dismiss_its_own_helpers(tmp_path):
    script = "sleep 600 & trap '' TERM; kill 0; yes | head -1"
    assert samples_of(run_request(tmp_path, command=["sh", "-c", script]))


def test_a_slow_first_run_is_no_sample(tmp_path):
    script = (
        "test -e cache || { sleep 0.3; touch cache; echo cold >> log; exit; }; echo warm >> log"
    )
    first, *later = samples_of(run_request(tmp_path, rounds=2, command=["sh", "-c", script]))
    assert (tmp_path / "log").read_text().split() == ["cold", *["warm"] * (1 + len(later))]
    assert len(first.warmups) == 1 and first.warmups[0] >= 300
    assert not any(sample.warmups for sample in later)


def test_prepare_comes_before_every_run_and_if_it_fails_nothing_is_lost(tmp_path):
    prepare = "--prepare=printf p >> log; test $(wc -c < log) != 11 || { echo dirty >&2; exit 5; }"
    options = [prepare, "--warmup=3", "--mitigations=none", "--rounds=2", "--out=run"]
    stopped = specmonkey("measure", *options, "--", "sh", "-c", "printf c >> log", cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "pc" * (3 + 2) + "p"
    assert stopped.returncode == 2
    assert "--prepare exited with status 5: dirty" in stopped.stderr
    assert "--resume run" in stopped.stderr
    assert [line.round for line in resume_run(tmp_path / "run").measurements] == [0, 1]
    assert (tmp_path / "log").read_text() == "p".join(["pc" * (3 + 2)] * 2)


def test_prepare_is_not_timed(tmp_path):
    spin = f"{sys.executable} -S -c 'import time\nwhile time.process_time() < 0.2: pass'"
    run = run_request(tmp_path, command=["true"], prepare=spin, warmup=0)
    assert max(sample.cpu for sample in samples_of(run)) < 200
    assert run.manifest.jobs[0].workload.prepare == spin


@pytest.mark.parametrize("rule", ["out:", "all: out\nout:"])
def test_a_build_with_nothing_to_do_is_not_timed(tmp_path, monkeypatch, rule):
    monkeypatch.setenv("LC_ALL", "C")
    (tmp_path / "Makefile").write_text(f"{rule}\n\t@touch out; echo >> log\nclean:\n\trm -f out\n")
    run = run_request(tmp_path, command=["make", "-j8", "-w"])
    assert not run.measurements
    assert "had nothing to do" in run.failures[0].reason and "--prepare" in run.failures[0].reason
    shutil.rmtree(tmp_path / "run")
    (tmp_path / "log").unlink()
    samples = samples_of(run_request(tmp_path, command=["make", "-j8"], prepare="make clean"))
    assert (tmp_path / "log").read_text() == "\n" * (1 + len(samples))


def test_arms_that_run_side_by_side_keep_a_view_each(tmp_path, log):
    (tmp_path / "runs").write_text("")
    command = ["sh", "-c", 'test -e ready; rm ready; echo >> runs; wc -l < runs >> "$0"', log]
    options = {"schedule": "interleaved", "prepare": "touch ready", "rounds": 2}
    assert samples_of(run_request(tmp_path, command=command, **options))
    assert Path(log).read_text().split() == ["1", "1", "2", "2", "3", "3"]
    assert (tmp_path / "runs").read_text() == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "runs"]


@pytest.mark.parametrize(
    ("text", "named"), [("\ufeff#!/bin/sh\n", "byte-order mark"), ("#!/bin/sh\r\n", "CRLF")]
)
def test_a_script_that_the_kernel_cannot_start_is_refused_with_the_cause(tmp_path, text, named):
    (script := tmp_path / "mon script é").write_bytes(text.encode())
    script.chmod(0o755)
    with pytest.raises(UserError, match=named):
        run_request(tmp_path, command=["./mon script é"])


def test_a_daemon_is_paused_between_turns(tmp_path, log):
    argv = ["setsid", "-f", "sh", "-c", 'echo $$ > "$0"; while :; do :; done', log]
    options = {"folder": tmp_path, "environment": os.environ, "restrict": {}, "view": None}
    with contextlib.closing(ProcessTree(argv, **options)) as family:
        family.await_start()
        deadline, status = time.monotonic() + 20, None
        while status != psutil.STATUS_STOPPED:
            assert time.monotonic() < deadline
            assert not family.run(0.01)
            time.sleep(0.1)
            pid = Path(log).read_text()
            status = pid and psutil.Process(int(pid)).status()
