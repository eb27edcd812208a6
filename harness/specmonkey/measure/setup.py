"""Gets each workload's files and engine, building what is missing, and makes its job."""

import functools
from dataclasses import dataclass

from specmonkey import build
from specmonkey.measure.choosing import choose_workloads, own_engines
from specmonkey.measure.engines import Engines
from specmonkey.measure.planning import plan_job
from specmonkey.measure.request import Request
from specmonkey.printable import readable
from specmonkey.records import Job, Schedule, Venue
from specmonkey.runners.command import CommandRunner, UntimedRuns
from specmonkey.runners.firefox import FirefoxRunner, application
from specmonkey.runners.native import NativeRunner
from specmonkey.runners.protocol import Runner
from specmonkey.runners.shell import Shell, ShellRunner, probe_shell
from specmonkey.runners.workspace import Workspace
from specmonkey.suites import prepare
from specmonkey.suites.choice import Choice
from specmonkey.suites.workload import Workload


@dataclass(frozen=True)
class ReadyJob:
    job: Job
    runner: Runner


def set_up(
    request: Request, workspace: Workspace, engines: Engines | None = None
) -> list[ReadyJob]:
    return _Setup(request, workspace, engines or Engines()).ready_jobs()


class _Setup:
    def __init__(self, request: Request, workspace: Workspace, engines: Engines) -> None:
        self._request = request
        self._workspace = workspace
        self._own = own_engines(request)
        self._engines = engines.earlier | self._own
        self._keep = engines.keep

    def ready_jobs(self) -> list[ReadyJob]:
        choices = self._choose()
        self._find_tools({choice.venues[0] for choice in choices})
        ready: list[ReadyJob] = []
        for choice in choices:
            name = f"{choice.name} ({choice.venues[0]})"
            if any(other.job.name == name for other in ready):
                name = f"{name} {len(ready) + 1}"
            ready.append(self._ready_job(name, choice))
        return ready

    def _choose(self) -> list[Choice]:
        """All that can be refused without a build is refused here."""
        request = self._request
        choices = choose_workloads(request, self._own)
        for venue in dict.fromkeys(choice.venues[0] for choice in choices):
            patched = venue == "shell" or (venue == "firefox" and self._is_browser_patched())
            plan_job(request, venue, patched=patched, max_live_arms=8)
        return choices

    def _find_tools(self, venues: set[Venue]) -> None:
        """Before the long download and build."""
        if "shell" in venues and "shell" not in self._engines:
            build.prepare_for_shell(self._request.source)
        if "firefox" in venues and "firefox" not in self._engines:
            self._engines["firefox"] = build.browser_to_measure(self._request.source)

    def _is_browser_patched(self) -> bool:
        known = self._engines.get("firefox") or build.find_browser(self._request.source)
        return known is not None and application.is_patched(known.resolve())

    def _ready_job(self, name: str, choice: Choice) -> ReadyJob:
        (venue,) = choice.venues
        schedule = self._schedule(choice)
        workload = self._workload(choice, schedule)
        runner = self._runner(choice, workload, schedule)
        plan, unmeasurable = plan_job(
            self._request, venue, patched=runner.engine.patched, max_live_arms=runner.max_live_arms
        )
        identity = workload.identity
        if choice.kind == "command" and self._request.prepare:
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

    def _schedule(self, choice: Choice) -> Schedule:
        asked = self._request.schedule
        if asked == "official" and not choice.suite:
            return "sequential"
        # Only when it runs alone can a command be charged for its waits.
        return asked or ("sequential" if choice.kind == "command" else "interleaved")

    def _workload(self, choice: Choice, schedule: Schedule) -> Workload:
        request = self._request
        if not choice.suite:
            return prepare.prepare_own(choice, request.working_folder)
        root = request.suite_dir or prepare.suite_folder(
            choice.suite, lambda: build.ensure_source(request.source).path
        )
        official = schedule == "official"
        return prepare.prepare_suite(choice, root, quick=request.quick, official=official)

    def _runner(self, choice: Choice, workload: Workload, schedule: Schedule) -> Runner:
        match choice.venues[0]:
            case "shell":
                official = schedule == "official"
                return ShellRunner(self._shell, workload, self._workspace, official=official)
            case "firefox":
                browser = self._keep(self._engines["firefox"])
                interleaved = schedule == "interleaved"
                return FirefoxRunner(browser, workload, self._workspace, interleaved=interleaved)
            case "command" if choice.suite:
                program = build.ensure_program(choice.name, choice.suite.driver_files())
                return NativeRunner(program, workload, self._workspace)
            case "command":
                assert choice.path
                request = self._request
                routine = UntimedRuns(request.warmup, request.prepare, request.timeout)
                interleaved = schedule == "interleaved"
                return CommandRunner(
                    choice.path, workload, self._workspace, routine, interleaved=interleaved
                )

    @functools.cached_property
    def _shell(self) -> Shell:
        path = self._engines.get("shell") or build.ensure_shell(self._request.source).path
        return probe_shell(self._keep(path), self._workspace.environment)
