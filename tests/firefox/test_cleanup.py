"""No process, profile or temporary file outlives the harness, however that ends."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

HARNESS = """
import sys, time
from pathlib import Path
from specmonkey.plan.model import Arm
from specmonkey.runners.workspace import open_workspace
from specmonkey.runners.firefox import FirefoxRunner
from specmonkey.suites.workload import Workload

with open_workspace() as workspace:
    workload = Workload(None, "page", Path.cwd())
    runner = FirefoxRunner(Path(sys.argv[1]), workload, workspace, interleaved=True)
    print(workspace.scratch, flush=True)
    with runner.launch(Arm(name="off", prefs={}), 0) as worker:
        worker.begin([])
        print("frozen", flush=True)
        time.sleep(600)
"""


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    ("number", "moment"), [(signal.SIGKILL, "frozen"), (signal.SIGINT, "starting")]
)
def test_nothing_is_left(firefox, tmp_path, find_processes, eventually, number, moment):
    with subprocess.Popen(
        [sys.executable, "-c", HARNESS, firefox],
        cwd=tmp_path,
        env={**os.environ, "HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        # A shell starts background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as harness:
        try:
            scratch = harness.stdout.readline().strip()
            if moment == "frozen":
                assert harness.stdout.readline() == "frozen\n"
            eventually(lambda: len(find_processes(scratch)) > 3, seconds=60)
            processes = find_processes(scratch)
            assert Path(scratch).parent == tmp_path
        finally:
            harness.send_signal(number)

    eventually(lambda: not any(map(is_alive, processes)) and not find_processes(scratch))
    eventually(lambda: not list(tmp_path.iterdir()))
