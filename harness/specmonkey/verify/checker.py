"""Runs scripts in the shell with its checker on, a process each, several at a time."""

import json
import secrets
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from specmonkey import catalogue
from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.runners.child import Child
from specmonkey.runners.janitor import Workspace
from specmonkey.runners.shell import Shell, probe_shell
from specmonkey.verify.log import Log, read_log
from specmonkey.verify.matrix import Bounds
from specmonkey.verify.results import Result
from specmonkey.verify.script import WASM_FLAGS, Script

_HOST = Path(__file__).with_name("host.js").read_text()
# About a hundred calls then take a function through every tier.
_WARM_UP_FLAGS = (
    "--blinterp-warmup-threshold=2",
    "--baseline-warmup-threshold=6",
    "--ion-warmup-threshold=30",
    "--inlining-entry-threshold=10",
    "--trial-inlining-warmup-threshold=15",
)
_TURN_SECONDS = 0.02
_PROBE_SECONDS = 30


def probe_checker(path: Path, workspace: Workspace) -> Shell:
    remedy = "Give --engine a `js` shell built with specmonkey's patches for x86-64, or omit it."
    try:
        usage = subprocess.run(
            [path, "--help"],
            env=workspace.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PROBE_SECONDS,
        ).stdout
        if b"--spectre-check" not in usage:
            raise UserError(f"{path} has no checker: it lacks --spectre-check.", remedy)
        return probe_shell(path, workspace.environment)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"Cannot run {path}: {error}", remedy) from error


@dataclass(frozen=True)
class Checker:
    shell: Shell
    workspace: Workspace
    bounds: Bounds
    mutate: bool
    # Seconds for one process.
    timeout: float
    jobs: int

    def check(self, scripts: Sequence[Script], presets: Sequence[str]) -> list[Result]:
        tasks = [(script, preset) for preset in presets for script in scripts]
        results = self._run_all(tasks, "Checking mispredicted paths")
        again = [
            (replace(script, arguments=[flag, *script.arguments], variant=flag), preset)
            for (script, preset), result in zip(tasks, results, strict=True)
            if script.wants_both_wasm_tiers and any(map(result.branches_checked, WASM_FLAGS))
            for tier, flag in WASM_FLAGS.items()
            if not result.branches_checked(tier)
        ]
        return results + (self._run_all(again, "Checking the other wasm tier") if again else [])

    def _run_all(self, tasks: Sequence[tuple[Script, str]], title: str) -> list[Result]:
        waiting = deque(enumerate(tasks))
        running: dict[int, _Run] = {}
        done: dict[int, Result] = {}
        try:
            with progress.step(title) as update:
                while waiting or running:
                    while waiting and len(running) < self.jobs:
                        index, (script, preset) = waiting.popleft()
                        if why := script.left_out:
                            done[index] = Result(script=script.name, preset=preset, failure=why)
                        else:
                            running[index] = _Run(self, script, preset)
                    for index, run in list(running.items()):
                        if result := run.advance(_TURN_SECONDS / len(running)):
                            done[index] = result
                            del running[index]
                    update(f"{len(done)} of {len(tasks)} runs")
        finally:
            for run in running.values():
                run.close()
        return [done[index] for index in range(len(tasks))]


class _Run:
    def __init__(self, checker: Checker, script: Script, preset: str) -> None:
        self._script = script
        self._preset = preset
        self._timeout = checker.timeout
        self._deadline = time.monotonic() + checker.timeout
        self._marker = secrets.token_hex(8)
        self._log_file = checker.workspace.scratch / f"{secrets.token_hex(8)}.jsonl"
        # From host.js: the state in force, and then how a suite's test ended.
        self._messages: list[dict[str, Any]] = []
        self._is_closed = False
        self._child = Child(
            self._command(checker),
            folder=script.folder,
            environment={**checker.workspace.environment, **script.environment},
            restrict={},
            talks=True,
        )
        self._child.end_input()

    def _command(self, checker: Checker) -> list[str]:
        configuration = {"marker": self._marker, "suite": self._script.suite}
        return [
            str(checker.shell.path),
            *_WARM_UP_FLAGS,
            *catalogue.shell_flags(catalogue.preset_prefs(self._preset)),
            *("-e", f"{_HOST}({json.dumps(configuration)})"),
            *self._script.arguments,
            # Last, so that a jit-test's own flags do not overrule them.
            "--no-threads",
            "--write-protect-code=off",
            f"--spectre-check={self._log_file}",
            *(f"--spectre-check-{name}={value}" for name, value in checker.bounds),
            *(["--spectre-check-mutate"] if checker.mutate else []),
        ]

    def advance(self, seconds: float) -> Result | None:
        """Takes in its output for `seconds`. Once it is over, gives the result."""
        until = time.monotonic() + seconds
        while line := self._child.read_message(self._marker.encode(), until):
            self._messages.append(json.loads(line))
        timed_out = self._child.exit_code is None
        if timed_out and time.monotonic() < self._deadline:
            return None
        self.close()
        log = read_log(self._log_file.read_bytes() if self._log_file.exists() else b"")
        self._log_file.unlink(missing_ok=True)
        too_long = f"did not end within {self._timeout:g} s (see --timeout)"
        return Result(
            script=self._script.name,
            variant=self._script.variant,
            preset=self._preset,
            failure=too_long if timed_out else self._failure(log),
            findings=log.findings,
            unchecked=log.unchecked,
            poisons=log.poisons,
            summary=log.summary,
        )

    def _failure(self, log: Log) -> str | None:
        assert self._child.exit_code is not None
        ending = self._child.how_it_ended()
        if not self._messages:
            return f"did not start: the shell {ending}"
        state, *suite_ending = self._messages
        if wrong := _not_in_force(self._preset, state):
            return f"did not run under its preset: {'; '.join(wrong)}"
        if failure := self._script.failure(self._child.exit_code, ending):
            return f"needs threads: it {failure}" if "--no-threads" in failure else failure
        if self._script.suite:
            if not suite_ending:
                return "ended before its driver had finished"
            if failure := suite_ending[0]["failure"]:
                return str(failure)
        if log.damaged:
            return f"left lines in the checker's log that cannot be read: {log.damaged}"
        if not log.summary:
            return f"{ending}, and the checker wrote no summary"
        return None if log.summary.script_branches else "never reached the JIT"

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._child.close()


def _not_in_force(preset: str, state: dict[str, Any]) -> list[str]:
    found = {f"spectre.{name}": value for name, value in state.items()}
    return [
        f"{name} is {str(found.get(name, 'missing')).lower()}, not {str(value).lower()}"
        for name, value in catalogue.in_force(catalogue.preset_prefs(preset)).items()
        # SSBD is the kernel's to grant, and changes no code.
        if name != catalogue.SSBD and found.get(name) != value
    ]
