"""Gets each workload's files and engine, building what is missing, and makes its job."""

import functools
from collections.abc import Collection
from dataclasses import dataclass

from specmonkey import build
from specmonkey.errors import UserError
from specmonkey.measure.engines import KeptEngines, own_engines
from specmonkey.measure.planning import plan_job
from specmonkey.measure.request import MeasureRequest
from specmonkey.printable import readable
from specmonkey.records import Job, Schedule, Venue
from specmonkey.runners.command import CommandRunner, UntimedRuns
from specmonkey.runners.firefox import FirefoxRunner, application
from specmonkey.runners.native import NativeRunner
from specmonkey.runners.protocol import Runner
from specmonkey.runners.shell import Shell, ShellRunner, probe_shell
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.checkout import check_copy, suite_folder
from specmonkey.suites.lookup import WorkloadSpec, look_up
from specmonkey.suites.workload import Workload, prepare_own, prepare_suite


@dataclass(frozen=True)
class ReadyJob:
    job: Job
    runner: Runner


def choose_workloads(request: MeasureRequest, engines: Collection[Venue]) -> list[WorkloadSpec]:
    """It builds and downloads nothing."""
    venues = request.venues or list(engines)
    specs = look_up(
        request.workloads, request.command, venues, request.tests, request.working_folder
    )
    if request.suite_dir:
        suites = {spec.name: spec.suite for spec in specs if spec.suite}
        if len(suites) != 1:
            raise UserError("--suite-dir is the folder of one suite.", "Name that suite alone.")
        (suite,) = suites.values()
        check_copy(suite, request.suite_dir)
    return specs


def set_up(
    request: MeasureRequest, workspace: Workspace, engines: KeptEngines | None = None
) -> list[ReadyJob]:
    return _Setup(request, workspace, engines or KeptEngines()).ready_jobs()


class _Setup:
    def __init__(self, request: MeasureRequest, workspace: Workspace, engines: KeptEngines) -> None:
        self._request = request
        self._workspace = workspace
        self._own = own_engines(request)
        self._engines = engines.earlier | self._own
        self._keep = engines.keep

    def ready_jobs(self) -> list[ReadyJob]:
        specs = self._choose()
        self._find_tools({spec.venues[0] for spec in specs})
        ready: list[ReadyJob] = []
        for spec in specs:
            name = f"{spec.name} ({spec.venues[0]})"
            if any(other.job.name == name for other in ready):
                name = f"{name} {len(ready) + 1}"
            ready.append(self._ready_job(name, spec))
        return ready

    def _choose(self) -> list[WorkloadSpec]:
        """All that can be refused without a build is refused here."""
        request = self._request
        specs = choose_workloads(request, self._own)
        for venue in dict.fromkeys(spec.venues[0] for spec in specs):
            patched = venue == "shell" or (venue == "firefox" and self._is_browser_patched())
            plan_job(request, venue, patched=patched, max_live_arms=8)
        return specs

    def _find_tools(self, venues: set[Venue]) -> None:
        """Before the long download and build."""
        if "shell" in venues and "shell" not in self._engines:
            build.prepare_for_shell(self._request.source)
        if "firefox" in venues and "firefox" not in self._engines:
            self._engines["firefox"] = build.browser_to_measure(self._request.source)

    def _is_browser_patched(self) -> bool:
        known = self._engines.get("firefox") or build.find_browser(self._request.source)
        return known is not None and application.is_patched(known.resolve())

    def _ready_job(self, name: str, spec: WorkloadSpec) -> ReadyJob:
        (venue,) = spec.venues
        schedule = self._schedule(spec)
        workload = self._workload(spec, schedule)
        runner = self._runner(spec, workload, schedule)
        plan, unmeasurable = plan_job(
            self._request, venue, patched=runner.engine.patched, max_live_arms=runner.max_live_arms
        )
        identity = workload.identity
        if spec.kind == "command" and self._request.prepare:
            identity = identity.model_copy(update={"prepare": readable(self._request.prepare)})
        job = Job(
            name=name,
            venue=venue,
            workload=identity,
            engine=runner.engine,
            schedule=schedule,
            plan=plan,
            unmeasurable=unmeasurable,
        )
        return ReadyJob(job, runner)

    def _schedule(self, spec: WorkloadSpec) -> Schedule:
        asked = self._request.schedule
        if asked == "official" and not spec.suite:
            return "sequential"
        # Only when it runs alone can a command be charged for its waits.
        return asked or ("sequential" if spec.kind == "command" else "interleaved")

    def _workload(self, spec: WorkloadSpec, schedule: Schedule) -> Workload:
        request = self._request
        if not spec.suite:
            return prepare_own(spec, request.working_folder)
        root = request.suite_dir or suite_folder(spec.suite, request.source)
        official = schedule == "official"
        return prepare_suite(spec, root, quick=request.quick, official=official)

    def _runner(self, spec: WorkloadSpec, workload: Workload, schedule: Schedule) -> Runner:
        match spec.venues[0]:
            case "shell":
                official = schedule == "official"
                return ShellRunner(self._shell, workload, self._workspace, official=official)
            case "firefox":
                browser = self._keep(self._engines["firefox"])
                interleaved = schedule == "interleaved"
                return FirefoxRunner(browser, workload, self._workspace, interleaved=interleaved)
            case "command" if spec.suite:
                program = build.ensure_program(spec.name, spec.suite.driver_files())
                return NativeRunner(program, workload, self._workspace)
            case "command":
                assert spec.path
                request = self._request
                routine = UntimedRuns(request.warmup, request.prepare, request.timeout)
                interleaved = schedule == "interleaved"
                return CommandRunner(
                    spec.path, workload, self._workspace, routine, interleaved=interleaved
                )

    @functools.cached_property
    def _shell(self) -> Shell:
        path = self._engines.get("shell") or build.ensure_shell(self._request.source).path
        return probe_shell(self._keep(path), self._workspace.environment)
