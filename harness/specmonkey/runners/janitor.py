"""Leaves no process or profile behind, even when the harness is killed outright.

A helper process waits for the harness's end of a pipe to close. It then kills whatever carries
this run's mark in its environment, and removes the scratch folder.
"""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from specmonkey.environment import without_stray_variables
from specmonkey.errors import UserError

if TYPE_CHECKING:
    from specmonkey.runners.view.view import Lendable

_MARK = "SPECMONKEY_SCRATCH"


@dataclass(frozen=True)
class Workspace:
    scratch: Path
    # For every child. Start each in a session of its own: its whole group is killed with it.
    environment: dict[str, str]
    # For what is to be closed with it.
    resources: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    spare_views: list["Lendable"] = field(default_factory=list)

    def close(self) -> None:
        self.resources.close()
        while self.spare_views:
            self.spare_views.pop().close()


@contextlib.contextmanager
def workspace() -> Iterator[Workspace]:
    # The janitor makes the folder, so that there is no moment at which nobody would remove it.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as janitor:
        assert janitor.stdout
        scratch = os.fsdecode(janitor.stdout.readline().removesuffix(b"\n"))
        if not scratch:
            raise UserError(
                "Cannot make a temporary folder.",
                "Free some space in /tmp, or set TMPDIR to a folder that has some.",
            )
        made = Workspace(Path(scratch), {**without_stray_variables(), _MARK: scratch})
        with contextlib.closing(made):
            yield made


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
    try:
        # Unlike rmtree, it also removes what a workload or an overlay left without permissions.
        folder = tempfile.TemporaryDirectory(prefix="specmonkey-")
    except OSError:
        return
    with folder as scratch:
        try:
            os.write(sys.stdout.fileno(), os.fsencode(f"{scratch}\n"))
            sys.stdin.read()
        finally:
            while _kill_marked(scratch):
                time.sleep(0.05)


if __name__ == "__main__":
    _sweep_after_harness()
