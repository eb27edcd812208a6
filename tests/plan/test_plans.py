import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulated import SIX, simulated_plan
from specmonkey import catalogue
from specmonkey.errors import UserError
from specmonkey.plan.blocks import placement_seed, turn_order
from specmonkey.plan.custom_arms import MAX_CUSTOM_ARMS
from specmonkey.plan.model import Plan


@st.composite
def requests(draw):
    codegen = draw(st.sampled_from(["hardened", "upstream"]))
    return {
        "design": draw(st.sampled_from(["factorial", "ladder", "solo", "leave-one-out"])),
        "mitigations": draw(st.permutations(list(catalogue.MITIGATIONS)))[
            : draw(st.integers(0, 7))
        ],
        "by_tier": codegen == "hardened" and draw(st.booleans()),
        "codegen": codegen,
        "presets": draw(st.lists(st.sampled_from(list(catalogue.PRESETS)), unique=True)),
        "custom": draw(st.sampled_from([{}, {"mine": {}, "ours": catalogue.PRESETS["hardened"]}])),
        "max_live_arms": draw(st.integers(2, 20)),
    }


@given(requests())
def test_each_arm_switches_on_its_factors_and_nothing_else(request):
    plan = simulated_plan(**request)
    for arm in plan.arms:
        assert arm.prefs.keys() <= {*catalogue.PREFS, catalogue.INDIRECT_BRANCH}
        if arm.factors is None:
            continue
        state = catalogue.in_force(arm.prefs)
        switches = {}
        for name, mitigation in catalogue.MITIGATIONS.items():
            tiers = mitigation.tiers if request["by_tier"] else ()
            by_tier = {f"{tier}.{name}": mitigation.tier_pref(tier) for tier in tiers}
            switches |= by_tier or {name: mitigation.pref}
        assert {factor for factor, pref in switches.items() if state.get(pref)} == set(arm.factors)
        jit = any(state[mitigation.pref] for mitigation in catalogue.UPSTREAM_FIVE)
        assert state[catalogue.UPSTREAM_CODEGEN] == (jit and plan.codegen == "upstream")


@given(requests())
def test_blocks_hold_every_arm_fit_the_limit_and_are_linked_by_the_baseline(request):
    plan = simulated_plan(**request)
    assert sorted({*itertools.chain(*plan.blocks)}) == sorted(arm.name for arm in plan.arms)
    for block in plan.blocks:
        assert "off" in block
        assert 2 <= len(set(block)) == len(block) <= request["max_live_arms"]


@given(requests())
def test_only_the_control_and_custom_arms_repeat_another_arms_prefs(request):
    plan = simulated_plan(**request)
    ours = [arm for arm in plan.arms if arm.name not in ("control", *request["custom"])]
    assert len({frozenset(arm.prefs.items()) for arm in ours}) == len(ours)
    assert plan.arm("control").prefs == plan.arm("off").prefs == {}
    wanted = {name: catalogue.PRESETS[name] for name in request["presets"] if name != "off"}
    heavy = catalogue.HEAVY_OPTIONS.keys() & request["mitigations"]
    wanted |= {name: catalogue.HEAVY_OPTIONS[name].prefs for name in heavy}
    if "unbox_masking" in request["mitigations"]:
        wanted["hardened+unbox_masking"] = catalogue.preset_changes("hardened+unbox_masking")
    assert {name: plan.arm(name).prefs for name in plan.featured} == wanted | request["custom"]


@given(requests())
def test_a_plan_ignores_the_order_of_mitigations_and_survives_storage(request):
    plan = simulated_plan(**request)
    assert plan == simulated_plan(**request | {"mitigations": sorted(request["mitigations"])})
    assert plan == Plan.model_validate_json(plan.model_dump_json())


@given(requests())
def test_a_factorial_is_balanced_in_any_three_factors(request):
    plan = simulated_plan(**request | {"design": "factorial"})
    runs = [arm.factors for arm in plan.arms if arm.factors is not None]
    for three in itertools.combinations(plan.factors, 3):
        counts = Counter(tuple(factor in on for factor in three) for on in runs)
        assert list(counts.values()) == [len(runs) // 8] * 8


@given(requests(), st.sampled_from([3, 5]))
def test_small_blocks_keep_a_factorials_opposites_together(request, limit):
    changes = {
        "design": "factorial",
        "mitigations": [name for name in request["mitigations"] if name in SIX[:5]],
        "presets": [name for name in request["presets"] if name != "strict"],
        "max_live_arms": limit,
    }
    plan = simulated_plan(**request | changes)
    headline = {"off", *plan.featured}
    designed = [arm for arm in plan.arms if arm.factors and arm.name not in headline]
    for arm, other in itertools.combinations(designed, 2):
        if sorted(arm.factors + other.factors) == sorted(plan.factors):
            assert any({arm.name, other.name} < set(block) for block in plan.blocks)


def test_the_default_fraction_holds_the_presets():
    plan = simulated_plan()
    designed = {arm.name for arm in plan.arms if arm.factors is not None}
    assert len(designed) == 16
    assert designed > {"off", "hardened", "all"}
    assert not any(arm.prefs.get(catalogue.UNBOX_MASKING) for arm in plan.arms)
    assert all({"off", "control", "upstream", "hardened"} < set(block) for block in plan.blocks)


def test_a_round_fits_the_time_of_the_default_run():
    browser = simulated_plan(codegen="upstream", presets=["upstream"], max_live_arms=7)
    assert browser.arm("upstream").factors == list(SIX[:4])
    assert [len(block) for block in browser.blocks] == [7, 7, 7]
    assert [len(block) for block in simulated_plan().blocks] == [11, 11]


def test_the_ladder_climbs_in_the_published_order():
    plan = simulated_plan("ladder", mitigations=["ssbd", "object_mitigations", "index_masking"])
    rungs = sorted((arm.factors for arm in plan.arms if arm.factors), key=len)
    assert [rung[-1] for rung in rungs] == ["index_masking", "object_mitigations", "ssbd"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        *(
            ({"custom": {name: {}}}, "is taken")
            for name in ("off", "Control", "strict", "all", "SSBD", "index-masking")
        ),
        ({"custom": {"ion.index_masking": {}}, "by_tier": True}, "is taken"),
        ({"custom": {"my-arm": {}, "My_Arm": {}}}, "is taken"),
        ({"custom": {" ": {}}}, "no name"),
        ({"custom": {f"a{n}": {} for n in range(MAX_CUSTOM_ARMS + 1)}}, "limit of 16"),
        ({"by_tier": True, "codegen": "upstream"}, "tier by tier"),
        ({"max_live_arms": 1}, "two arms"),
    ],
)
def test_impossible_requests_are_refused(changes, message):
    with pytest.raises(UserError, match=message):
        simulated_plan(**changes)


def test_turns_are_a_fair_shuffle_that_the_seed_decides():
    plan = simulated_plan()
    orders = [turn_order(plan, round, 0) for round in range(1100)]
    assert all(sorted(order) == sorted(plan.blocks[0]) for order in orders)
    assert (
        orders[0] == turn_order(simulated_plan(), 0, 0) != turn_order(simulated_plan(seed=1), 0, 0)
    )
    first = Counter(order[0] for order in orders)
    assert all(65 < first[arm] < 135 for arm in plan.blocks[0])


def test_each_process_has_its_own_placement():
    plan = simulated_plan()
    seeds = [
        placement_seed(plan, round, block, arm)
        for round in range(10)
        for block, arms in enumerate(plan.blocks)
        for arm in arms
    ]
    assert len(set(seeds)) == len(seeds)
    assert all(0 < seed < 2**31 for seed in seeds)


def test_a_blocks_ssbd_arms_have_each_other_factor_on_in_half():
    plan = simulated_plan()
    for block in plan.blocks:
        arms = [plan.arm(name) for name in block if plan.arm(name).under_kernel_control]
        counts = {factor: sum(factor in arm.factors for arm in arms) for factor in plan.factors}
        assert counts == {**dict.fromkeys(plan.factors, 2), "ssbd": 4}
