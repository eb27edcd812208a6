"""One run of a command with all that it starts, daemons too: paused, timed and ended as one."""

import contextlib
import errno
import os
import re
import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.printable import readable
from specmonkey.runners.child import Child, how_it_ended, kernel_state_in
from specmonkey.runners.protocol import WorkloadFailure
from specmonkey.runners.view import View
from specmonkey.runners.workspace import check_disk_space

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
_MARKER = b"@"
_START_SECONDS = 60
_BUILD_TOOLS = {"make", "gmake", "ninja"}
_IDLE_BUILD = re.compile(r"Nothing to be done for |is up to date\.$|^ninja: no work to do")
_CHANGE_OF_FOLDER = re.compile(r": (Entering|Leaving) directory ")


@dataclass(frozen=True)
class Times:
    """In milliseconds."""

    wall: float
    cpu: float


class ProcessTree:
    def __init__(
        self,
        argv: Sequence[str],
        *,
        folder: Path,
        environment: Mapping[str, str],
        restrict: Mapping[str, bool],
        view: View | None,
    ) -> None:
        self._program = argv[0]
        self._folder = folder
        self._is_build = Path(argv[0]).name in _BUILD_TOOLS
        self._has_exited = False
        # Only its output tells that a build had nothing to do.
        output = "2" if self._is_build else "-"
        self._supervisor = Child(
            [sys.executable, "-I", "-S", str(_SUPERVISOR), output, *argv],
            folder=folder,
            environment=environment,
            restrict=restrict,
            view=view,
        )
        # Those that `pause` found.
        self._stopped: list[int] = []

    def await_start(self) -> Prefs:
        """The kernel's mitigations in force on the command."""
        match self._read(time.monotonic() + _START_SECONDS):
            case ["started", status]:
                return kernel_state_in(bytes.fromhex(status))
            case ["refused", number]:
                lacks_interpreter = int(number) == errno.ENOEXEC
                raise UserError(
                    f"Cannot start {readable(self._program)}: {os.strerror(int(number))}.",
                    "If it is a script, give it a #! line with no byte-order mark before it."
                    if lacks_interpreter
                    else "Give a program that runs from this folder, and whose #! line, if it has "
                    "one, does not end in CRLF; for shell syntax use `-- sh -c '...'`.",
                )
        raise WorkloadFailure("did not start")

    def run(self, seconds: float) -> Times | None:
        """Lets it go on. If it has not ended in `seconds`, it is paused and there are no times."""
        deadline = time.monotonic() + seconds
        _signal_each(self._stopped, signal.SIGCONT)
        self._supervisor.resume()
        self._stopped = []
        while message := self._read(deadline):
            match message:
                case ["exited", "0"]:
                    self._has_exited = True
                case ["exited", code]:
                    raise self._failure("", int(code))
                case ["orphan", code]:
                    raise self._failure("left a child in the background, which ", int(code))
                case ["timed", wall, cpu]:
                    self._check_worked()
                    return Times(float(wall) * 1000, float(cpu) * 1000)
        self._pause()
        return None

    def check_no_stragglers(self) -> None:
        """For when its time is up: fails if the command has ended, and its children have not."""
        if self._has_exited:
            names = set()
            for pid in self._stopped:
                with contextlib.suppress(psutil.Error):
                    names.add(readable(psutil.Process(pid).name()))
            raise WorkloadFailure(
                f"exited, but left children that did not end in time: {', '.join(sorted(names))} "
                "(see --timeout; start a server or a build daemon before measuring)"
            )

    def _read(self, deadline: float) -> list[str]:
        message = self._supervisor.read_message(_MARKER, deadline)
        if message is None and self._supervisor.exit_code is not None:
            raise WorkloadFailure(self._supervisor.how_it_ended())
        return (message or b"").decode().split()

    def _last_words(self) -> str:
        self._pause()
        self._supervisor.catch_up(_MARKER)
        return self._supervisor.errors

    def _failure(self, subject: str, code: int) -> WorkloadFailure:
        said = self._last_words()
        check_disk_space(self._folder, said)
        return WorkloadFailure(subject + how_it_ended(code, said))

    def _check_worked(self) -> None:
        if not self._is_build:
            return
        lines = [s for s in self._last_words().splitlines() if not _CHANGE_OF_FOLDER.search(s)]
        if lines and all(map(_IDLE_BUILD.search, lines)):
            raise WorkloadFailure(
                f"had nothing to do ({lines[-1][:100]}). Give --prepare a command that undoes "
                "its work, such as --prepare 'make clean'"
            )

    def _pause(self) -> None:
        self._supervisor.pause()
        if self._supervisor.exit_code is None:
            self._stopped = list(_stop_descendants(self._supervisor.pid))

    def close(self) -> None:
        found: set[int] = set()
        self._pause()
        # One whose parent ended during the search has moved to where the search had been.
        while not found.issuperset(self._stopped):
            found.update(self._stopped)
            self._pause()
        _signal_each(self._stopped, signal.SIGKILL)
        self._supervisor.close()


def _stop_descendants(root: int) -> Iterator[int]:
    """Each is stopped before its children are read, so that it starts no more."""
    parents = [root]
    while parents:
        # psutil would read all of /proc, at the end of every turn.
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            for thread in Path(f"/proc/{parents.pop()}/task").iterdir():
                children = [int(pid) for pid in (thread / "children").read_bytes().split()]
                _signal_each(children, signal.SIGSTOP)
                parents += children
                yield from children


def _signal_each(pids: Sequence[int], number: signal.Signals) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)
