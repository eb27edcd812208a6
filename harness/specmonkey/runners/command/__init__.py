"""Takes the samples of any program, under the kernel's speculation controls for one process."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.files import digest_files
from specmonkey.plan.model import Arm
from specmonkey.printable import readable
from specmonkey.records import EngineIdentity, Sample
from specmonkey.runners.child import check_kernel_state, controls_for
from specmonkey.runners.command.process_tree import ProcessTree, Times
from specmonkey.runners.protocol import Stop, Worker, WorkloadFailure, parse_sample
from specmonkey.runners.view import View, own_view
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.workload import Workload

# So that the end of the time is seen here before the scheduler calls it a hang.
_SLACK_SECONDS = 0.05


@dataclass(frozen=True)
class UntimedRuns:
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
        untimed: UntimedRuns,
        *,
        interleaved: bool,
    ) -> None:
        self.engine = EngineIdentity(
            title=readable(program.name), digest=digest_files([program]), patched=False
        )
        self._workload = workload
        self._workspace = workspace
        self._untimed = untimed
        self._interleaved = interleaved
        self._copies: dict[str | None, _WorkingCopy] = {}

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        with contextlib.closing(_CommandWorker(arm, self._copy_of(arm))) as worker:
            yield worker

    def _copy_of(self, arm: Arm) -> "_WorkingCopy":
        """Arms that run side by side each keep a view, with all that its warm-up left there."""
        owner = arm.name if self._interleaved else None
        if owner not in self._copies:
            workspace, view = self._workspace, None
            if self._interleaved:
                view = workspace.resources.enter_context(own_view(self._workload.root, workspace))
            self._copies[owner] = _WorkingCopy(self._workload, workspace, self._untimed, view)
        return self._copies[owner]


@dataclass
class _WorkingCopy:
    """The files that the command runs on: the user's own, or one arm's view of them."""

    workload: Workload
    workspace: Workspace
    untimed: UntimedRuns
    view: View | None
    is_warm: bool = False

    def make_ready(self, prefs: Prefs) -> list[Times]:
        """Does all that comes before a sample. Gives the times of the warm-ups, if it ran any."""
        warmups = []
        for _ in range(0 if self.is_warm else self.untimed.warmups):
            self._prepare()
            warmups.append(self._run_whole(self.workload.command, prefs))
        self.is_warm = True
        self._prepare()
        return warmups

    def start(self, argv: Sequence[str], prefs: Prefs) -> ProcessTree:
        return ProcessTree(
            argv,
            folder=self.workload.root,
            environment=self.workspace.environment,
            restrict=controls_for(prefs),
            view=self.view,
        )

    def _prepare(self) -> None:
        if self.untimed.prepare:
            try:
                self._run_whole(["/bin/sh", "-c", self.untimed.prepare], {})
            except WorkloadFailure as failure:
                # To fail the test would drop it from all the finished rounds.
                raise UserError(
                    f"The command of --prepare {failure}",
                    "Make it succeed whether or not the measured command has run yet.",
                ) from failure

    def _run_whole(self, argv: Sequence[str], prefs: Prefs) -> Times:
        limit = self.untimed.timeout
        with contextlib.closing(self.start(argv, prefs)) as tree:
            tree.await_start()
            if times := tree.run(limit):
                return times
            tree.check_no_stragglers()
        raise WorkloadFailure(f"hung: no result in {limit:g} s (see --timeout)")


class _CommandWorker:
    def __init__(self, arm: Arm, copy: _WorkingCopy) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._arm = arm
        self._copy = copy
        self._tree: ProcessTree | None = None

    def begin(self, tests: Sequence[str]) -> None:
        self.close()
        (self._test,) = tests
        self.samples = {}
        self._warmups = self._copy.make_ready(self._arm.prefs)

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        deadline = time.monotonic() + limit_seconds
        if not (tree := self._tree):
            tree = self._tree = self._copy.start(self._copy.workload.command, self._arm.prefs)
            self.state = check_kernel_state(self._arm, tree.await_start())
        times = tree.run(min(slice_seconds or limit_seconds, limit_seconds))
        if not times:
            if time.monotonic() >= deadline - _SLACK_SECONDS:
                tree.check_no_stragglers()
            return Stop.SLICE_ENDED
        # Taking turns, a program's waits pass while others run, so only its CPU time is its own.
        *warmups, own = (run.cpu if slice_seconds else run.wall for run in (*self._warmups, times))
        cpu = None if slice_seconds else times.cpu
        sample = {"time": own, "cpu": cpu, "warmups": warmups or None}
        self.samples[self._test] = parse_sample(sample)
        return Stop.FINISHED

    def close(self) -> None:
        if self._tree:
            self._tree.close()
        self._tree = None
