"""The options that say what to measure, which `measure` and `lab run` share."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args

import typer
from typer.core import TyperCommand

from specmonkey import catalogue, names
from specmonkey.cli.options import engine_path, parse_duration, parse_points, seed_or_random
from specmonkey.errors import UserError
from specmonkey.measure import pacing
from specmonkey.measure.request import DEFAULT_WARMUP, Limits, MeasureRequest
from specmonkey.plan.custom_arms import parse_arms
from specmonkey.plan.designs import VERSUS_MITIGATIONS
from specmonkey.plan.model import Codegen, Design
from specmonkey.records import Schedule

_WHAT, _ARMS, _LENGTH, _OUTPUT = "What to run", "What to compare", "How long", "Output"
_ALLOWED_WITH_RESUME = {"context", "resume", "rounds", "precision", "budget", "timeout", "as_json"}

Word = TypeVar("Word", bound=str)


class MeasureCommand(TyperCommand):
    """Keeps what follows `--` apart from the workloads before it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = args[end + 1 :]
        if end == len(args) - 1:
            raise UserError("Nothing follows `--`.", "Put the command to measure after it.")
        return super().parse_args(ctx, args[:end])


def option(panel: str, text: str, *flags: str, **more: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel=panel, show_default=False, **more)


@dataclass(frozen=True)
class MeasureOptions:
    context: typer.Context
    workloads: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[WORKLOAD]... [-- COMMAND]",
            help="Suites, .js files, .html pages or folders. Default: octane speedometer-3.1.",
            show_default=False,
        ),
    ] = None
    venues: Annotated[list[str] | None, option(_WHAT, "shell, firefox, or a list.", "--in")] = None
    tests: Annotated[list[str] | None, option(_WHAT, "Only these tests.")] = None
    engine: Annotated[
        list[str] | None,
        option(_WHAT, "Another js shell or Firefox. To compare several, give each as NAME=PATH."),
    ] = None
    source: Annotated[Path | None, option(_WHAT, "Firefox source: folder or archive.")] = None
    suite_dir: Annotated[Path | None, option(_WHAT, "Your own copy of the suite.")] = None
    prepare: Annotated[
        str | None,
        option(_WHAT, "Run this in sh, untimed, before each run of the command.", metavar="CMD"),
    ] = None
    warmup: Annotated[
        int | None,
        option(
            _WHAT,
            "Untimed runs of the command before its first sample. Default: 1.",
            metavar="N",
            min=0,
            max=pacing.MAX_ROUNDS,
        ),
    ] = None
    mitigations: Annotated[
        list[str] | None,
        option(
            _ARMS,
            f"Some of {', '.join(catalogue.MITIGATIONS)}; or none. Default: all "
            "before fences, or for "
            f"--design versus {', '.join(VERSUS_MITIGATIONS)}.",
        ),
    ] = None
    tiers: Annotated[bool, option(_ARMS, "Split each cost by JIT tier.", "--tiers")] = False
    design: Annotated[
        str | None,
        option(
            _ARMS,
            "factorial (default), ladder, solo, leave-one-out, or versus: hardened's cost as a "
            "ratio of upstream's.",
        ),
    ] = None
    codegen: Annotated[
        str | None, option(_ARMS, "Whose sequences to attribute: hardened or upstream.")
    ] = None
    arm: Annotated[
        list[str] | None, option(_ARMS, "A further arm, as NAME:PRESET,PREF=VALUE,...")
    ] = None
    schedule: Annotated[
        str | None, option(_ARMS, "interleaved, sequential, or official for a suite's own score.")
    ] = None
    profile: Annotated[
        bool | None,
        option(
            _ARMS,
            "In Firefox, also run each test under the profiler, for a narrower estimate and the "
            "functions that pay. It leaves out SSBD. Default: for a page or Speedometer, with up "
            "to four arms.",
            "--profile/--no-profile",
        ),
    ] = None
    seed: Annotated[int | None, option(_ARMS, "Repeats a run's order and placement.")] = None
    quick: Annotated[bool, option(_LENGTH, "Less work, fewest rounds.", "--quick")] = False
    rounds: Annotated[
        int | None, option(_LENGTH, "At most this many rounds.", min=1, max=pacing.MAX_ROUNDS)
    ] = None
    precision: Annotated[
        str | None,
        option(
            _LENGTH,
            "Run until intervals are within ± this many points. With --design versus, until "
            "each ratio is within ± this, such as 0.15.",
        ),
    ] = None
    budget: Annotated[str | None, option(_LENGTH, "Cap on measuring time, such as 45m.")] = None
    timeout: Annotated[
        str | None, option(_LENGTH, "When one test in one arm counts as hung. Default: 5m.")
    ] = None
    out: Annotated[Path | None, option(_OUTPUT, "A new folder for the run.")] = None
    resume: Annotated[Path | None, option(_OUTPUT, "Go on with the run in this folder.")] = None
    as_json: Annotated[bool, option(_OUTPUT, "Print the estimates as JSON.", "--json")] = False

    def folder(self) -> Path:
        given = self.resume or self.out
        return given.expanduser() if given else Path(f"specmonkey-runs/{datetime.now():%F-%H%M%S}")

    def new_request(self) -> MeasureRequest:
        design: Design = _one_of(self.design or "factorial", get_args(Design), "design")
        venues = names.split_list(self.venues or [])
        codegen, schedule = self.codegen, self.schedule
        command = self.context.meta["command"]
        if not command and (self.prepare, self.warmup) != (None, None):
            raise UserError(
                "--prepare and --warmup are for a command, and none follows `--`.",
                "Leave them out: each sample of a script, a page or a suite starts afresh.",
            )
        engines = [_named_engine(each) for each in self.engine or []]
        request = MeasureRequest(
            working_folder=Path.cwd(),
            seed=seed_or_random(self.seed),
            workloads=self.workloads or [],
            command=command,
            warmup=DEFAULT_WARMUP if self.warmup is None else self.warmup,
            prepare=self.prepare,
            venues=[_one_of(venue, ("shell", "firefox"), "place") for venue in venues],
            tests=names.split_list(self.tests or []),
            mitigations=_mitigations(self.mitigations, design),
            by_tier=self.tiers,
            design=design,
            codegen=_one_of(codegen, get_args(Codegen), "codegen") if codegen else None,
            arms=parse_arms(self.arm or [], own_engine=bool(self.engine)),
            schedule=_one_of(schedule, get_args(Schedule), "schedule") if schedule else None,
            quick=self.quick,
            profile=self.profile,
            engines=[path for _, path in engines],
            engine_names=[name for name, _ in engines],
            source=self.source and _absolute(self.source),
            suite_dir=self.suite_dir and _absolute(self.suite_dir),
        )
        return self.with_limits(request)

    def with_limits(self, request: MeasureRequest) -> MeasureRequest:
        """`request`, with the limits that were given in place of its own."""
        given = Limits(
            rounds=self.rounds,
            fewest_rounds=self.quick,
            precision=None if self.precision is None else parse_points(self.precision),
            budget=None if self.budget is None else parse_duration(self.budget, "--budget"),
        )
        limits = request.limits.model_copy(update=given.model_dump(exclude_defaults=True))
        timeout = self.timeout and parse_duration(self.timeout, "--timeout")
        return request.model_copy(update={"limits": limits, "timeout": timeout or request.timeout})

    def check_resumable(self) -> None:
        # A count of 0 was given, although it equals False.
        given = {name for name, value in vars(self).items() if value or type(value) is int}
        given |= set() if self.profile is None else {"profile"}
        if given - _ALLOWED_WITH_RESUME or self.context.meta["command"]:
            raise UserError(
                "A resumed run keeps the workloads and options that it began with.",
                "With --resume, give only --rounds, --precision, --budget, --timeout or --json.",
            )


def takes_measure_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `MeasureOptions` in place of the command's first parameter."""

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        shared = {field.name: given.pop(field.name) for field in fields(MeasureOptions)}
        command(MeasureOptions(**shared), **given)

    _, *own = inspect.signature(command).parameters.values()
    parameters = [*inspect.signature(MeasureOptions).parameters.values(), *own]
    vars(spread)["__signature__"] = inspect.Signature(parameters)
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread


def _one_of(typed: str, known: tuple[Word, ...], kind: str) -> Word:
    return cast(Word, names.resolve(typed, known, kind))


def _mitigations(given: list[str] | None, design: Design) -> list[str] | None:
    known = [*catalogue.MITIGATIONS, "none", "all"]
    chosen = {names.resolve(each, known, "mitigation") for each in names.split_list(given or [])}
    if "all" in chosen and (design == "versus" or chosen & catalogue.ON_REQUEST.keys()):
        chosen |= {mitigation.name for mitigation in catalogue.ENGINE_MITIGATIONS}
    elif not chosen or "all" in chosen:
        return None
    return [name for name in catalogue.MITIGATIONS if name in chosen]


def _named_engine(typed: str) -> tuple[str, Path]:
    """A path may have `=` in it too, so what exists is a path."""
    named = re.fullmatch(r"([\w.+-]+)=(.+)", typed, re.DOTALL)
    if named and not engine_path(typed).exists():
        return named[1], engine_path(named[2])
    return "", engine_path(typed)


def _absolute(path: Path) -> Path:
    return path.expanduser().absolute()
