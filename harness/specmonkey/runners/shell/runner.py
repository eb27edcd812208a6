"""Times a workload in the shell, for one arm at a time, in the turns that it is given."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.plan.model import Arm
from specmonkey.records import Sample
from specmonkey.runners.child import on_one_cpu
from specmonkey.runners.protocol import Stop, Worker, WorkloadFailure, parse_sample
from specmonkey.runners.shell.engine import Settings, Shell
from specmonkey.runners.shell.launch import ON_MAIN_THREAD, Launch
from specmonkey.runners.shell.process import ShellProcess
from specmonkey.runners.shell.script import Driver, Script
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.workload import Workload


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
        self._workspace = workspace

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        worker = _ShellWorker(self, self._shell.settings(arm, placement_seed))
        with (
            contextlib.nullcontext() if self.official else on_one_cpu(),
            contextlib.closing(worker),
        ):
            yield worker

    def start(self, settings: Settings, tests: Sequence[str]) -> ShellProcess:
        script = self._script(tests)
        if script.refusal:
            raise WorkloadFailure(script.refusal)
        # Compiling and collecting on the main thread makes the work the same in every run.
        threads = ON_MAIN_THREAD if script.driver and not self.official else ()
        launch = Launch(
            self._shell.path,
            script,
            first_flags=threads,
            clock="wall" if self.official else "cpu",
            waits=True,
        )
        return ShellProcess(launch, settings, self._workspace)

    def _script(self, tests: Sequence[str]) -> Script:
        workload = self.workload
        if workload.driver:
            driver = Driver(workload.driver, tests, workload.options)
            return Script(
                workload.identity.name, workload.root, workload.shell_flags, driver=driver
            )
        (test,) = tests
        program = workload.programs[test]
        return Script(test, program.folder, program=program)


class _ShellWorker:
    def __init__(self, runner: ShellRunner, settings: Settings) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._runner = runner
        self._settings = settings
        self._process: ShellProcess | None = None

    def begin(self, tests: Sequence[str]) -> None:
        self.close()
        self.samples = {}
        self._tests = tests
        self._process = process = self._runner.start(self._settings, tests)
        self.state = process.read_back()
        child = process.child
        child.pause()
        self._start_up_seconds = child.cpu_seconds()
        child.send("go")
        if not self._runner.workload.driver:
            child.end_input()

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        process = self._process
        assert process
        child = process.child
        deadline = time.monotonic() + min(slice_seconds or limit_seconds, limit_seconds)
        child.resume()
        while kind := process.next_message(deadline):
            match kind:
                case "clock":
                    child.send(str(child.cpu_seconds() * 1000))
                case "sample":
                    while process.messages.reported:
                        test, reported = process.messages.reported.popitem()
                        self.samples[test] = parse_sample(reported)
                case "checkpoint" if not slice_seconds:
                    child.send("go")
                case "checkpoint":
                    child.pause()
                    child.send("go")
                    return Stop.CHECKPOINT
                case "state":
                    raise UserError(
                        f"In arm '{self._settings.arm.name}', "
                        f"the workload {process.messages.change}.",
                        "No sample of it was kept. Remove the calls that set them, and run again.",
                    )
                case "failed":
                    break
                case "finished" if self._runner.workload.driver:
                    self.close()
                    return Stop.FINISHED
        if failure := process.failure():
            self.close()
            raise WorkloadFailure(failure)
        if child.exit_code is None:
            child.pause()
            return Stop.SLICE_ENDED
        seconds = child.cpu_seconds() - self._start_up_seconds
        self.samples[self._tests[0]] = parse_sample({"time": seconds * 1000})
        return Stop.FINISHED

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None
