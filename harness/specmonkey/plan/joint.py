"""Several engines' plans as one, so that their arms take turns and are fitted together."""

import itertools
from collections.abc import Sequence

from specmonkey.plan.model import Arm, Plan


def joint_name(arm: str, engine: int) -> str:
    """No arm's own name has a tab. The first engine's `off` stays the baseline."""
    return f"{arm}\t{engine}" if engine else arm


def split_name(joint: str) -> tuple[str, int]:
    arm, _, engine = joint.partition("\t")
    return arm, int(engine or 0)


def joint_plan(plans: Sequence[Plan]) -> Plan:
    """Each block holds that block of every plan that has as many. It has no factors."""
    arms = [
        Arm(name=joint_name(arm.name, engine), prefs=arm.prefs)
        for engine, plan in enumerate(plans)
        for arm in plan.arms
    ]
    blocks = [
        [joint_name(arm, engine) for engine, block in enumerate(together) for arm in block or ()]
        for together in itertools.zip_longest(*(plan.blocks for plan in plans))
    ]
    return Plan(
        design="solo",
        seed=plans[0].seed,
        codegen=plans[0].codegen,
        factors=[],
        arms=arms,
        featured=[],
        blocks=blocks,
    )
