"""Turns what the user asked for into named arms, dealt into blocks."""

from collections.abc import Mapping, Sequence

from specmonkey.catalogue import (
    MITIGATIONS,
    ON_REQUEST,
    PRESETS,
    UPSTREAM_CODEGEN,
    Mitigation,
    Prefs,
)
from specmonkey.errors import UserError
from specmonkey.plan import custom_arms
from specmonkey.plan.blocks import deal, deal_groups, opposites, suits_opposites
from specmonkey.plan.designs import Combination, combinations, mitigation_of, versus_pairs
from specmonkey.plan.model import BASELINE, CONTROL, Arm, Codegen, Design, Plan

_ALL_ON = "all"


def make_plan(
    *,
    design: Design,
    mitigations: Sequence[str],
    by_tier: bool,
    codegen: Codegen,
    presets: Sequence[str],
    custom: Mapping[str, Prefs],
    max_live_arms: int,
    seed: int,
) -> Plan:
    if by_tier and codegen == "upstream":
        raise UserError(
            "Upstream's instruction sequences cannot be switched tier by tier.",
            "Leave out --tiers, or measure the hardened sequences of a patched engine.",
        )
    if max_live_arms < 2:
        raise UserError(
            f"A comparison needs two arms alive together, and there is room for {max_live_arms}.",
            "Free some memory, or measure a smaller workload.",
        )
    # These are no factors: some exclude others, and fences would drown every share.
    alone = [_own_arm(each) for name, each in ON_REQUEST.items() if name in mitigations]
    factors = _factors([name for name in mitigations if name not in ON_REQUEST], by_tier)
    pairs, groups = versus_pairs(factors) if design == "versus" else ({}, [])
    if pairs:
        factors, presets = [], ["upstream", "hardened"]
    shown = [name for name in PRESETS if name in presets and name != BASELINE]
    arms = {CONTROL: Arm(name=CONTROL, prefs={})}
    arms |= {name: Arm(name=name, prefs=PRESETS[name]) for name in shown}
    arms |= {arm.name: arm for arm in alone}
    shown += [arm.name for arm in alone]
    designed = [_design_arm(on, factors, codegen) for on in combinations(design, factors)]
    arms |= {arm.name: arm for arm in designed}
    arms |= {arm.name: arm for group in groups for arm in group}
    custom_arms.check_names(list(custom), [*arms, *factors, *PRESETS, *MITIGATIONS, _ALL_ON])
    arms |= {name: Arm(name=name, prefs=prefs) for name, prefs in custom.items()}
    ranked = [arms[name] for name in dict.fromkeys([BASELINE, *shown, CONTROL, *custom, *arms])]
    headline = len([BASELINE, *shown, CONTROL, *custom])
    if len(ranked) <= max_live_arms:
        blocks = [[arm.name for arm in ranked]]
    elif pairs:
        blocks = deal_groups(ranked[:headline], groups, max_live_arms)
    elif (
        design == "factorial"
        and suits_opposites(headline, max_live_arms)
        and not any(arm.under_kernel_control for arm in ranked)
    ):
        blocks = deal_groups(
            ranked[:headline], opposites(ranked[headline:], factors), max_live_arms
        )
    else:
        blocks = deal(ranked, headline, factors, max_live_arms)
    return Plan(
        design=design,
        seed=seed,
        codegen=codegen,
        factors=factors,
        arms=ranked,
        featured=[*shown, *custom],
        blocks=blocks,
        pairs=pairs,
    )


def _own_arm(mitigation: Mitigation) -> Arm:
    assert mitigation.own_arm
    beneath = PRESETS["hardened"] if mitigation.extends_hardened else {}
    return Arm(name=mitigation.own_arm, prefs=beneath | mitigation.prefs)


def _factors(mitigations: Sequence[str], by_tier: bool) -> list[str]:
    """In the catalogue's order, which is also the published ladder's."""
    factors = []
    for name in sorted(set(mitigations), key=list(MITIGATIONS).index):
        tiers = MITIGATIONS[name].tiers if by_tier else ()
        factors += [f"{tier}.{name}" for tier in tiers] or [name]
    return factors


def _design_arm(on: Combination, factors: Sequence[str], codegen: Codegen) -> Arm:
    prefs: Prefs = {mitigation_of(factor).pref: True for factor in on}
    for factor in factors:
        tier, mitigation = factor.rpartition(".")[0], mitigation_of(factor)
        if factor not in on and mitigation.pref in prefs:
            prefs[mitigation.tier_pref(tier)] = False
    if codegen == "upstream" and any(mitigation_of(factor).jit_option for factor in on):
        prefs[UPSTREAM_CODEGEN] = True
    spelled_out = _ALL_ON if len(on) == len(factors) > 1 else "+".join(on)
    name = next((name for name, preset in PRESETS.items() if preset == prefs), spelled_out)
    return Arm(name=name, prefs=prefs, factors=list(on))
