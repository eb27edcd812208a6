"""Reads the suites' descriptions, `benchmarks/<name>/suite.toml`."""

import tomllib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, JsonValue, model_validator

from specmonkey.errors import UserError
from specmonkey.paths import project_dir
from specmonkey.records import Venue


class InTree(BaseModel, extra="forbid"):
    # A folder of the Firefox source.
    tree: str


class InGit(BaseModel, extra="forbid"):
    git: str
    commit: str


class Description(BaseModel, extra="forbid"):
    name: str
    driver: Path
    title: str
    aliases: list[str] = []
    # The first is the default.
    venues: list[Venue]
    tests: list[str]
    # By venue: tests that cannot run there, each with the reason.
    cannot_run: dict[str, dict[str, str]] = {}
    # By test: files that a copy of the suite may lack. Without them, it is left out.
    needs: dict[str, list[str]] = {}
    # Tests whose least work takes seconds. `--quick` runs them only if they are named.
    slow: list[str] = []
    # How the suite is run under the interleaved and sequential schedules, unlike its own way.
    unofficial: str
    # None when the suite's files lie beside its description.
    source: InTree | InGit | None = None
    # A file by which a copy of the suite can be recognised.
    landmark: str | None = None
    shell_flags: list[str] = []
    # Whether it is worth profiling unasked, since much of its time is outside JIT code.
    profile: bool = False
    # For the driver; `quick` and `official` override them.
    options: dict[str, JsonValue] = {}
    quick: dict[str, JsonValue] = {}
    official: dict[str, JsonValue] = {}

    @model_validator(mode="after")
    def _has_one_language(self) -> Self:
        if self.is_native and len(self.venues) > 1:
            raise ValueError('a suite in C has "command" as its only venue')
        return self

    @property
    def is_native(self) -> bool:
        return "command" in self.venues

    def barred(self, venue: Venue, root: Path) -> dict[str, str]:
        """The tests that cannot run there from the copy in `root`, each with the reason."""
        lacking = {
            test: f"this copy of the suite has no {' and no '.join(absent)}"
            for test, files in self.needs.items()
            if (absent := [file for file in files if not (root / file).is_file()])
        }
        return lacking | self.cannot_run.get(venue, {})

    def driver_files(self) -> list[Path]:
        return sorted(self.driver.parent.glob("*.[ch]")) if self.is_native else [self.driver]


def read_description(folder: Path) -> Description:
    path = folder / "suite.toml"
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        driver = "driver.c" if "command" in fields.get("venues", ()) else "driver.js"
        return Description(name=folder.name, driver=folder / driver, **fields)
    except (ValueError, TypeError) as error:
        raise UserError(
            f"{path} is not a suite's description: {error}",
            "Correct it; docs/measure/workloads.md gives the format.",
        ) from error


def bundled_suites() -> dict[str, Description]:
    """By name and by alias."""
    files = sorted(project_dir().glob("benchmarks/*/suite.toml"))
    suites = [read_description(file.parent) for file in files]
    return {name: suite for suite in suites for name in (suite.name, *suite.aliases)}
