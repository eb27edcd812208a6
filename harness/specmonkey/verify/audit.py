"""Runs scripts in the shell with its audit on, and sorts what that finds in their code."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from specmonkey import catalogue
from specmonkey.runners.shell.script import Script
from specmonkey.scripts.launcher import Instrument, Launcher, Outcome
from specmonkey.scripts.site import Site
from specmonkey.verify import own_code

AUDITOR = Instrument("audit", "--spectre-audit")

What = Literal["access", "branch", "indirect"]

PAD_EXEMPTION = "it is a slot of the randpoline's pad, whose protection is its secret address"


class Exposure(BaseModel, frozen=True):
    """All the unfenced accesses, unfenced branches or indirect branches of one operation."""

    kind: Literal["exposed"] = "exposed"
    what: What
    # Of the first of them.
    site: Site
    instruction: str
    in_pad: bool
    count: int


class Totals(BaseModel, frozen=True):
    instructions: int
    accesses: int
    branches: int
    indirect: int


class _Summary(BaseModel, frozen=True):
    kind: Literal["summary"]
    tiers: dict[str, Totals]
    undecoded: int
    compiled: own_code.Compiled = None


_LINE: TypeAdapter[Exposure | _Summary] = TypeAdapter(
    Annotated[Exposure | _Summary, Field(discriminator="kind")]
)


class Audit(BaseModel, frozen=True):
    """One script under one preset, in one process."""

    script: str
    preset: str
    # Why the run does not count as audited.
    failure: str | None = None
    findings: list[Exposure] = []
    exempt: list[Exposure] = []
    tiers: dict[str, Totals] = {}
    # Those of the user's files that had a function compiled.
    compiled_files: frozenset[str] = Field(default=frozenset(), exclude=True)


def sought_under(preset: str) -> list[What]:
    """What the preset's heavy options are to prevent; for one that has none, everything."""
    prefs = catalogue.preset_changes(preset)
    unfenced: list[What] = ["access", "branch"] if prefs.get(catalogue.FENCES) else []
    has_poline = prefs.get(catalogue.RETPOLINE) or prefs.get(catalogue.RANDPOLINE)
    bare: list[What] = ["indirect"] if has_poline else []
    return [*unfenced, *bare] or ["access", "branch", "indirect"]


def audit_all(launcher: Launcher, tasks: Sequence[tuple[Script, str]]) -> list[Audit]:
    return [audit_of(outcome) for outcome in launcher.run_all(tasks, "Auditing the code")]


def audit_of(outcome: Outcome) -> Audit:
    name = f"{outcome.script.name} {outcome.script.variant}".rstrip()
    try:
        lines = outcome.log.splitlines()
        records = [_LINE.validate_json(line.decode(errors="replace")) for line in lines]
    except ValidationError:
        records = []
    if not records or not isinstance(summary := records[-1], _Summary):
        failure = outcome.failure or f"{outcome.ending}, and the audit left no whole log"
        return Audit(script=name, preset=outcome.preset, failure=failure)
    sought = sought_under(outcome.preset)
    found = [
        each.model_copy(update={"site": own_code.located(each.site, outcome.script)})
        for each in records
        if isinstance(each, Exposure) and each.what in sought
    ]
    exempt = [each for each in found if each.in_pad and each.what == "indirect"]
    return Audit(
        script=name,
        preset=outcome.preset,
        failure=outcome.failure or _why_unaudited(summary, outcome.script),
        findings=[each for each in found if each not in exempt],
        exempt=exempt,
        tiers=summary.tiers,
        compiled_files=own_code.files_among(summary.compiled, outcome.script),
    )


def _why_unaudited(summary: _Summary, script: Script) -> str | None:
    if summary.undecoded:
        return f"has {summary.undecoded:,} bytes of code that cannot be decoded"
    if not summary.tiers:
        return "made no JIT code"
    if own_code.is_missing(summary.compiled, script, summary.tiers):
        return own_code.NONE_COMPILED
    return None
