import contextlib
import time

import psutil
import pytest

from specmonkey.plan.model import Arm
from specmonkey.records import WorkloadIdentity
from specmonkey.runners.firefox import FirefoxRunner
from specmonkey.runners.protocol import Stop
from specmonkey.runners.workspace import open_workspace
from specmonkey.suites.workload import Workload


class Session:
    """One launched arm, with what the tests ask of it."""

    def __init__(self, worker, workspace):
        self.worker = worker
        self.workspace = workspace

    def run(self, *tests):
        """Runs `tests` to their end, and returns the number of checkpoints on the way."""
        self.worker.begin(tests)
        checkpoints = 0
        while (stop := self.worker.advance(None, 120)) is Stop.CHECKPOINT:
            checkpoints += 1
        assert stop is Stop.FINISHED
        return checkpoints

    def processes(self):
        return processes_of(str(self.workspace.scratch))

    def page_process(self):
        (process,) = (p for p in self.processes() if p.name().startswith("Isolated Web"))
        return process


def processes_of(scratch):
    """Found without the runner's help: all that carry the run's mark, and their descendants."""
    found = set()
    for process in psutil.process_iter(["environ"]):
        if (process.info["environ"] or {}).get("SPECMONKEY_SCRATCH") == scratch:
            with contextlib.suppress(psutil.NoSuchProcess):
                found |= {process, *process.children(recursive=True)}
    return found


@pytest.fixture(scope="session")
def find_processes():
    return processes_of


@pytest.fixture(scope="session")
def eventually():
    def wait(condition, seconds=20):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait


@pytest.fixture(scope="session")
def launch(firefox):
    @contextlib.contextmanager
    def launch(
        root,
        *,
        kind="suite",
        driver=None,
        options=None,
        prefs=None,
        interleaved=True,
        profiles=False,
        quick=False,
    ):
        identity = WorkloadIdentity(name="trial", title="Trial", digest="", tests=[])
        workload = Workload(identity, kind, root, driver, options or {})
        with open_workspace() as workspace:
            runner = FirefoxRunner(
                firefox, workload, workspace, interleaved=interleaved, quick=quick
            )
            if profiles:
                runner.profile_too()
            with runner.launch(Arm(name="trial", prefs=prefs or {}), 0) as worker:
                worker.begin([])
                yield Session(worker, workspace)

    return launch
