"""What was not checked, and its grouping by cause."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_UNFOLLOWED = re.compile(r"has `.*` on a path of .*, (which .*)")
# A reason gives its cause first, and what is particular to the run after one of these.
_PARTICULARS = re.compile(r": |\. |(?<=^threw) ")


class Omission(NamedTuple):
    # A run, or a cell of the matrix.
    subject: str
    reason: str

    def __str__(self) -> str:
        return f"{self.subject} {self.reason}"

    @property
    def cause(self) -> str:
        if unfollowed := _UNFOLLOWED.fullmatch(self.reason):
            return f"has an instruction on a path, {unfollowed[1]}"
        return _PARTICULARS.split(self.reason, maxsplit=1)[0]


def by_cause(omissions: Iterable[Omission]) -> dict[str, list[Omission]]:
    """The commonest cause first, each with one omission for each subject."""
    groups: dict[str, dict[str, Omission]] = defaultdict(dict)
    for omission in omissions:
        groups[omission.cause].setdefault(omission.subject, omission)
    ranked = sorted(groups, key=lambda cause: (-len(groups[cause]), cause))
    return {cause: list(groups[cause].values()) for cause in ranked}
