"""Runs any program, under the speculation controls that the kernel offers for one process."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from specmonkey.catalogue import Prefs
from specmonkey.digests import digest_files
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.records import EngineIdentity, Sample
from specmonkey.runners.base import Stop, Worker, WorkloadFailure, check_state, parse_sample
from specmonkey.runners.child import Child, controls_for, expected_kernel_state
from specmonkey.runners.janitor import Workspace
from specmonkey.suites.workload import Workload


class CommandRunner:
    max_live_arms = 8

    def __init__(self, program: Path, workload: Workload, workspace: Workspace) -> None:
        self.engine = EngineIdentity(
            title=program.name, digest=digest_files([program]), patched=False
        )
        self._workload = workload
        self._workspace = workspace

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        with contextlib.closing(_CommandWorker(arm, self._workload, self._workspace)) as worker:
            yield worker


class _CommandWorker:
    def __init__(self, arm: Arm, workload: Workload, workspace: Workspace) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._arm = arm
        self._workload = workload
        self._workspace = workspace
        self._child: Child | None = None

    def begin(self, tests: Sequence[str]) -> None:
        self.close()
        (self._test,) = tests
        self.samples = {}

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        if not self._child:
            self._child = self._start()
        child = self._child
        child.resume()
        child.wait(time.monotonic() + min(slice_seconds or limit_seconds, limit_seconds))
        if child.exit_code is None:
            child.pause()
            return Stop.SLICE_ENDED
        if child.exit_code != 0:
            raise WorkloadFailure(child.how_it_ended())
        # Taking turns, a program's waits pass while others run, so only its CPU time is its own.
        seconds = child.cpu_seconds() if slice_seconds else time.monotonic() - self._started
        self.samples[self._test] = parse_sample({"time": seconds * 1000})
        return Stop.FINISHED

    def _start(self) -> Child:
        prefs = self._arm.prefs
        expected = {**prefs, **expected_kernel_state(prefs)}
        try:
            child = Child(
                self._workload.command,
                folder=self._workload.root,
                environment=self._workspace.environment,
                restrict=controls_for(prefs),
                talks=False,
            )
        except OSError as error:
            raise UserError(
                f"Cannot start {self._workload.command[0]}: {error.strerror}.",
                "Give a program that runs from this folder; for shell syntax use `-- sh -c '...'`.",
            ) from error
        self._started = time.monotonic()
        self._child = child
        self.state = check_state(self._arm, expected, child.kernel_state())
        return child

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None
