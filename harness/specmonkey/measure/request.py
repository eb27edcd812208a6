"""What the user asked to measure. An unfinished run keeps it, so that it can be resumed."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, PlainSerializer

from specmonkey.catalogue import Prefs
from specmonkey.plan.model import Codegen, Design
from specmonkey.printable import is_utf8
from specmonkey.records import Schedule, Venue

DEFAULT_WARMUP = 1


def _to_json(name: str | Path) -> str | list[int]:
    return str(name) if is_utf8(name) else list(os.fsencode(name))


def _from_json(stored: object) -> object:
    return os.fsdecode(bytes(stored)) if isinstance(stored, list) else stored


# An argument or a path may be any bytes. JSON cannot hold those as text, so it gets their numbers.
_SAVED = PlainSerializer(_to_json, when_used="json")
_Word = Annotated[str, BeforeValidator(_from_json), _SAVED]
_Place = Annotated[Path, BeforeValidator(_from_json), _SAVED]


class Limits(BaseModel, frozen=True):
    """When to stop. With none of them set, the defaults in `pacing` apply."""

    rounds: int | None = None
    precision: float | None = None
    budget: float | None = None
    # Stop as soon as the design can give estimates.
    fewest_rounds: bool = False


class MeasureRequest(BaseModel, frozen=True):
    # Where relative paths start, and where a command runs.
    working_folder: _Place
    seed: int
    workloads: list[_Word] = []
    command: list[_Word] = []
    # Untimed runs of the command before its first sample, and what `sh` runs before each run.
    warmup: int = DEFAULT_WARMUP
    prepare: _Word | None = None
    venues: list[Venue] = []
    tests: list[str] = []
    # None for all that the workload's engine has.
    mitigations: list[str] | None = None
    by_tier: bool = False
    design: Design = "factorial"
    codegen: Codegen | None = None
    arms: dict[str, Prefs] = {}
    schedule: Schedule | None = None
    quick: bool = False
    # None leaves it to the workload and the plan.
    profile: bool | None = None
    engines: list[_Place] = []
    # One for each of them, empty where it has none; or none at all.
    engine_names: list[str] = []
    source: _Place | None = None
    suite_dir: _Place | None = None
    timeout: float = 300
    limits: Limits = Limits()
