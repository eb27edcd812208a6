"""Gets each workload's files and engine, building what is missing, and makes its job."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from specmonkey import build
from specmonkey.build.products import building, recipes
from specmonkey.errors import UserError
from specmonkey.measure.engines import KeptEngines, own_engines
from specmonkey.measure.planning import for_quick_page, plan_job
from specmonkey.measure.request import MeasureRequest
from specmonkey.plan.model import Plan
from specmonkey.printable import readable
from specmonkey.records import Job, Schedule, Venue
from specmonkey.runners.command import CommandRunner, UntimedRuns
from specmonkey.runners.firefox import FirefoxRunner, application, sampler_cpu
from specmonkey.runners.native import NativeRunner
from specmonkey.runners.protocol import Runner
from specmonkey.runners.shell.engine import probe_shell
from specmonkey.runners.shell.runner import ShellRunner
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.checkout import check_copy, suite_folder
from specmonkey.suites.lookup import WorkloadSpec, look_up
from specmonkey.suites.workload import prepare_own, prepare_suite

# Arms of a plan that is profiled unasked: the baseline, its control and the presets.
_PROFILED_UNASKED = 4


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
    engines = {venue: {"": path} for venue, path in kept.earlier.items()} | own
    _check_before_building(request, [spec.venues[0] for spec in specs], engines)
    if any("firefox" in spec.venues for spec in specs) and "firefox" not in engines:
        engines["firefox"] = {"": build.browser_to_measure(request.source)}

    @functools.cache
    def engines_for(venue: Venue) -> dict[str, Path]:
        found = engines.get(venue) or {"": build.ensure_shell(request.source).path}
        return {name: kept.keep(path) for name, path in found.items()}

    ready: list[ReadyJob] = []
    for number, spec in enumerate(specs, 1):
        name = f"{spec.name} ({spec.venues[0]})"
        if any(name == (other.job.group or other.job.name) for other in ready):
            name = f"{name} {number}"
        ready += _ready_jobs(request, name, spec, workspace, engines_for)
    return ready


def keep_browsers(ready: Sequence[ReadyJob]) -> None:
    """Spares each round its launches, where one block of one suite is all that runs in Firefox.

    Arms of several blocks would differ in age. The other schedules are the check on this one, so
    they share nothing between rounds.
    """
    jobs = [each.job for each in ready if each.job.venue == "firefox"]
    if len({job.group or job.name for job in jobs}) == 1 and all(
        job.is_suite and job.schedule == "interleaved" and len(job.plan.blocks) == 1 for job in jobs
    ):
        for each in ready:
            if isinstance(each.runner, FirefoxRunner):
                each.runner.keep_browsers()


def _check_before_building(
    request: MeasureRequest, venues: list[Venue], engines: Mapping[Venue, dict[str, Path]]
) -> None:
    """All that can be refused before the long download and build is refused here."""
    if request.profile and ("firefox" not in venues or request.schedule == "official"):
        raise UserError(
            "--profile needs a workload in Firefox, and a schedule other than official.",
            "Add --in firefox, or leave out --profile or --schedule.",
        )
    if request.profile and not sampler_cpu.is_available():
        raise UserError(
            "Time in JIT code is not measurable here: the profiler needs a second CPU.",
            "Let specmonkey use two CPUs, or leave out --profile.",
        )
    for venue in dict.fromkeys(venues):
        kinds = [venue == "shell"]
        if venue == "firefox":
            known = (
                engines[venue].values()
                if venue in engines
                else [build.find_browser(request.source)]
            )
            kinds = [path is not None and application.is_patched(path.resolve()) for path in known]
        for patched in kinds:
            plan_job(request, venue, patched=patched, max_live_arms=8)
    if "shell" in venues and "shell" not in engines:
        building.prepare_host(recipes.SHELL, request.source)


def _ready_jobs(
    request: MeasureRequest,
    name: str,
    spec: WorkloadSpec,
    workspace: Workspace,
    engines_for: Callable[[Venue], dict[str, Path]],
) -> list[ReadyJob]:
    """One for each engine."""
    (venue,) = spec.venues
    schedule = _schedule(request.schedule, spec)
    official, interleaved = schedule == "official", schedule == "interleaved"
    if spec.suite:
        root = request.suite_dir or suite_folder(spec.suite, request.source)
        workload = prepare_suite(spec, root, quick=request.quick, official=official)
    else:
        workload = prepare_own(spec, request.working_folder)
    identity = workload.identity
    runners: dict[str, Runner] = {}
    if venue == "shell":
        for engine, path in engines_for(venue).items():
            shell = probe_shell(path, workspace.environment)
            runners[engine] = ShellRunner(shell, workload, workspace, official=official)
    elif venue == "firefox":
        request = request if spec.suite else for_quick_page(request)
        for engine, path in engines_for(venue).items():
            runners[engine] = FirefoxRunner(
                path, workload, workspace, interleaved=interleaved, quick=request.quick
            )
    elif spec.suite:
        program = build.ensure_program(spec.name, spec.suite.driver_files())
        runners[""] = NativeRunner(program, workload, workspace)
    else:
        assert spec.path
        untimed = UntimedRuns(request.warmup, request.prepare, request.timeout)
        runners[""] = CommandRunner(
            spec.path, workload, workspace, untimed, interleaved=interleaved
        )
        if request.prepare:
            identity = identity.model_copy(update={"prepare": readable(request.prepare)})

    def plan_for(runner: Runner) -> tuple[Plan, dict[str, str]]:
        room = _room_for_each(runner, len(runners))
        return plan_job(request, venue, patched=runner.engine.patched, max_live_arms=room)

    ready = []
    for engine, runner in runners.items():
        profiled = False
        if isinstance(runner, FirefoxRunner):
            profiled = request.profile or (
                request.profile is None
                and interleaved
                and len(runners) == 1
                and sampler_cpu.is_available()
                and _is_worth_profiling(spec, plan_for(runner)[0])
            )
            if profiled:
                runner.profile_too()
        plan, unmeasurable = plan_for(runner)
        job = Job(
            name=f"{name} on {engine}" if len(runners) > 1 else name,
            venue=venue,
            workload=identity,
            engine=runner.engine,
            schedule=schedule,
            plan=plan,
            unmeasurable=unmeasurable,
            engine_name=engine or None,
            group=name if len(runners) > 1 else None,
            profiled=profiled,
        )
        ready.append(ReadyJob(job, runner))
    return ready


def _is_worth_profiling(spec: WorkloadSpec, plan: Plan) -> bool:
    """Unasked, it changes no plan. A script or a JS suite has little time outside JIT code."""
    has_clock = spec.suite.profile if spec.suite else spec.kind == "page"
    return has_clock and len(plan.arms) <= _PROFILED_UNASKED and not plan.has_kernel_control


def _room_for_each(runner: Runner, engines: int) -> int:
    """How many arms each engine may have alive. It needs its baseline and one more."""
    if engines > 1 and engines > (most := runner.max_live_arms // 2):
        raise UserError(
            f"{engines} engines of one kind are more than the limit of {most}.",
            "Split them over several runs.",
        )
    return runner.max_live_arms // engines


def _schedule(asked: Schedule | None, spec: WorkloadSpec) -> Schedule:
    if asked == "official" and not spec.suite:
        return "sequential"
    # Only when it runs alone can a command be charged for its waits.
    return asked or ("sequential" if spec.kind == "command" else "interleaved")
