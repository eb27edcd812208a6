"""Arms and their seeded order. Pure: it starts nothing and reads no file."""

from specmonkey.plan.model import BASELINE, CONTROL, Arm, Codegen, Design, Plan

__all__ = ["BASELINE", "CONTROL", "Arm", "Codegen", "Design", "Plan"]
