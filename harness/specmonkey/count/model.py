"""What `specmonkey count` finds, and what `--json` prints."""

from typing import Literal

from pydantic import BaseModel

from specmonkey.records import EngineIdentity

FENCE = "lfence"

Origin = Literal["script", "wasm", "regexp", "shared"]


class Tally(BaseModel, frozen=True):
    # Executed poisons by preset, and how many of them were fences.
    counts: dict[str, int]
    fences: dict[str, int]


class Kind(Tally, frozen=True):
    tier: str
    op: str
    instruction: str


class Line(Tally, frozen=True):
    # Shared code whose caller is not known has `op`, and no `file`. A regular expression has only
    # `text`, which is its pattern.
    origin: Origin
    file: str
    # In wasm, the bytecode offset.
    line: int
    op: str
    functions: list[str]
    # None where the source cannot be read.
    text: str | None


class Counts(BaseModel, frozen=True):
    engine: EngineIdentity
    presets: list[str]
    scripts: list[str]
    # Each with the reason.
    left_out: dict[str, str]
    total: Tally
    # Both have the largest first.
    by_kind: list[Kind]
    by_line: list[Line]
    # By tier, then by preset.
    code_bytes: dict[str, dict[str, int]]
