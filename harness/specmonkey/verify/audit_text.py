"""The audits of a verification as plain lines for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from specmonkey.verify.audit import PAD_EXEMPTION, Audit, What, sought_under

_MAX_GROUPS = 10
_TITLES: dict[What, str] = {
    "access": "unfenced accesses",
    "branch": "unfenced branches",
    "indirect": "bare indirect branches",
}


def findings(preset: str, audits: Sequence[Audit]) -> Iterator[str]:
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
            yield f"  {_TITLES[what]} of {op} ({tier}): {count:,}, such as {example}"
        if len(counts) > _MAX_GROUPS:
            yield f"  and {len(counts) - _MAX_GROUPS:,} more kinds. See --json."
        yield ""
    exempt = dict.fromkeys(each.instruction for audit in audits for each in audit.exempt)
    for instruction in exempt:
        yield from (f"Exempt under {preset}: `{instruction}` where {PAD_EXEMPTION}.", "")


def totals(preset: str, audits: Sequence[Audit]) -> str:
    found: Counter[What] = Counter()
    by_tier: Counter[str] = Counter()
    for audit in audits:
        for each in audit.findings:
            found[each.what] += each.count
        by_tier.update({tier: each.instructions for tier, each in audit.tiers.items()})
    counts = ", ".join(f"{found[what]:,} {_TITLES[what]}" for what in sought_under(preset))
    tiers = ", ".join(sorted(by_tier)) or "no tier"
    return f"{preset}: {counts} among {by_tier.total():,} instructions of {tiers}."
