import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulated import SIX, simulated_plan
from specmonkey.catalogue import UPSTREAM_CODEGEN
from specmonkey.plan.designs import VERSUS_MITIGATIONS


@pytest.mark.parametrize(("mitigations", "arms"), [((), 4), (VERSUS_MITIGATIONS, 11)])
def test_the_usual_plans_are_one_block(mitigations, arms):
    assert list(map(len, simulated_plan("versus", mitigations=mitigations).blocks)) == [arms]


@given(st.lists(st.sampled_from(SIX), unique=True), st.integers(2, 12))
def test_each_row_differs_in_its_sequences_alone_and_no_arm_is_spare(mitigations, limit):
    plan = simulated_plan("versus", mitigations=mitigations, max_live_arms=limit)
    assert len(plan.pairs) == 1 + len(mitigations)
    needed = {"control"}
    for pair in plan.pairs.values():
        row = {pair.base, pair.upstream, pair.hardened}
        needed |= row
        assert plan.arm(pair.upstream).prefs == plan.arm(pair.hardened).prefs | {
            UPSTREAM_CODEGEN: True
        }
        assert UPSTREAM_CODEGEN not in plan.arm(pair.hardened).prefs
        assert limit < 4 or any(row <= set(block) for block in plan.blocks)
    assert {arm.name for arm in plan.arms} == needed == set().union(*plan.blocks)
    assert max(map(len, plan.blocks)) <= limit
