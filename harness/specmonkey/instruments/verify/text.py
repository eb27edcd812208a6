"""A verification as plain lines for the terminal."""

import functools
import math
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from specmonkey.grouping import grouped
from specmonkey.instruments.audit import PAD_EXEMPTION, Audit, What, sought_under
from specmonkey.instruments.log import Site
from specmonkey.instruments.verify.checker_log import Finding
from specmonkey.instruments.verify.coverage import FAMILIES, Coverage
from specmonkey.instruments.verify.results import (
    CLEAN,
    FINDINGS,
    CheckedRun,
    Mutation,
    Omission,
    Verification,
    alike_findings,
    by_cause,
)
from specmonkey.printable import aligned, counted, printable
from specmonkey.records.matrix import Matrix

_MAX_GROUPS = 10
_MAX_ALIKE = 3
# More that were not checked than this are grouped by cause.
_MAX_OMISSIONS = 20
# More runs than this get no line each.
_MAX_RUNS = 40
_WIDTH = 100
_EFFECTS = {
    "address": "forbidden memory reaches an address",
    "branch": "forbidden memory decides a branch",
    "target": "forbidden memory reaches a jump target",
    "store": "forbidden memory is overwritten",
    "unpoisoned": "an access relies on a guard, and no poison of that guard reaches it",
}
_EXPOSURES: dict[What, str] = {
    "access": "unfenced accesses",
    "branch": "unfenced branches",
    "indirect": "bare indirect branches",
}
_OUTCOMES = {
    "caught": "the checker has a finding without it",
    "survived": "it has none, for no known reason",
    "covered": "another poison or a fence stops the same paths",
    "unused": "the value that it poisons reaches no address",
}

_count = functools.partial(counted, separator=",")


def render(verification: Verification, *, list_ops: bool = False) -> str:
    # Scripts choose their functions' names and their errors, terminal escapes included.
    return "\n".join(map(printable, _lines(verification, list_ops)))


def _lines(verification: Verification, list_ops: bool) -> Iterator[str]:
    for preset in verification.judged:
        yield from _findings(preset, verification.under(preset))
    audits = grouped(verification.audits, lambda audit: audit.preset)
    for preset, its_audits in audits.items():
        yield from _audit_findings(preset, its_audits)
    if verification.mutation:
        yield from _mutation(verification.mutation)
    elif verification.matrix:
        yield from _matrix(verification.matrix)
    if list_ops:
        yield from _coverage_lists(verification.coverage)
    for preset in verification.presets:
        if omissions := verification.not_checked(preset):
            yield from (f"Not checked under {preset}:", *_omissions(omissions), "")
    if not verification.matrix and not verification.mutation:
        yield from _by_run(verification.results)
    if verification.results or not audits:
        yield f"{verification.engine.title}; {verification.bounds}"
        yield from (_totals(preset, verification) for preset in verification.presets)
    if verification.coverage:
        yield _coverage_totals(verification.coverage)
    if audits:
        yield f"{verification.engine.title}; audit of the emitted code"
        yield from (_audit_totals(preset, each) for preset, each in audits.items())
    yield from _caveats(verification)
    yield _verdict(verification)


def _where(site: Site) -> str:
    place = f":{site.line}"
    if site.tier.startswith("wasm"):
        # The optimising tier keeps no offsets.
        place = f":offset {site.line}" if site.line else ""
    at = f" at {site.file}{place}" if site.file else ""
    return f"{site.function or '(no name)'} ({site.tier}){at}"


def _finding(finding: Finding) -> Iterator[str]:
    is_static = finding.effect == "unpoisoned"
    label = "guard " if is_static else "branch"
    # The check after lowering does not always know which guard it is.
    if not is_static or finding.branch != finding.access:
        yield f"  {label}     {finding.branch.subject} in {_where(finding.branch)}"
    yield f"  access     {finding.access.subject} in {_where(finding.access)}"
    if is_static:
        yield "  found      by the check after lowering, which runs no path"
    else:
        mispredictions = _count(finding.mispredictions, "misprediction")
        seed = "" if finding.seed is None else f"; seed {finding.seed}"
        yield f"  variation  {finding.variation}; {mispredictions}{seed}"
    yield from (f"      {line}" for line in finding.listing)


def _findings(preset: str, results: Sequence[CheckedRun]) -> Iterator[str]:
    groups = alike_findings(results)
    for (result, finding), *others in groups[:_MAX_GROUPS]:
        yield f"Finding under {preset} in {result.name}: {_EFFECTS[finding.effect]}"
        yield from _finding(finding)
        if others:
            places = list(dict.fromkeys(_where(other.branch) for _, other in others))
            yield f"  and {len(others):,} more like it, in"
            yield from (f"    {place}" for place in places[:_MAX_ALIKE])
            if places[_MAX_ALIKE:]:
                yield f"    and {_count(len(places) - _MAX_ALIKE, 'other place')}"
        yield ""
    if rest := sum(map(len, groups[_MAX_GROUPS:])):
        yield from (f"Not shown: {_count(rest, 'more finding')} under {preset}. See --json.", "")


def _matrix(matrix: Matrix) -> Iterator[str]:
    rows = [[r.kind, r.tier, *(str(r.cells[p]) for p in matrix.presets)] for r in matrix.rows]
    yield from (*aligned([["Kind", "Tier", *matrix.presets], *rows]), "")


def _mutation(mutation: Mutation) -> Iterator[str]:
    counts = mutation.outcomes
    rows = [[outcome, f"{count:,}", _OUTCOMES[outcome]] for outcome, count in counts.items()]
    yield from (*aligned([["Outcome", "Poisons", "Meaning"], *rows]), "")
    if mutation.caught_share is None:
        yield "There is no caught share: no poison was caught, and none survived."
    else:
        decisive = counts["caught"] + counts["survived"]
        # Rounded down, so that a survivor never hides in 100.0%.
        share = math.floor(1000 * counts["caught"] / decisive) / 10
        yield (
            f"Caught {share:.1f}% ({counts['caught']:,} of {decisive:,}), "
            f"beside {counts['covered']:,} covered and {counts['unused']:,} unused."
        )
    if barriers := mutation.barrier_outcomes:
        tallies = ", ".join(f"{count:,} {outcome}" for outcome, count in barriers.items())
        yield f"Without one `csdb` instead: {tallies}."
    survivors = Counter(
        f"{each.place}: `{each.instruction}` of {each.site.subject} in {_where(each.site)}"
        f" ({each.reason})"
        for each in mutation.survivors
    )
    for survivor, times in sorted(survivors.items()):
        yield f"  Survived: {survivor}" + (f", {times} times" if times > 1 else "")
    yield ""


def _audit_findings(preset: str, audits: Sequence[Audit]) -> Iterator[str]:
    counts: Counter[tuple[What, str, str]] = Counter()
    examples = {}
    for audit in audits:
        for each in audit.findings:
            key = each.what, each.site.subject, each.site.tier
            counts[key] += each.count
            examples[key] = f"`{each.instruction}` in {audit.script}"
    if counts:
        yield f"Found by the audit under {preset}:"
        for (what, op, tier), count in counts.most_common(_MAX_GROUPS):
            example = examples[what, op, tier]
            yield f"  {_EXPOSURES[what]} of {op} ({tier}): {count:,}, such as {example}"
        if len(counts) > _MAX_GROUPS:
            yield f"  and {len(counts) - _MAX_GROUPS:,} more kinds. See --json."
        yield ""
    exempt = dict.fromkeys(each.instruction for audit in audits for each in audit.exempt)
    for instruction in exempt:
        yield from (f"Exempt under {preset}: `{instruction}` where {PAD_EXEMPTION}.", "")


def _audit_totals(preset: str, audits: Sequence[Audit]) -> str:
    found: Counter[What] = Counter()
    by_tier: Counter[str] = Counter()
    for audit in audits:
        for each in audit.findings:
            found[each.what] += each.count
        by_tier.update({tier: each.instructions for tier, each in audit.tiers.items()})
    counts = ", ".join(f"{found[what]:,} {_EXPOSURES[what]}" for what in sought_under(preset))
    tiers = ", ".join(sorted(by_tier)) or "no tier"
    return f"{preset}: {counts} among {by_tier.total():,} instructions of {tiers}."


def _coverage_totals(coverage: Mapping[str, Coverage]) -> str:
    shares = (
        f"{FAMILIES[family][1]} {len(each.met):,} of {each.reachable:,}"
        for family, each in coverage.items()
    )
    return f"Branching ops met: {', '.join(shares)}."


def _coverage_lists(coverage: Mapping[str, Coverage]) -> Iterator[str]:
    for family, each in coverage.items():
        _, title = FAMILIES[family]
        yield from _ops(f"Met in {title}", each.met)
        yield from _ops(f"Met in {title}, against its table", each.unexpected)
        yield from _ops(f"Never met in {title}", each.never_met)
        yield from _ops(f"Not told apart in {title}", each.not_told_apart)
        if each.unreachable:
            yield f"Unreachable in {title} ({len(each.unreachable):,}):"
            yield from (f"  {op}: {reason}" for op, reason in each.unreachable.items())
            yield ""


def _ops(heading: str, ops: Sequence[str]) -> Iterator[str]:
    if ops:
        yield f"{heading} ({len(ops):,}):"
        yield from textwrap.wrap(
            ", ".join(ops), _WIDTH, initial_indent="  ", subsequent_indent="  "
        )
        yield ""


def _omissions(omissions: Sequence[Omission]) -> Iterator[str]:
    if len(omissions) <= _MAX_OMISSIONS:
        yield from (f"  {each}" for each in omissions)
        return
    for cause, alike in by_cause(omissions).items():
        yield f"  {len(alike):,} × {cause}"
        for each in alike[:_MAX_ALIKE]:
            yield f"      {each.subject if each.reason == cause else each}"
        if alike[_MAX_ALIKE:]:
            yield f"      and {len(alike) - _MAX_ALIKE:,} more"


def _by_run(results: Sequence[CheckedRun]) -> Iterator[str]:
    """A script that adds few branches to a clean total has hardly been checked."""
    if 1 < len(results) <= _MAX_RUNS:
        rows = [
            [each.name, each.preset, f"{len(each.findings):,}", f"{each.branches_checked():,}"]
            for each in results
        ]
        yield from (*aligned([["Script", "Preset", "Findings", "Branches checked"], *rows]), "")


def _tally(results: Sequence[CheckedRun]) -> str:
    findings = sum(len(result.findings) for result in results)
    unknown = sum(bool(result.not_checked) for result in results)
    tally = f"{_count(findings, 'finding')} in {_count(len(results), 'run')}"
    return f"{tally}, {unknown:,} of them not checked in full" if unknown else tally


def _totals(preset: str, verification: Verification) -> str:
    results, others = verification.under(preset), verification.outside_the_matrix(preset)
    if not verification.matrix:
        tally = _tally(results)
    else:
        tally = verification.matrix.tally(preset)
        tally += f"; in the ops' scripts, {_tally(others)}" if others else ""
    checked = sum(result.branches_checked() for result in results)
    not_checked = sum(result.branches_not_checked for result in results)
    return f"{preset}: {tally}. Branches: {checked:,} checked, {not_checked:,} not checked."


def _caveats(verification: Verification) -> Iterator[str]:
    summaries = (result.summary for result in verification.results if result.summary)
    if unsteady := sum(not summary.repeatable for summary in summaries):
        yield f"Not repeatable: {_count(unsteady, 'run')} may give other counts another time."
    if verification.incomplete or verification.interrupted:
        why = "interrupted, with " if verification.interrupted else ""
        yield (
            f"Incomplete: {why}{_count(verification.incomplete, 'run')} unfinished. "
            "The above is what had been checked and found."
        )


def _verdict(verification: Verification) -> str:
    if verification.exit_status == FINDINGS:
        return f"Findings under {', '.join(verification.failing)}."
    if verification.exit_status != CLEAN:
        return "No verdict: not everything was checked, for the reasons above."
    if not verification.judged:
        return "No verdict: none of these presets claims protection."
    return f"Clean under {', '.join(verification.judged)}."
