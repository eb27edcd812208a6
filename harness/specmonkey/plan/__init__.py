"""Arms and their seeded order. Pure: it starts nothing and reads no file."""

from specmonkey.plan.arms import make_plan
from specmonkey.plan.blocks import placement_seed, turn_order
from specmonkey.plan.model import (
    BASELINE,
    CONTROL,
    PRESETS_PAIR,
    SSBD_PAIR,
    Arm,
    Codegen,
    Design,
    Pair,
    Plan,
)

__all__ = [
    "BASELINE",
    "CONTROL",
    "PRESETS_PAIR",
    "SSBD_PAIR",
    "Arm",
    "Codegen",
    "Design",
    "Pair",
    "Plan",
    "make_plan",
    "placement_seed",
    "turn_order",
]
