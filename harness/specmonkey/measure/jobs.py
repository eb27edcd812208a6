"""Gets each workload's files and engine, building what is missing, and makes its job."""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from specmonkey import build
from specmonkey.build.products import building, recipes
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
from specmonkey.runners.shell.engine import probe_shell
from specmonkey.runners.shell.runner import ShellRunner
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.checkout import check_copy, suite_folder
from specmonkey.suites.lookup import WorkloadSpec, look_up
from specmonkey.suites.workload import prepare_own, prepare_suite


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
    request: MeasureRequest, workspace: Workspace, kept: KeptEngines | None = None
) -> list[ReadyJob]:
    kept = kept or KeptEngines()
    own = own_engines(request)
    specs = choose_workloads(request, own)
    engines = kept.earlier | own
    _check_before_building(request, [spec.venues[0] for spec in specs], engines)
    if any("firefox" in spec.venues for spec in specs) and "firefox" not in engines:
        engines["firefox"] = build.browser_to_measure(request.source)

    @functools.cache
    def engine(venue: Venue) -> Path:
        return kept.keep(engines.get(venue) or build.ensure_shell(request.source).path)

    ready: list[ReadyJob] = []
    for spec in specs:
        name = f"{spec.name} ({spec.venues[0]})"
        if any(other.job.name == name for other in ready):
            name = f"{name} {len(ready) + 1}"
        ready.append(_ready_job(request, name, spec, workspace, engine))
    return ready


def _check_before_building(
    request: MeasureRequest, venues: list[Venue], engines: Mapping[Venue, Path]
) -> None:
    """All that can be refused before the long download and build is refused here."""
    for venue in dict.fromkeys(venues):
        patched = venue == "shell"
        if venue == "firefox" and (
            known := engines.get(venue) or build.find_browser(request.source)
        ):
            patched = application.is_patched(known.resolve())
        plan_job(request, venue, patched=patched, max_live_arms=8)
    if "shell" in venues and "shell" not in engines:
        building.prepare_host(recipes.SHELL, request.source)


def _ready_job(
    request: MeasureRequest,
    name: str,
    spec: WorkloadSpec,
    workspace: Workspace,
    engine: Callable[[Venue], Path],
) -> ReadyJob:
    (venue,) = spec.venues
    schedule = _schedule(request.schedule, spec)
    official, interleaved = schedule == "official", schedule == "interleaved"
    if spec.suite:
        root = request.suite_dir or suite_folder(spec.suite, request.source)
        workload = prepare_suite(spec, root, quick=request.quick, official=official)
    else:
        workload = prepare_own(spec, request.working_folder)
    identity = workload.identity
    runner: Runner
    if venue == "shell":
        shell = probe_shell(engine(venue), workspace.environment)
        runner = ShellRunner(shell, workload, workspace, official=official)
    elif venue == "firefox":
        runner = FirefoxRunner(engine(venue), workload, workspace, interleaved=interleaved)
    elif spec.suite:
        program = build.ensure_program(spec.name, spec.suite.driver_files())
        runner = NativeRunner(program, workload, workspace)
    else:
        assert spec.path
        untimed = UntimedRuns(request.warmup, request.prepare, request.timeout)
        runner = CommandRunner(spec.path, workload, workspace, untimed, interleaved=interleaved)
        if request.prepare:
            identity = identity.model_copy(update={"prepare": readable(request.prepare)})
    plan, unmeasurable = plan_job(
        request, venue, patched=runner.engine.patched, max_live_arms=runner.max_live_arms
    )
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


def _schedule(asked: Schedule | None, spec: WorkloadSpec) -> Schedule:
    if asked == "official" and not spec.suite:
        return "sequential"
    # Only when it runs alone can a command be charged for its waits.
    return asked or ("sequential" if spec.kind == "command" else "interleaved")
