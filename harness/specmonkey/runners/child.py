"""A child process that can be paused, resumed, talked to and charged for its CPU time."""

import contextlib
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from specmonkey.catalogue import KERNEL_MITIGATIONS, Prefs, PrefValue
from specmonkey.host import libc, speculation
from specmonkey.plan.model import Arm
from specmonkey.runners.protocol import check_state
from specmonkey.runners.view import View

# Enough for an error's message to outlast the 128 frames that the shell prints after it.
_KEPT_BYTES = 2**18
# So that a child that prints without end cannot keep its reader to itself.
_READS_AT_ONCE = 16
_NAMES_AN_ERROR = re.compile(r"Error: |uncaught exception: |^Unhandled rejection: ")


class Child:
    """Starts running at once, in a session of its own, so that signals reach its children too."""

    def __init__(
        self,
        argv: Sequence[str],
        *,
        folder: Path,
        environment: Mapping[str, str],
        restrict: Mapping[str, bool],
        view: View | None = None,
    ) -> None:
        def set_up() -> None:
            if view:
                view.enter()
            for control, restricted in restrict.items():
                speculation.restrict(control, restricted)

        self._process = subprocess.Popen(
            argv,
            cwd=folder,
            env={**environment, **view.environment} if view else environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            # With one, Python copies its whole address space for each child.
            preexec_fn=set_up if restrict or view else None,
        )
        self.pid = self._process.pid
        # Set once it has ended; negative for a signal.
        self.exit_code: int | None = None
        # Whether a process that it started was still there at its end.
        self.left_children = False
        self._final_cpu_seconds = 0.0
        self._output = self._errors = b""
        self._exit_event = os.pidfd_open(self.pid)
        self._pipes = [pipe for pipe in (self._process.stdout, self._process.stderr) if pipe]

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def terminate(self) -> None:
        """Asks it to end."""
        self._signal(signal.SIGTERM)

    def _signal(self, number: signal.Signals) -> None:
        if self.exit_code is None:
            os.killpg(self.pid, number)

    def send(self, line: str) -> None:
        assert self._process.stdin
        # If it has died, the next read says how.
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(f"{line}\n".encode())

    def end_input(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()

    def read_message(self, marker: bytes, deadline: float) -> bytes | None:
        """What follows `marker` on the next line that has it; None at `deadline` or the end."""
        while True:
            _, marked, rest = self._output.partition(marker)
            message, complete, later = rest.partition(b"\n")
            if complete:
                self._output = later
                return message
            if not marked:
                self._output = self._output[-len(marker) :]
            if not self._poll(deadline):
                return None

    def wait(self, deadline: float) -> None:
        """Lets it run, dropping its output, until it ends or until `deadline`."""
        while self._poll(deadline):
            self._output = b""

    def catch_up(self, marker: bytes) -> list[bytes]:
        """Notes its end, and gives the messages that it has sent, without waiting for more."""
        messages = []
        for _ in range(_READS_AT_ONCE):
            if self.exit_code is not None or not self._take_in(0):
                break
            while (message := self.read_message(marker, deadline=0)) is not None:
                messages.append(message)
        return messages

    def _poll(self, deadline: float) -> bool:
        """Takes in some output. False once there is no more to wait for."""
        timeout = deadline - time.monotonic()
        if self.exit_code is not None or timeout <= 0:
            return False
        self._take_in(timeout)
        return True

    def _take_in(self, timeout: float) -> bool:
        """Whether anything happened."""
        watched = [*(pipe.fileno() for pipe in self._pipes), self._exit_event]
        ready, _, _ = select.select(watched, [], [], timeout)
        if ready == [self._exit_event]:
            # Its children inherit its pipes, even those that leave its session.
            self.left_children = not all(map(_has_no_writer, self._pipes))
            self._reap()
        for pipe in [pipe for pipe in self._pipes if pipe.fileno() in ready]:
            data = pipe.read(65536)
            if not data:
                self._pipes.remove(pipe)
            elif pipe is self._process.stdout:
                self._output += data
            else:
                self._errors = (self._errors + data)[-_KEPT_BYTES:]
        return bool(ready)

    def _reap(self) -> None:
        # Until it is reaped its id cannot be reused, so this reaches its own group and no other.
        self._signal(signal.SIGKILL)
        _, status, usage = os.wait4(self.pid, 0)
        self.exit_code = self._process.returncode = os.waitstatus_to_exitcode(status)
        self._final_cpu_seconds = usage.ru_utime + usage.ru_stime

    def cpu_seconds(self) -> float:
        """User and system time. It is exact while the child is off the CPU, or has ended."""
        if self.exit_code is not None:
            return self._final_cpu_seconds
        return libc.cpu_seconds(self.pid)

    def kernel_state(self) -> Prefs:
        """The kernel's mitigations in force on its main thread."""
        return kernel_state_in(speculation.status_of(self.pid))

    @property
    def errors(self) -> str:
        """The end of its standard error."""
        return self._errors.decode(errors="replace")

    def how_it_ended(self) -> str:
        assert self.exit_code is not None
        return how_it_ended(self.exit_code, self.errors)

    def close(self) -> None:
        if self.exit_code is None:
            self._reap()
        os.close(self._exit_event)
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            if pipe:
                pipe.close()


def how_it_ended(exit_code: int, errors: str) -> str:
    if exit_code < 0:
        ending = f"was ended by a signal ({signal.strsignal(-exit_code)})"
    else:
        ending = f"exited with status {exit_code}"
    lines = errors.strip().splitlines()
    # A stack, or a quote of the source, may follow the line that names the error.
    said = [line for line in lines if _NAMES_AN_ERROR.search(line)] or lines
    return f"{ending}: {said[-1][:300]}" if said else ending


def _has_no_writer(pipe: IO[bytes]) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLHUP)
    return bool(poll.poll(0))


def wait_for_an_end(children: Iterable[Child], seconds: float) -> None:
    """Sleeps until one of them ends, or for `seconds`. Their output does not wake it."""
    select.select([child._exit_event for child in children], [], [], seconds)


@contextlib.contextmanager
def on_one_cpu() -> Iterator[None]:
    """Keeps this thread, and the children that it starts, on one CPU.

    All arms then meet the same noise. And a child is off the CPU whenever this thread reads its
    clock, which the kernel otherwise brings up to date only at each tick.
    """
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def controls_for(prefs: Mapping[str, PrefValue]) -> dict[str, bool]:
    """The setting for each control that the kernel offers, so that none is merely inherited."""
    return {
        control: bool(prefs.get(mitigation.pref))
        for control, mitigation in KERNEL_MITIGATIONS.items()
        if not speculation.why_fixed(control)
    }


def kernel_state_in(status: bytes) -> Prefs:
    """The kernel's mitigations in force, by a process's status file."""
    return {
        mitigation.pref: speculation.is_restricted_in(control, status)
        for control, mitigation in KERNEL_MITIGATIONS.items()
    }


def expected_kernel_state(prefs: Mapping[str, PrefValue]) -> Prefs:
    """What `kernel_state` must be on this host, for an arm with these prefs."""
    return {
        mitigation.pref: speculation.will_be_restricted(
            control, asked=bool(prefs.get(mitigation.pref))
        )
        for control, mitigation in KERNEL_MITIGATIONS.items()
    }


def check_kernel_state(arm: Arm, found: Prefs) -> Prefs:
    """As `check_state`, for a program that has no prefs of its own."""
    return check_state(arm, {**arm.prefs, **expected_kernel_state(arm.prefs)}, found)
