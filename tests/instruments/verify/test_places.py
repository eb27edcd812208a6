"""Every site of the engine, a line that hardens code, is reached by a case of the corpus.

The lines are found in the tree that the shell was built from, so none is written down here.
"""

import pytest

from instruments.examples import verified
from instruments.places import places_of
from specmonkey.targets import ARM64, X86_64

# Functions with a place that no case can reach, each with the reason.
EXEMPT = {
    "MacroAssembler::branchTestObjClass": "nothing calls it with the class in a register",
    "MacroAssembler::loadInlineStringChars": "nothing calls it",
    "JitRuntime::generateBaselineInterpreterEntryTrampoline": "only a flag for profilers emits it",
    "CodeGenerator::visitInlineArgumentsSlice": "a slice's start is constant only if its count is",
}
EXEMPT_ON_ARM64 = {
    **EXEMPT,
    "MacroAssembler::spectreBoundsCheckPtr": "it is upstream's mask, for a length that is spilled",
    "CodeGenerator::visitBox": "BoxAt widens a float first, and no other way is known",
}
# ARM64 has a trampoline of its own.
NOT_BUILT_FOR_ARM64 = "JitRuntime::generateEnterJitShared"

ASKS = r"SPECTRE_(POLICY|POISON\w*|FENCE)\(|(Begin|Note)Site\(|^ +POISON\w*\("


def unreached(source_tree, cpu, runs):
    """The function and the text of each such line that no case reaches."""
    reached = {place for run in runs if run.summary for place in run.summary.places}
    asks = places_of(source_tree, ASKS, cpu)
    assert asks, f"{source_tree} is not a patched tree"
    return [(function, text) for place, function, text in asks if place not in reached]


def test_every_place_is_reached_but_for_one_in_each_exempt_function(
    source_tree, corpus_run, verify
):
    unboxing = verified(verify, "--kinds=unbox-object", "--preset=hardened+unbox_masking")
    left = unreached(source_tree, X86_64, [*corpus_run.results, *unboxing.results])
    assert sorted(function for function, _ in left) == sorted(EXEMPT), left


# The run has a time limit of its own.
@pytest.mark.timeout(0)
def test_so_is_every_place_on_arm64(source_tree, arm64_corpus_run):
    left = unreached(source_tree, ARM64, arm64_corpus_run.results)
    left = [(function, text) for function, text in left if function != NOT_BUILT_FOR_ARM64]
    assert sorted(function for function, _ in left) == sorted(EXEMPT_ON_ARM64), left
