"""Runs that are killed at a random moment. SPECMONKEY_TEST_KILLS sets how many."""

import contextlib
import os
import random
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from measuring import COMMAND, specmonkey, write_suite
from specmonkey.records import load_run

KILLS = int(os.environ.get("SPECMONKEY_TEST_KILLS", 2))
ROUNDS = 12
TESTS = ["a", "b"]
BODY = """
    harness.checkpoint();
    const start = harness.now();
    for (var i = 0, sum = 0; i < 3e6; i++) sum ^= i;
    harness.report(test, { time: harness.now() - start });
"""


@pytest.fixture(scope="module")
def measuring(tmp_path_factory, shell):
    """The arguments of a run, and how long it takes."""
    folder = tmp_path_factory.mktemp("kills")
    suite = folder / write_suite(folder / "suite", TESTS, BODY)
    arguments = ["measure", suite, f"--engine={shell}", "--mitigations=none", f"--rounds={ROUNDS}"]
    started = time.monotonic()
    assert specmonkey(*arguments, "--out=run", cwd=folder).returncode == 0
    return [*map(str, arguments), "--out=run"], time.monotonic() - started


def processes_using(scratch):
    everyone = psutil.process_iter(["environ"])
    return [p for p in everyone if (p.info["environ"] or {}).get("TMPDIR", "").startswith(scratch)]


def kill_after(seconds, arguments, options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, *arguments], **options, **quiet) as harness:
        with contextlib.suppress(subprocess.TimeoutExpired):
            harness.wait(seconds)
        harness.kill()
    return harness.returncode


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_resumes_to_a_full_result(tmp_path, measuring, seed):
    arguments, seconds = measuring
    (scratch := tmp_path / "tmp").mkdir()
    options = {"cwd": tmp_path, "env": {**os.environ, "TMPDIR": str(scratch)}}
    folder = tmp_path / "run"
    moments = random.Random(seed)
    # A run that ended before its moment shows nothing, so another is drawn.
    while (status := kill_after(moments.uniform(0, seconds), arguments, options)) == 0:
        shutil.rmtree(folder)
    assert status == -signal.SIGKILL

    deadline = time.monotonic() + 30
    while processes_using(str(scratch)) or any(scratch.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.05)

    had_begun = (folder / "manifest.json").exists()
    before = load_run(folder).measurements if had_begun else []
    print(f"begun {had_begun}, lines {len(before)}")
    done = specmonkey(*(["measure", "--resume=run"] if had_begun else arguments), **options)
    assert done.returncode == 0, done.stderr

    run = load_run(folder)
    assert run.manifest.finished and not run.failures
    assert run.measurements[: len(before)] == before
    assert [(line.round, line.test) for line in run.measurements] == [
        (number, test) for number in range(ROUNDS) for test in TESTS
    ]
    assert (folder / "report.html").read_text().rstrip().endswith("</html>")
    assert not processes_using(str(scratch))
