"""Sorts what the corpus's runs recorded into the rows and cells of the matrix."""

from collections.abc import Sequence

from specmonkey.instruments.log import Site
from specmonkey.instruments.verify.corpus import Case
from specmonkey.instruments.verify.results import CheckedRun, unfollowed
from specmonkey.records.matrix import ELSEWHERE, Cell, MatrixRow


def rows_of(
    case: Case, results: Sequence[CheckedRun], presets: Sequence[str], judged: Sequence[str]
) -> list[MatrixRow]:
    """A row for each tier, and one for the case's other code if a judged preset fails there."""
    runs = {
        preset: [run for run in results if (run.script, run.preset) == (case.kind, preset)]
        for preset in presets
    }
    rows = [
        MatrixRow(
            kind=case.kind,
            title=case.title,
            tier=tier,
            cells={preset: _cell(case, tier, runs[preset]) for preset in presets},
        )
        for tier in (*case.tiers, ELSEWHERE)
    ]
    other_code = [rows[-1].cells[preset] for preset in judged]
    return rows if any(cell.findings or cell.not_checked for cell in other_code) else rows[:-1]


def _cell(case: Case, tier: str, runs: Sequence[CheckedRun]) -> Cell:
    findings = [finding for run in runs for finding in run.findings]
    reasons = [run.failure for run in runs if run.failure]
    if tier == ELSEWHERE:
        # A failed run shows in the tiers' rows. What is left is a count that no record explains.
        reasons = [r for run in runs if not (run.failure or run.unchecked) for r in run.not_checked]
    elif not reasons and not any(run.branches_checked(tier) for run in runs):
        reasons = ["never reached this tier"]
    reasons += unfollowed(
        record for run in runs for record in run.unchecked if tier in _tiers_of(case, record.site)
    )
    return Cell(
        findings=sum(tier in _tiers_of(case, each.branch, each.access) for each in findings),
        not_checked=list(dict.fromkeys(reasons)),
    )


def _tiers_of(case: Case, branch: Site, *further: Site) -> Sequence[str]:
    """The rows in which a path from `branch` counts."""
    # Every call has a prologue, whose findings would hide whether the access itself holds.
    if branch.tier == "baseline" and "Prologue" in (branch.op or branch.code):
        return [ELSEWHERE]
    # So would the ways into JIT code and out of it, and the reading of a parameter.
    if branch.code in ("Trampoline: EnterJIT", "Trampoline: VMWrapper") or branch.op == "GetArg":
        return [ELSEWHERE]
    under_test = any(site.function in case.functions for site in (branch, *further))
    # A trampoline moves the stack, so its caller is not always found.
    is_unplaced = not branch.file or (not branch.function and branch.code.startswith("Trampoline"))
    if branch.tier == "shared" and (under_test or is_unplaced):
        return case.tiers
    if branch.tier in case.tiers and (under_test or branch.tier == "regexp"):
        return [branch.tier]
    return [ELSEWHERE]
