"""Arms and their seeded order. Pure: it starts nothing and reads no file."""

from specmonkey.plan.arms import MAX_CUSTOM_ARMS, make_plan
from specmonkey.plan.chance import placement_seed, turn_order
from specmonkey.plan.model import BASELINE, CONTROL, Arm, Codegen, Design, Plan

__all__ = [
    "BASELINE",
    "CONTROL",
    "MAX_CUSTOM_ARMS",
    "Arm",
    "Codegen",
    "Design",
    "Plan",
    "make_plan",
    "placement_seed",
    "turn_order",
]
