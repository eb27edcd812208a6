"""Takes a command's samples: warms it up, prepares each run, and times it."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from specmonkey.catalogue import Prefs
from specmonkey.digests import digest_files
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.printable import readable
from specmonkey.records import EngineIdentity, Sample
from specmonkey.runners.base import Stop, Worker, WorkloadFailure, check_state, parse_sample
from specmonkey.runners.child import controls_for, expected_kernel_state
from specmonkey.runners.command.family import Family, Times
from specmonkey.runners.janitor import Workspace
from specmonkey.runners.view import View, own_view
from specmonkey.suites.workload import Workload

# So that the end of the time is seen here before the scheduler calls it a hang.
_SLACK_SECONDS = 0.05


@dataclass(frozen=True)
class Routine:
    """What is run besides the samples."""

    warmups: int
    # For `sh -c`, before each run of the command.
    prepare: str | None
    # Seconds for each of these runs.
    timeout: float


class CommandRunner:
    max_live_arms = 8

    def __init__(
        self,
        program: Path,
        workload: Workload,
        workspace: Workspace,
        routine: Routine,
        *,
        interleaved: bool,
    ) -> None:
        self.engine = EngineIdentity(
            title=readable(program.name), digest=digest_files([program]), patched=False
        )
        self._workload = workload
        self._workspace = workspace
        self._routine = routine
        self._interleaved = interleaved
        self._benches: dict[str | None, _Bench] = {}

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        with contextlib.closing(_CommandWorker(arm, self._bench_of(arm))) as worker:
            yield worker

    def _bench_of(self, arm: Arm) -> "_Bench":
        """Arms that run side by side each keep a view, with all that its warm-up left there."""
        owner = arm.name if self._interleaved else None
        if owner not in self._benches:
            workspace, view = self._workspace, None
            if self._interleaved:
                view = workspace.resources.enter_context(own_view(self._workload.root, workspace))
            self._benches[owner] = _Bench(self._workload, workspace, self._routine, view)
        return self._benches[owner]


@dataclass
class _Bench:
    """The files that the command runs on: the user's own, or one arm's view of them."""

    workload: Workload
    workspace: Workspace
    routine: Routine
    view: View | None
    is_warm: bool = False

    def make_ready(self, prefs: Prefs) -> list[Times]:
        """Does all that comes before a sample. Gives the times of the warm-ups, if it ran any."""
        warmups = []
        for _ in range(0 if self.is_warm else self.routine.warmups):
            self._prepare()
            warmups.append(self._run_whole(self.workload.command, prefs))
        self.is_warm = True
        self._prepare()
        return warmups

    def start(self, argv: Sequence[str], prefs: Prefs) -> Family:
        return Family(
            argv,
            folder=self.workload.root,
            environment=self.workspace.environment,
            restrict=controls_for(prefs),
            view=self.view,
        )

    def _prepare(self) -> None:
        if self.routine.prepare:
            try:
                self._run_whole(["/bin/sh", "-c", self.routine.prepare], {})
            except WorkloadFailure as failure:
                # To fail the test would drop it from all the finished rounds.
                raise UserError(
                    f"The command of --prepare {failure}",
                    "Make it succeed whether or not the measured command has run yet.",
                ) from failure

    def _run_whole(self, argv: Sequence[str], prefs: Prefs) -> Times:
        limit = self.routine.timeout
        with contextlib.closing(self.start(argv, prefs)) as family:
            family.await_start()
            if times := family.run(limit):
                return times
            family.check_no_stragglers()
        raise WorkloadFailure(f"hung: no result in {limit:g} s (see --timeout)")


class _CommandWorker:
    def __init__(self, arm: Arm, bench: _Bench) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._arm = arm
        self._bench = bench
        self._family: Family | None = None

    def begin(self, tests: Sequence[str]) -> None:
        self.close()
        (self._test,) = tests
        self.samples = {}
        self._warmups = self._bench.make_ready(self._arm.prefs)

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        deadline = time.monotonic() + limit_seconds
        family = self._family or self._start()
        times = family.run(min(slice_seconds or limit_seconds, limit_seconds))
        if not times:
            if time.monotonic() >= deadline - _SLACK_SECONDS:
                family.check_no_stragglers()
            return Stop.SLICE_ENDED
        # Taking turns, a program's waits pass while others run, so only its CPU time is its own.
        *warmups, own = (run.cpu if slice_seconds else run.wall for run in (*self._warmups, times))
        cpu = None if slice_seconds else times.cpu
        sample = {"time": own, "cpu": cpu, "warmups": warmups or None}
        self.samples[self._test] = parse_sample(sample)
        return Stop.FINISHED

    def _start(self) -> Family:
        prefs = self._arm.prefs
        self._family = family = self._bench.start(self._bench.workload.command, prefs)
        expected = {**prefs, **expected_kernel_state(prefs)}
        self.state = check_state(self._arm, expected, family.await_start())
        return family

    def close(self) -> None:
        if self._family:
            self._family.close()
        self._family = None
