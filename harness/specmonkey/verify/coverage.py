"""Which of the ops that can branch a run met, and which it never did."""

from collections.abc import Collection, Mapping

from pydantic import BaseModel

from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.verify import verdicts


class Coverage(BaseModel, frozen=True):
    """Of one family's branching ops. An op is met if a branch of it was checked."""

    # These two are the ops that a script can reach.
    met: list[str]
    never_met: list[str]
    # The others, with the reason.
    unreachable: dict[str, str]
    # Met, although its row says that it has no branch or is unreachable, or it has no row.
    unexpected: list[str]
    # Parts of stubs, of which the checker cannot tell whether it met them.
    not_told_apart: list[str] = []

    @property
    def reachable(self) -> int:
        return len(self.met) + len(self.never_met)

    @classmethod
    def of(
        cls, rows: Mapping[str, verdicts.Row], met: set[str], parts: Collection[str] = ()
    ) -> "Coverage":
        reachable = {op for op, row in rows.items() if row.branches and not row.unreachable}
        untold = reachable.intersection(parts) - met
        return cls(
            met=sorted(reachable & met),
            never_met=sorted(reachable - met - untold),
            unreachable={op: row.unreachable for op, row in rows.items() if row.unreachable},
            unexpected=sorted(met - reachable),
            not_told_apart=sorted(untold),
        )


def by_family(logged: set[str]) -> dict[str, Coverage]:
    """From the ops that the checker logged. A table that cannot be read costs no finding."""
    coverage = {}
    for family in verdicts.FAMILIES:
        try:
            rows = verdicts.table(family)
        except UserError as error:
            progress.say(f"No coverage for {family}: {error.cause}")
            continue
        parts = [op for op in rows if not verdicts.is_told_apart(family, op)]
        coverage[family] = Coverage.of(rows, verdicts.ops_of(family, logged), parts)
    return coverage
