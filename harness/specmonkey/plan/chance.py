"""What a plan leaves to chance. Each draw is a hash, so a resumed run draws the same."""

import hashlib

from specmonkey.plan.model import Plan


def _draw(*key: object) -> int:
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
