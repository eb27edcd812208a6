"""Runs scripts in a shell that writes a log about them: a process each, several at a time."""

import contextlib
import functools
import json
import secrets
import subprocess
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from specmonkey import catalogue
from specmonkey.build import progress
from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.runners.base import check_state
from specmonkey.runners.child import Child, wait_for_an_end
from specmonkey.runners.janitor import Workspace
from specmonkey.runners.shell import Shell, probe_shell
from specmonkey.scripts.interruption import Interruption
from specmonkey.scripts.script import Script

_HOST = Path(__file__).with_name("host.js").read_text()
# The same in every run, since it lies in the script's heap.
_MARKER = "\x1especmonkey\x1e"
_NOT_STARTED = "was not started before the interruption"
# How long output may wait in a pipe.
_TURN_SECONDS = 0.02
# For a run that was asked to end, to write what it has.
_GRACE_SECONDS = 5
_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Instrument:
    """A part of the patched shell that watches JIT code."""

    name: str
    # It takes the path of the log.
    flag: str
    # Whether a suite's `harness.now()` counts its own calls, so that a run repeats.
    has_steady_clock: bool = False

    def probe(self, path: Path, workspace: Workspace, options: Sequence[str] = ()) -> Shell:
        """Refuses a shell that lacks it, or one of these `options` of it."""
        remedy = (
            "Give --engine a `js` shell built with specmonkey's patches for x86-64, or omit it."
        )
        try:
            usage = subprocess.run(
                [path, "--help"],
                env=workspace.environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PROBE_SECONDS,
            ).stdout
            if self.flag.encode() not in usage:
                raise UserError(f"{path} has no {self.name}: it lacks {self.flag}.", remedy)
            for option in options:
                if option.encode() not in usage:
                    raise UserError(f"{path} has an older {self.name}: it lacks {option}.", remedy)
            return probe_shell(path, workspace.environment)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"Cannot run {path}: {error}", remedy) from error


@dataclass(frozen=True)
class Outcome:
    script: Script
    # A preset's name.
    preset: str
    # Why the script did not run to its end under that preset, if it did not.
    failure: str | None
    # How the shell ended.
    ending: str = ""
    log: bytes = b""
    # By the time limit or an interruption.
    was_cut_short: bool = False


@dataclass(frozen=True)
class Launcher:
    shell: Shell
    workspace: Workspace
    instrument: Instrument
    # Seconds for one process.
    timeout: float
    jobs: int
    # Flags that a script's own may overrule, and flags that it may not.
    default_flags: Sequence[str] = ()
    fixed_flags: Sequence[str] = ()
    interruption: Interruption = field(default_factory=Interruption)

    def run_all(self, tasks: Sequence[tuple[Script, str]], title: str) -> list[Outcome]:
        """Runs each script under the preset beside it."""
        done = dict(self.run_each(tasks, title))
        return [done[index] for index in range(len(tasks))]

    def run_each(
        self, tasks: Sequence[tuple[Script, str]], title: str
    ) -> Iterator[tuple[int, Outcome]]:
        """Likewise, but hands over each outcome as it comes, with the index of its task."""
        waiting = deque(enumerate(tasks))
        running: dict[int, _Run] = {}
        try:
            with progress.step(title) as update:
                while waiting or running:
                    while waiting and len(running) < self.jobs:
                        index, (script, preset) = waiting.popleft()
                        if script.left_out:
                            yield index, Outcome(script, preset, script.left_out)
                        elif self.interruption.happened:
                            yield index, Outcome(script, preset, _NOT_STARTED, was_cut_short=True)
                        else:
                            running[index] = _Run(self, script, preset)
                    if running:
                        wait_for_an_end((run.child for run in running.values()), _TURN_SECONDS)
                    for index, run in list(running.items()):
                        if outcome := run.advance():
                            del running[index]
                            yield index, outcome
                    update(f"{len(tasks) - len(waiting) - len(running)} of {len(tasks)} runs")
        finally:
            for run in running.values():
                run.close()


@functools.cache
def _prefs_of(shell: Shell, preset: str) -> Prefs:
    return shell.less_what_it_predates(catalogue.preset_prefs(preset))


class _Run:
    def __init__(self, launcher: Launcher, script: Script, preset: str) -> None:
        self._launcher = launcher
        self._script = script
        self._arm = Arm(name=preset, prefs=_prefs_of(launcher.shell, preset))
        self._deadline = time.monotonic() + launcher.timeout
        self._log_file = launcher.workspace.scratch / f"{secrets.token_hex(8)}.jsonl"
        # From host.js: the state in force, and then how a suite's test ended.
        self._messages: list[dict[str, Any]] = []
        # Set once it has been asked to end.
        self._why_stopped: str | None = None
        self._is_closed = False
        self.child = Child(
            self._command(),
            folder=script.folder,
            environment={**launcher.workspace.environment, **script.environment},
            restrict={},
            talks=True,
        )
        self.child.end_input()

    def _command(self) -> list[str]:
        launcher = self._launcher
        configuration = {
            "marker": _MARKER,
            "suite": self._script.suite,
            "steadyClock": launcher.instrument.has_steady_clock,
        }
        return [
            str(launcher.shell.path),
            *launcher.default_flags,
            *catalogue.shell_flags(self._arm.prefs),
            *("-e", f"{_HOST}({json.dumps(configuration)})"),
            *self._script.arguments,
            # Last, so that a jit-test's own flags do not overrule them.
            "--no-threads",
            f"{launcher.instrument.flag}={self._log_file}",
            *launcher.fixed_flags,
            *self._script.fixed_flags,
        ]

    def advance(self) -> Outcome | None:
        """Takes in its output. Once it is over, gives the outcome."""
        for line in self.child.catch_up(_MARKER.encode()):
            self._note(line)
        if self.child.exit_code is not None:
            return self._outcome()
        is_late = time.monotonic() >= self._deadline
        if self._why_stopped:
            return self._outcome() if is_late else None
        if is_late:
            self._stop(f"did not end within {self._launcher.timeout:g} s (see --timeout)")
        elif self._launcher.interruption.happened:
            self._stop("was interrupted")
        return None

    def _note(self, line: bytes) -> None:
        # The state comes before the script starts. Later, the script may print the marker too.
        with contextlib.suppress(ValueError):
            message = json.loads(line)
            if not self._messages:
                self._messages.append(message)
            elif isinstance(message, dict) and "failure" in message:
                self._messages[1:] = [message]

    def _stop(self, reason: str) -> None:
        self._why_stopped = reason
        self._deadline = time.monotonic() + _GRACE_SECONDS
        self.child.terminate()

    def _outcome(self) -> Outcome:
        self.close()
        log = self._log_file.read_bytes() if self._log_file.exists() else b""
        self._log_file.unlink(missing_ok=True)
        ending = self.child.how_it_ended().replace(str(self._log_file), "its log")
        if self._messages and (mismatch := self._mismatch()):
            # Its log is of other code than the preset's.
            return Outcome(self._script, self._arm.name, mismatch, ending)
        failure = self._why_stopped or self._failure(ending)
        return Outcome(self._script, self._arm.name, failure, ending, log, bool(self._why_stopped))

    def _mismatch(self) -> str | None:
        state = self._messages[0]
        expected = self._launcher.shell.less_what_it_predates(catalogue.in_force(self._arm.prefs))
        # SSBD is the kernel's to grant, and changes no code.
        del expected[catalogue.SSBD]
        try:
            check_state(self._arm, expected, {f"spectre.{n}": value for n, value in state.items()})
        except UserError as error:
            return f"did not run under its preset. {error.cause.rstrip('.')}"
        return None

    def _failure(self, ending: str) -> str | None:
        assert self.child.exit_code is not None
        if not self._messages:
            return f"did not start: the shell {ending}"
        suite_ending = self._messages[1:]
        if failure := self._script.failure(self.child.exit_code, ending, self.child.errors):
            return f"needs threads: it {failure}" if "--no-threads" in failure else failure
        if self._script.suite:
            if not suite_ending:
                return "ended before its driver had finished"
            if failure := suite_ending[0]["failure"]:
                return str(failure)
        return None

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self.child.close()
