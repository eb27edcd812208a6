"""Deals arms into the blocks that run together, and draws their turns and placement."""

import hashlib
import itertools
import math
from collections.abc import Sequence

from specmonkey.grouping import grouped
from specmonkey.plan.model import Arm, Plan


def deal(ranked: list[Arm], headline: int, factors: Sequence[str], limit: int) -> list[list[str]]:
    """As few, even blocks as fit; the first `headline` arms matter most.

    Some arms must recur in every block to link them. Those are measured best, so the headline
    arms take that part, in up to a third of each block.
    """
    linking = _linking(headline, limit)
    anchors, rest = ranked[:linking], ranked[linking:]
    count = math.ceil(len(rest) / (limit - linking))
    shares = _balanced([arm for arm in rest if arm.under_kernel_control], count, factors)
    others = (arm for arm in rest if not arm.under_kernel_control)
    return [
        [arm.name for arm in (*anchors, *share, *itertools.islice(others, size - len(share)))]
        for block, share in enumerate(shares)
        for size in [len(rest[block::count])]
    ]


def deal_groups(headline: list[Arm], groups: list[list[Arm]], limit: int) -> list[list[str]]:
    """Like `deal`, but the arms of a group are compared with each other, so they stay together."""
    linking = _linking(len(headline), limit)
    room = limit - linking
    shares: list[list[Arm]] = []
    for group in (headline[linking:], *groups):
        # Only a group that no block can hold is cut.
        for part in (group[start : start + room] for start in range(0, len(group), room)):
            if share := next((s for s in shares if len(s) + len(part) <= room), None):
                share += part
            else:
                shares.append(part)
    return [[arm.name for arm in (*headline[:linking], *share)] for share in shares]


def suits_opposites(headline: int, limit: int) -> bool:
    """Whether one arm alone links the blocks, and whole pairs fill the rest of each."""
    return _linking(headline, limit) == 1 and limit % 2 == 1


def opposites(arms: list[Arm], factors: Sequence[str]) -> list[list[Arm]]:
    """Groups each arm of a factorial with the one that has all the other factors on.

    Shares come from the difference in each such pair. Within one block, that is free of the noise
    of the arms that link the blocks.
    """

    def split(arm: Arm) -> frozenset[frozenset[str]]:
        on = frozenset(arm.factors or ())
        return frozenset({on, frozenset(factors) - on})

    return list(grouped(arms, split).values())


def _linking(headline: int, limit: int) -> int:
    return min(headline, max(1, limit // 3))


def _balanced(arms: list[Arm], count: int, factors: Sequence[str]) -> list[list[Arm]]:
    """Splits the arms under a kernel control so that in each part, each factor is on in half.

    What such a control costs moves with the host, from one block to the next. In an uneven split
    that would pass for the cost of another factor.
    """

    def parts(order: list[Arm]) -> list[list[Arm]]:
        return [order[block::count] for block in range(count)]

    def imbalance(order: list[Arm]) -> int:
        return sum(
            sum(1 if factor in (arm.factors or ()) else -1 for arm in part) ** 2
            for part in parts(order)
            for factor in factors
        )

    def swapped(first: int, second: int) -> list[Arm]:
        order = list(arms)
        order[first], order[second] = order[second], order[first]
        return order

    while True:
        swaps = itertools.starmap(swapped, itertools.combinations(range(len(arms)), 2))
        best = min([arms, *swaps], key=imbalance)
        if best is arms:
            return parts(arms)
        arms = best


def _draw(*key: object) -> int:
    """A hash, so that a resumed run draws the same."""
    return int.from_bytes(hashlib.sha256(repr(key).encode()).digest())


def turn_order(plan: Plan, round: int, block: int) -> list[str]:
    """The arms of a block, in the order in which they take their turns."""
    return sorted(plan.blocks[block], key=lambda arm: _draw("turn", plan.seed, round, block, arm))


def placement_seed(plan: Plan, round: int, block: int, arm_name: str) -> int:
    """A positive 31-bit seed for one process.

    Arms share none: a mitigation moves code even under an equal seed, so sharing would spare
    only the copies of the baseline, and their agreement would make all intervals too narrow.
    """
    return 1 + _draw("placement", plan.seed, round, block, arm_name) % (2**31 - 1)
