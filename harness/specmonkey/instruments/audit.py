"""Runs scripts in the shell with its audit on, and sorts what that finds in their code."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from specmonkey import catalogue
from specmonkey.instruments import log
from specmonkey.instruments.launcher import (
    WARM_UP_FLAGS,
    Instrument,
    Launcher,
    LoggedRun,
    Task,
    in_other_wasm_tiers,
)
from specmonkey.runners.shell.script import Script

_AUDITOR = Instrument("audit", "--spectre-audit", WARM_UP_FLAGS)

What = Literal["access", "branch", "indirect"]

PAD_EXEMPTION = "it is a slot of the randpoline's pad, whose protection is its secret address"


class Exposure(BaseModel, frozen=True):
    """All the unfenced accesses, unfenced branches or indirect branches of one operation."""

    kind: Literal["exposed"] = "exposed"
    what: What
    # Of the first of them.
    site: log.Site
    instruction: str
    in_pad: bool
    count: int


class TierTotals(BaseModel, frozen=True):
    instructions: int
    accesses: int
    branches: int
    indirect: int


class _AuditSummary(BaseModel, frozen=True):
    kind: Literal["summary"]
    tiers: dict[str, TierTotals]
    undecoded: int
    compiled: log.Compiled = None


class Audit(BaseModel, frozen=True):
    """One script under one preset, in one process."""

    script: str
    preset: str
    # Why the run does not count as audited.
    failure: str | None = None
    findings: list[Exposure] = []
    exempt: list[Exposure] = []
    tiers: dict[str, TierTotals] = {}
    # Those of the user's files that had a function compiled.
    compiled_files: frozenset[str] = Field(default=frozenset(), exclude=True)


def sought_under(preset: str) -> list[What]:
    """What the preset's heavy options are to prevent; for one that has none, everything."""
    prefs = catalogue.preset_changes(preset)
    unfenced: list[What] = ["access", "branch"] if prefs.get(catalogue.FENCES) else []
    has_poline = prefs.get(catalogue.RETPOLINE) or prefs.get(catalogue.RANDPOLINE)
    bare: list[What] = ["indirect"] if has_poline else []
    return [*unfenced, *bare] or ["access", "branch", "indirect"]


def audit_all(launcher: Launcher, tasks: Sequence[Task]) -> list[Audit]:
    """`launcher` may be another instrument's."""

    def run(tasks: Sequence[Task]) -> list[Audit]:
        runs = replace(launcher, instrument=_AUDITOR).run_all(tasks, "Auditing the code")
        return [audit_of(each) for each in runs]

    audits = run(tasks)
    again = in_other_wasm_tiers(tasks, (audit.tiers for audit in audits))
    return audits + run(again) if again else audits


def audit_of(run: LoggedRun) -> Audit:
    name = f"{run.script.name} {run.script.variant}".rstrip()
    logged = log.read_log(run.log, _AuditSummary, Exposure)
    if not (summary := logged.summary_if_whole):
        failure = run.failure or f"{run.ending}, and the audit left no whole log"
        return Audit(script=name, preset=run.preset, failure=failure)
    sought = sought_under(run.preset)
    found = [
        each.model_copy(update={"site": each.site.in_sources_of(run.script)})
        for each in logged.of_kind(Exposure)
        if each.what in sought
    ]
    exempt = [each for each in found if each.in_pad and each.what == "indirect"]
    return Audit(
        script=name,
        preset=run.preset,
        failure=run.failure or _why_unaudited(summary, run.script),
        findings=[each for each in found if each not in exempt],
        exempt=exempt,
        tiers=summary.tiers,
        compiled_files=log.users_files_among(summary.compiled, run.script),
    )


def _why_unaudited(summary: _AuditSummary, script: Script) -> str | None:
    if summary.undecoded:
        return f"has {summary.undecoded:,} bytes of code that cannot be decoded"
    if not summary.tiers:
        return "made no JIT code"
    if log.lacks_users_code(summary.compiled, script, summary.tiers):
        return log.NONE_COMPILED
    return None
