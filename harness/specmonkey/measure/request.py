"""What the user asked to measure. An unfinished run keeps it, so that it can be resumed."""

from pathlib import Path

from pydantic import BaseModel

from specmonkey.catalogue import Prefs
from specmonkey.plan import Codegen, Design
from specmonkey.records import Schedule, Venue


class Limits(BaseModel, frozen=True):
    """When to stop. With none of them set, the defaults in `pacing` apply."""

    rounds: int | None = None
    precision: float | None = None
    budget: float | None = None
    # Stop as soon as the design can give estimates.
    fewest_rounds: bool = False


class Request(BaseModel, frozen=True):
    # Where relative paths start, and where a command runs.
    working_folder: Path
    seed: int
    workloads: list[str] = []
    command: list[str] = []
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
    engines: list[Path] = []
    source: Path | None = None
    suite_dir: Path | None = None
    timeout: float = 300
    limits: Limits = Limits()
