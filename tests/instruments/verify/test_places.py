"""Every site of the engine, a line that hardens code, is reached by a case of the corpus.

The lines are found in the tree that the shell was built from, so none is written down here.
"""

import pytest

from instruments.examples import verified
from instruments.places import places_of

# Functions with a place that no case can reach, each with the reason.
EXEMPT = {
    "MacroAssembler::branchTestObjClass": "nothing calls it with the class in a register",
    "MacroAssembler::loadInlineStringChars": "nothing calls it",
    "JitRuntime::generateBaselineInterpreterEntryTrampoline": "only a flag for profilers emits it",
    "CodeGenerator::visitInlineArgumentsSlice": "a slice's start is constant only if its count is",
}

ASKS = r"SPECTRE_(POLICY|POISON\w*|FENCE)\(|(Begin|Note)Site\(|^ +POISON\w*\("


@pytest.fixture(scope="module")
def unreached(source_tree, corpus_run, verify):
    """The function and the text of each such line that no case reaches."""
    unboxing = verified(verify, "--kinds=unbox-object", "--preset=hardened+unbox_masking")
    runs = [*corpus_run.results, *unboxing.results]
    reached = {place for run in runs if run.summary for place in run.summary.places}
    asks = places_of(source_tree, ASKS)
    assert asks, f"{source_tree} is not a patched tree"
    return [(function, text) for place, function, text in asks if place not in reached]


def test_every_place_is_reached_but_for_one_in_each_exempt_function(unreached):
    assert sorted(function for function, _ in unreached) == sorted(EXEMPT), unreached
