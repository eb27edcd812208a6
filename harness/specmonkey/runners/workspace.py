"""A run's scratch folder, which leaves nothing behind even when the harness is killed outright.

A cleaner process waits for the harness's end of a pipe to close. It then kills whatever carries
this run's mark in its environment, and removes the scratch folder.
"""

import contextlib
import errno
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

from specmonkey.catalogue import without_stray_variables
from specmonkey.errors import UserError

if TYPE_CHECKING:
    from specmonkey.runners.view import ReusableView

_MARK = "SPECMONKEY_SCRATCH"
# From this very copy: on a lab's host, the one that is installed may be of another release.
_CLEANER = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import sweep; sweep()"
# A workload may remove its unfinished output as it fails, so a disk this near to full is full.
_FULL_BYTES = 32 * 2**20
_FULL_SHARE = 0.05


@dataclass(frozen=True)
class Workspace:
    scratch: Path
    # For every child. Start each in a session of its own: its whole group is killed with it.
    environment: dict[str, str]
    # For what is to be closed with it.
    resources: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    spare_views: list["ReusableView"] = field(default_factory=list)

    def close(self) -> None:
        self.resources.close()
        while self.spare_views:
            self.spare_views.pop().close()


@contextlib.contextmanager
def open_workspace() -> Iterator[Workspace]:
    # The cleaner makes the folder, so that there is no moment at which nobody would remove it.
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _CLEANER, Path(__file__).parents[2]],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as cleaner:
        assert cleaner.stdout
        scratch = os.fsdecode(cleaner.stdout.readline().removesuffix(b"\n"))
        if not scratch:
            raise UserError(
                "Cannot make a temporary folder.",
                "Free some space in /tmp, or set TMPDIR to a folder that has some.",
            )
        made = Workspace(Path(scratch), {**without_stray_variables(), _MARK: scratch})
        with contextlib.closing(made):
            yield made


def check_disk_space(folder: Path, said: str) -> None:
    """Raises OSError if a workload that failed in `folder`, saying that, had run out of space.

    That is no fault of its own, so its test is run again on resume.
    """
    lines = [line.strip()[:300] for line in said.strip().splitlines()]
    # Its own words may tell of another disk, or of a quota.
    for line in lines:
        for number in (errno.ENOSPC, errno.EDQUOT):
            if os.strerror(number).lower() in line.lower():
                raise OSError(number, line)
    if folder.exists() and _is_full(folder):
        last_words = f" (the workload said: {lines[-1]})" if lines else ""
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC) + last_words, str(folder))


def _is_full(folder: Path) -> bool:
    disk = os.statvfs(folder)
    if disk.f_flag & os.ST_RDONLY:
        return False
    # Some file systems count no blocks, or no inodes.
    least_blocks = min(_FULL_BYTES / disk.f_frsize, _FULL_SHARE * disk.f_blocks)
    return disk.f_bavail < least_blocks or (disk.f_files > 0 and disk.f_favail == 0)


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


def sweep() -> None:
    """The cleaner's whole work."""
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
