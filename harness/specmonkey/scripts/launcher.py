"""Runs scripts in a shell that writes a log about them: a process each, several at a time."""

import json
import secrets
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from specmonkey import catalogue
from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.runners.base import check_state
from specmonkey.runners.child import Child
from specmonkey.runners.janitor import Workspace
from specmonkey.runners.shell import Shell, probe_shell
from specmonkey.scripts.script import Script

_HOST = Path(__file__).with_name("host.js").read_text()
_TURN_SECONDS = 0.02
_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Instrument:
    """A part of the patched shell that watches JIT code."""

    name: str
    # It takes the path of the log.
    flag: str

    def probe(self, path: Path, workspace: Workspace) -> Shell:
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

    def run_all(self, tasks: Sequence[tuple[Script, str]], title: str) -> list[Outcome]:
        """Runs each script under the preset beside it."""
        waiting = deque(enumerate(tasks))
        running: dict[int, _Run] = {}
        done: dict[int, Outcome] = {}
        try:
            with progress.step(title) as update:
                while waiting or running:
                    while waiting and len(running) < self.jobs:
                        index, (script, preset) = waiting.popleft()
                        if script.left_out:
                            done[index] = Outcome(script, preset, script.left_out)
                        else:
                            running[index] = _Run(self, script, preset)
                    for index, run in list(running.items()):
                        if outcome := run.advance(_TURN_SECONDS / len(running)):
                            done[index] = outcome
                            del running[index]
                    update(f"{len(done)} of {len(tasks)} runs")
        finally:
            for run in running.values():
                run.close()
        return [done[index] for index in range(len(tasks))]


class _Run:
    def __init__(self, launcher: Launcher, script: Script, preset: str) -> None:
        self._script = script
        self._shell = launcher.shell
        prefs = self._shell.less_what_it_predates(catalogue.preset_prefs(preset))
        self._arm = Arm(name=preset, prefs=prefs)
        self._timeout = launcher.timeout
        self._deadline = time.monotonic() + launcher.timeout
        self._marker = secrets.token_hex(8)
        self._log_file = launcher.workspace.scratch / f"{secrets.token_hex(8)}.jsonl"
        # From host.js: the state in force, and then how a suite's test ended.
        self._messages: list[dict[str, Any]] = []
        self._is_closed = False
        self._child = Child(
            self._command(launcher),
            folder=script.folder,
            environment={**launcher.workspace.environment, **script.environment},
            restrict={},
            talks=True,
        )
        self._child.end_input()

    def _command(self, launcher: Launcher) -> list[str]:
        configuration = {"marker": self._marker, "suite": self._script.suite}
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
        ]

    def advance(self, seconds: float) -> Outcome | None:
        """Takes in its output for `seconds`. Once it is over, gives the outcome."""
        until = time.monotonic() + seconds
        while line := self._child.read_message(self._marker.encode(), until):
            self._messages.append(json.loads(line))
        timed_out = self._child.exit_code is None
        if timed_out and time.monotonic() < self._deadline:
            return None
        self.close()
        log = self._log_file.read_bytes() if self._log_file.exists() else b""
        self._log_file.unlink(missing_ok=True)
        ending = self._child.how_it_ended()
        too_long = f"did not end within {self._timeout:g} s (see --timeout)"
        if self._messages and (mismatch := self._mismatch()):
            # Its log is of other code than the preset's.
            return Outcome(self._script, self._arm.name, mismatch, ending)
        failure = too_long if timed_out else self._failure(ending)
        return Outcome(self._script, self._arm.name, failure, ending, log)

    def _mismatch(self) -> str | None:
        state = self._messages[0]
        expected = self._shell.less_what_it_predates(catalogue.in_force(self._arm.prefs))
        # SSBD is the kernel's to grant, and changes no code.
        del expected[catalogue.SSBD]
        try:
            check_state(self._arm, expected, {f"spectre.{n}": value for n, value in state.items()})
        except UserError as error:
            return f"did not run under its preset. {error.cause.rstrip('.')}"
        return None

    def _failure(self, ending: str) -> str | None:
        assert self._child.exit_code is not None
        if not self._messages:
            return f"did not start: the shell {ending}"
        suite_ending = self._messages[1:]
        if failure := self._script.failure(self._child.exit_code, ending):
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
            self._child.close()
