"""The stored matrix of access kind by tier by preset: all that passes from `verify` to a report."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, NonNegativeInt, model_validator

from specmonkey.printable import counted
from specmonkey.records.values import EngineIdentity
from specmonkey.records.versioned import Versioned, load

# In place of a tier: the case's code other than the access under test.
ELSEWHERE = "elsewhere"


class Bounds(BaseModel, frozen=True):
    """How far the checker looks."""

    # Instructions on a wrong path.
    window: int = 200
    # Mispredictions in flight at once.
    depth: int = 3
    # Visits on which each branch is checked.
    visits: int = 3
    # Whether a load from a non-canonical address yields data, as under CVE-2020-12965.
    noncanonical_loads: bool = False
    # Each script runs with this many seeds, from `seed` up.
    seed: int = 0
    repeat: int = 1

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeat)

    def __str__(self) -> str:
        parts = [f"window {self.window}", f"depth {self.depth}", f"visits {self.visits}"]
        if self.noncanonical_loads:
            parts.append("non-canonical loads")
        if self.repeat > 1:
            parts.append(f"seeds {self.seed} to {self.seeds[-1]}")
        elif self.seed:
            parts.append(f"seed {self.seed}")
        return ", ".join(parts)


class Cell(BaseModel, frozen=True):
    findings: NonNegativeInt
    # The reasons why some or all of it was not checked.
    not_checked: list[str]

    def __str__(self) -> str:
        if self.findings:
            return counted(self.findings, "finding")
        return "not checked" if self.not_checked else "clean"


class MatrixRow(BaseModel, frozen=True):
    kind: str
    title: str
    tier: str
    # By preset.
    cells: dict[str, Cell]


class Matrix(Versioned, frozen=True):
    specmonkey_version: str
    engine: EngineIdentity
    bounds: Bounds
    presets: list[str]
    rows: list[MatrixRow]

    @model_validator(mode="before")
    @classmethod
    def _had_the_corpus(cls, fields: object) -> object:
        if isinstance(fields, dict) and "totals" in fields and not fields.get("rows"):
            raise ValueError("it is the record of a run without the corpus, and has no matrix")
        return fields

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.rows or any(row.cells.keys() != set(self.presets) for row in self.rows):
            raise ValueError("it must have rows, each with a cell for each preset")
        return self

    def tally(self, preset: str) -> str:
        kinds = {row.kind for row in self.rows}
        found = {row.kind for row in self.rows if row.cells[preset].findings}
        unknown = {row.kind for row in self.rows if row.cells[preset].not_checked} - found
        return (
            f"{len(kinds - found - unknown)} of {len(kinds)} kinds clean, "
            f"{len(found)} with findings, {len(unknown)} not checked"
        )


def load_matrix(path: Path) -> Matrix:
    remedy = "Write one with `specmonkey verify --out FILE.json`, and name no script."
    return load(path, Matrix, remedy, cause=f"Cannot read a matrix from {path}")
