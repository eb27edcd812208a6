"""Runs a suite that is a C program, under the kernel's speculation controls for one process."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from specmonkey.catalogue import Prefs
from specmonkey.files import digest_files
from specmonkey.plan.model import Arm
from specmonkey.records import EngineIdentity, Sample
from specmonkey.runners.child import Child, check_kernel_state, controls_for, on_one_cpu
from specmonkey.runners.protocol import Stop, Worker, WorkloadFailure, parse_sample
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.workload import Workload

_MARKER = b"@"


class NativeRunner:
    max_live_arms = 12

    def __init__(self, program: Path, workload: Workload, workspace: Workspace) -> None:
        self.engine = EngineIdentity(
            title="a native program", digest=digest_files([program]), patched=False
        )
        options = (f"{name}={json.dumps(value)}" for name, value in workload.options.items())
        self._argv = [str(program), *options]
        self._root = workload.root
        self._environment = workspace.environment

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        with on_one_cpu(), contextlib.closing(_NativeWorker(self, arm)) as worker:
            yield worker

    def start(self, prefs: Prefs, tests: Sequence[str]) -> Child:
        return Child(
            [*self._argv, *tests],
            folder=self._root,
            environment=self._environment,
            restrict=controls_for(prefs),
        )


class _NativeWorker:
    def __init__(self, runner: NativeRunner, arm: Arm) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._runner = runner
        self._arm = arm
        self._child: Child | None = None

    def begin(self, tests: Sequence[str]) -> None:
        self.close()
        self.samples = {}
        self._tests = tests

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        """The program times itself by the wall clock, so only a checkpoint may stop it."""
        deadline = time.monotonic() + limit_seconds
        if not (child := self._child):
            child = self._child = self._runner.start(self._arm.prefs, self._tests)
            self.state = check_kernel_state(self._arm, child.kernel_state())
        child.resume()
        while (message := child.read_message(_MARKER, deadline)) is not None:
            if message != b"checkpoint":
                milliseconds, _, test = message.decode(errors="replace").partition(" ")
                self.samples[test] = parse_sample({"time": milliseconds})
            elif slice_seconds:
                child.pause()
                child.send("go")
                return Stop.CHECKPOINT
            else:
                child.send("go")
        if child.exit_code is None:
            child.pause()
            return Stop.SLICE_ENDED
        if child.exit_code != 0:
            raise WorkloadFailure(child.how_it_ended())
        return Stop.FINISHED

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None
