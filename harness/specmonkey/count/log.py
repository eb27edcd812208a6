"""Reads what the counter in the shell writes: one JSON record a line."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from specmonkey.errors import UserError
from specmonkey.runners.shell.script import Script
from specmonkey.scripts.launcher import Outcome
from specmonkey.scripts.site import Site


class Executed(BaseModel, frozen=True):
    """One emitted poison, and how often it ran."""

    kind: Literal["count"] = "count"
    site: Site
    instruction: str
    count: int


class _Summary(BaseModel, frozen=True):
    kind: Literal["summary"]
    code_bytes: dict[str, int]


_LINE: TypeAdapter[Executed | _Summary] = TypeAdapter(
    Annotated[Executed | _Summary, Field(discriminator="kind")]
)


@dataclass(frozen=True)
class Log:
    script: Script
    preset: str
    poisons: list[Executed]
    # By tier.
    code_bytes: dict[str, int]


def read_log(outcome: Outcome) -> Log:
    """Refuses a run that is not whole, since its counts would pass for small ones."""
    subject = f"Under {outcome.preset}, {outcome.script.name}"
    if outcome.failure:
        raise UserError(
            f"{subject} {outcome.failure.rstrip('.')}.",
            "Only a script that runs to its end is counted. Mend it, or leave it out.",
        )
    remedy = "Check the free space for temporary files, and that the shell is of this version."
    try:
        lines = outcome.log.splitlines()
        records = [_LINE.validate_json(line.decode(errors="replace")) for line in lines]
    except ValidationError as error:
        raise UserError(f"{subject} left counts that cannot be read.", remedy) from error
    if not records or not isinstance(summary := records[-1], _Summary):
        raise UserError(f"{subject} {outcome.ending}, and the counter wrote no summary.", remedy)
    poisons = [record for record in records if isinstance(record, Executed)]
    return Log(outcome.script, outcome.preset, poisons, summary.code_bytes)
