"""Starts the shell for one arm and holds the harness's side of the talk with `host.js`."""

import contextlib
import json
import secrets
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.records import Sample
from specmonkey.runners.base import Stop, Worker, WorkloadFailure, check_state, parse_sample
from specmonkey.runners.child import Child, on_one_cpu
from specmonkey.runners.janitor import Workspace
from specmonkey.runners.shell.engine import Settings, Shell
from specmonkey.suites.workload import Workload

_HOST = Path(__file__).with_name("host.js").read_text()
_START_SECONDS = 60


class ShellRunner:
    max_live_arms = 12

    def __init__(
        self, shell: Shell, workload: Workload, workspace: Workspace, *, official: bool
    ) -> None:
        self.engine = shell.identity
        self.workload = workload
        # An official run is the suite's own: its clock, helper threads, and any CPU.
        self.official = official
        self._shell = shell
        self._environment = workspace.environment
        scripts = workload.identity.tests if workload.kind == "script" else ()
        self._modules = shell.modules_among(
            [workload.root / script for script in scripts], self._environment
        )

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        worker = _ShellWorker(self, arm, self._shell.settings(arm.prefs, placement_seed))
        with contextlib.nullcontext() if self.official else on_one_cpu():
            try:
                yield worker
            finally:
                worker.close()

    def start(self, settings: Settings, tests: Sequence[str], marker: str) -> Child:
        driver = self.workload.driver
        configuration = {
            "marker": marker,
            "tests": tests,
            "options": self.workload.options,
            "driver": driver and str(driver),
            "foreign": settings.foreign,
            "ownClock": self.official,
        }
        argv = [str(self._shell.path), *settings.flags]
        argv += ["-e", f"{_HOST}({json.dumps(configuration)})"]
        if not driver:
            (script,) = tests
            is_module = self.workload.root / script in self._modules
            argv += ["-m" if is_module else "-f", f"./{script}"]
        elif not self.official:
            # Compiling and collecting on the main thread makes the work the same in every run.
            argv.insert(1, "--no-threads")
        return Child(
            argv,
            folder=self.workload.root,
            environment={**self._environment, **settings.environment},
            restrict=settings.restrict,
            talks=True,
        )


class _ShellWorker:
    def __init__(self, runner: ShellRunner, arm: Arm, settings: Settings) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._runner = runner
        self._arm = arm
        self._settings = settings
        self._marker = secrets.token_hex(8)
        self._child: Child | None = None

    def begin(self, tests: Sequence[str]) -> None:
        self.close()
        self.samples = {}
        self._tests = tests
        self._child = child = self._runner.start(self._settings, tests, self._marker)
        message = self._read(child, time.monotonic() + _START_SECONDS)
        if not message:
            ending = "did not answer" if child.exit_code is None else child.how_it_ended()
            raise UserError(
                f"The shell did not start for arm '{self._arm.name}': it {ending}",
                "Check that arm's prefs; `specmonkey mitigations` lists them.",
            )
        # The kernel's word on SSBD goes over the engine's.
        found = {**message["state"], **child.kernel_state()}
        self.state = check_state(self._arm, self._settings.expected, found)
        child.pause()
        self._start_up_seconds = child.cpu_seconds()
        child.send("go")
        if not self._runner.workload.driver:
            child.end_input()

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        assert self._child
        deadline = time.monotonic() + min(slice_seconds or limit_seconds, limit_seconds)
        self._child.resume()
        if self._runner.workload.driver:
            return self._advance_suite(self._child, deadline, taking_turns=bool(slice_seconds))
        return self._advance_script(self._child, deadline)

    def _advance_script(self, child: Child, deadline: float) -> Stop:
        child.wait(deadline)
        if child.exit_code is None:
            child.pause()
            return Stop.SLICE_ENDED
        if child.exit_code != 0:
            raise WorkloadFailure(child.how_it_ended())
        seconds = child.cpu_seconds() - self._start_up_seconds
        self.samples[self._tests[0]] = parse_sample({"time": seconds * 1000})
        return Stop.FINISHED

    def _advance_suite(self, child: Child, deadline: float, *, taking_turns: bool) -> Stop:
        while message := self._read(child, deadline):
            match message["kind"]:
                case "clock":
                    child.send(str(child.cpu_seconds() * 1000))
                case "sample":
                    self.samples[message["test"]] = parse_sample(message["sample"])
                case "checkpoint" if not taking_turns:
                    child.send("go")
                case "checkpoint":
                    child.pause()
                    child.send("go")
                    return Stop.CHECKPOINT
                case "threw":
                    # A run is shared with others, to whom this machine's folders mean nothing.
                    error = message["error"].replace(f"{self._runner.workload.root}/", "")
                    raise WorkloadFailure(f"threw {error}")
                case "finished":
                    self.close()
                    return Stop.FINISHED
        if child.exit_code is not None:
            raise WorkloadFailure(child.how_it_ended())
        child.pause()
        return Stop.SLICE_ENDED

    def _read(self, child: Child, deadline: float) -> dict[str, Any] | None:
        line = child.read_message(self._marker.encode(), deadline)
        return json.loads(line) if line else None

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None
