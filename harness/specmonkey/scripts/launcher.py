"""Runs scripts in a shell that writes a log about them: a process each, several at a time."""

import functools
import secrets
import subprocess
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey import catalogue
from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.runners.child import wait_for_an_end
from specmonkey.runners.protocol import check_state
from specmonkey.runners.shell import Shell, probe_shell
from specmonkey.runners.shell.account import Span
from specmonkey.runners.shell.engine import Settings
from specmonkey.runners.shell.launch import Launch
from specmonkey.runners.shell.process import ShellProcess
from specmonkey.runners.shell.script import Script
from specmonkey.runners.workspace import Workspace
from specmonkey.scripts.interruption import Interruption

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
    # By test, where a driver's readings of the clock are counted.
    spans: Mapping[str, Span] = field(default_factory=dict)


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
                        if reason := script.left_out or script.refusal:
                            yield index, Outcome(script, preset, reason)
                        elif self.interruption.happened:
                            yield index, Outcome(script, preset, _NOT_STARTED, was_cut_short=True)
                        else:
                            running[index] = _Run(self, script, preset)
                    if running:
                        children = (run.process.child for run in running.values())
                        wait_for_an_end(children, _TURN_SECONDS)
                    for index, run in list(running.items()):
                        if outcome := run.advance():
                            del running[index]
                            yield index, outcome
                    update(f"{len(tasks) - len(waiting) - len(running)} of {len(tasks)} runs")
        finally:
            for run in running.values():
                run.process.close()


@functools.cache
def _arm_of(shell: Shell, preset: str) -> tuple[Arm, Settings]:
    prefs = catalogue.preset_prefs(preset)
    return Arm(name=preset, prefs=prefs), shell.settings_of_code(prefs)


class _Run:
    def __init__(self, launcher: Launcher, script: Script, preset: str) -> None:
        self._launcher = launcher
        self._script = script
        self._arm, self._settings = _arm_of(launcher.shell, preset)
        self._deadline = time.monotonic() + launcher.timeout
        self._log_file = launcher.workspace.scratch / f"{secrets.token_hex(8)}.jsonl"
        # Set once it has been asked to end.
        self._why_stopped: str | None = None
        instrument = launcher.instrument
        launch = Launch(
            launcher.shell.path,
            script,
            first_flags=[*launcher.default_flags, *self._settings.flags],
            last_flags=[
                "--no-threads",
                f"{instrument.flag}={self._log_file}",
                *launcher.fixed_flags,
                *script.fixed_flags,
            ],
            clock="steady" if instrument.has_steady_clock else "wall",
            is_logged=True,
        )
        self.process = ShellProcess(launch, self._settings, launcher.workspace)
        self.process.child.end_input()

    def advance(self) -> Outcome | None:
        """Takes in its output. Once it is over, gives the outcome."""
        self.process.catch_up()
        if self.process.child.exit_code is not None:
            return self._outcome()
        is_late = time.monotonic() >= self._deadline
        if self._why_stopped:
            return self._outcome() if is_late else None
        if is_late:
            self._stop(f"did not end within {self._launcher.timeout:g} s (see --timeout)")
        elif self._launcher.interruption.happened:
            self._stop("was interrupted")
        return None

    def _stop(self, reason: str) -> None:
        self._why_stopped = reason
        self._deadline = time.monotonic() + _GRACE_SECONDS
        self.process.child.terminate()

    def _outcome(self) -> Outcome:
        self.process.close()
        log = self._log_file.read_bytes() if self._log_file.exists() else b""
        self._log_file.unlink(missing_ok=True)
        ending = self._unnamed(self.process.child.how_it_ended())
        if mismatch := self._mismatch():
            # Its log is of other code than the preset's.
            failure = f"did not run under its preset. {mismatch}"
            return Outcome(self._script, self._arm.name, failure, ending)
        return Outcome(
            self._script,
            self._arm.name,
            self._why_stopped or self._failure(),
            ending,
            log,
            was_cut_short=bool(self._why_stopped),
            spans=self.process.account.spans,
        )

    def _unnamed(self, text: str) -> str:
        return text.replace(str(self._log_file), "its log")

    def _mismatch(self) -> str | None:
        account = self.process.account
        if account.state is None:
            return None
        try:
            check_state(self._arm, self._settings.expected, account.state)
        except UserError as error:
            return error.cause.rstrip(".")
        return account.change and f"It {account.change}"

    def _failure(self) -> str | None:
        if not (failure := self.process.failure()):
            return None
        failure = self._unnamed(failure)
        return f"needs threads: it {failure}" if "--no-threads" in failure else failure
