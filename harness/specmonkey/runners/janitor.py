"""Leaves no process or profile behind, even when the harness is killed outright.

A helper process waits for the harness's end of a pipe to close. It then kills whatever carries
this run's mark in its environment, and removes the scratch folder.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from specmonkey.environment import without_stray_variables

_MARK = "SPECMONKEY_SCRATCH"


@dataclass(frozen=True)
class Workspace:
    scratch: Path
    # For every child. Start each in a session of its own: its whole group is killed with it.
    environment: dict[str, str]


@contextlib.contextmanager
def workspace() -> Iterator[Workspace]:
    # The janitor makes the folder, so that there is no moment at which nobody would remove it.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as janitor:
        assert janitor.stdout
        scratch = janitor.stdout.readline().removesuffix("\n")
        yield Workspace(Path(scratch), {**without_stray_variables(), _MARK: scratch})


def _kill_marked(scratch: str) -> bool:
    marked = [
        process.pid
        for process in psutil.process_iter(["environ"])
        if (process.info["environ"] or {}).get(_MARK) == scratch
    ]
    for pid in marked:
        with contextlib.suppress(ProcessLookupError):
            if os.getpgid(pid) == pid:
                os.killpg(pid, signal.SIGKILL)
            os.kill(pid, signal.SIGKILL)
    return bool(marked)


def _sweep_after_harness() -> None:
    scratch = tempfile.mkdtemp(prefix="specmonkey-")
    try:
        print(scratch, flush=True)
        sys.stdin.read()
    finally:
        while _kill_marked(scratch):
            time.sleep(0.05)
        shutil.rmtree(scratch)


if __name__ == "__main__":
    _sweep_after_harness()
