"""What a folder of `specmonkey micro` holds."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.host import Host
from specmonkey.plan.model import Codegen
from specmonkey.records.values import EngineIdentity, Interval, Positive
from specmonkey.records.versioned import Versioned, load

MICRO_RUN = "micro.json"
EXECUTED = "executed.json"
MIN_ROUNDS = 3

# No measurement lies outside this, and arithmetic on one that did could overflow.
Size = Annotated[float, Field(ge=1e-18, le=1e18)]

Mode = Literal["latency", "throughput"]
MODES: tuple[Mode, ...] = ("latency", "throughput")

# A case is one kernel in one arm, and is written `arm/kernel`.
ONE_CYCLE = "native/add"
MULTIPLY = "native/multiply"


def split_case(case: str) -> tuple[str, str]:
    arm, _, kernel = case.partition("/")
    return arm, kernel


class Use(BaseModel, frozen=True):
    """A row of the table: what a step of one case takes over a step of another."""

    name: str
    title: str
    # Whose sequences Ion emitted, if Ion did.
    codegen: Codegen | None = None
    description: str
    # Each is a case without its mode. With no base, the whole step is the cost.
    subject: str
    base: str | None
    # Why it is not measurable here.
    unmeasurable: str | None = None

    def cases(self, mode: Mode) -> list[str]:
        """The subject's, then the base's."""
        if self.unmeasurable:
            return []
        return [f"{stem}_{mode}" for stem in (self.subject, self.base) if stem]


class PoisonPerStep(BaseModel, frozen=True):
    op: str
    instruction: str
    per_step: Size


class StepTime(BaseModel, frozen=True):
    """One step of one case in one process."""

    nanoseconds: Size
    # From the CPU's counter.
    cycles: Size | None = None


class MicroRun(Versioned, frozen=True):
    specmonkey_version: str
    started: datetime
    # Wall time, without building.
    seconds: Positive
    seed: int
    host: Host
    engine: EngineIdentity
    # Why there was no cycle counter, or None if there was one.
    no_counter: str | None = None
    uses: list[Use]
    # What each arm read back.
    states: dict[str, Prefs]
    # By case: what the shell's counter found.
    poisons: dict[str, list[PoisonPerStep]]
    # By case.
    rounds: Annotated[list[dict[str, StepTime]], Field(min_length=MIN_ROUNDS)]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for samples in self.rounds:
            for case in all_cases(self.uses):
                if case not in samples or not (self.no_counter or samples[case].cycles):
                    raise ValueError(f"a round has no sample of {case}")
        return self


def all_cases(uses: list[Use]) -> list[str]:
    named = (case for use in uses for mode in MODES for case in use.cases(mode))
    return list(dict.fromkeys([ONE_CYCLE, MULTIPLY, *named]))


class Work(BaseModel, frozen=True):
    """The timed part of one test of a recorded run."""

    # What it took under `off`, in that run.
    nanoseconds: Size
    # By preset, then by op. Fences go by their instruction.
    poisons: dict[Codegen, dict[str, int]]
    # Extra time in percent, by preset.
    measured: dict[Codegen, Interval]


class CountedJob(BaseModel, frozen=True):
    title: str
    tests: Annotated[dict[str, Work], Field(min_length=1)]
    # For the geometric mean of the tests.
    measured: dict[Codegen, Interval]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for test, work in self.tests.items():
            if not work.poisons.keys() == work.measured.keys() == self.measured.keys():
                raise ValueError(f"{test} lacks a preset")
        return self


class Executed(Versioned, frozen=True):
    """The poisons that a recorded run of `measure` executed."""

    # When that run began.
    started: datetime
    warnings: list[str]
    jobs: list[CountedJob]


def load_micro(folder: Path) -> MicroRun:
    if not (folder / MICRO_RUN).is_file():
        raise UserError(
            f"{folder} is not a run of `micro`: it has no {MICRO_RUN}.",
            "Give a folder that `specmonkey micro --out` wrote.",
        )
    return load(folder / MICRO_RUN, MicroRun, "Restore it from a copy, or measure again.")


def load_executed(folder: Path) -> Executed | None:
    path = folder / EXECUTED
    return load(path, Executed, "Delete it, and use --explain again.") if path.exists() else None
