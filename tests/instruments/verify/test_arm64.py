"""The checker in the ARM64 simulator: Arm's rules, and the corpus."""

import pytest

from instruments.examples import verified
from measuring import specmonkey
from specmonkey.instruments.verify.corpus import choose

PREDICTED = "; predicted, with no barrier after it"
# ARM64 truncates with one instruction, where x86-64 has a branch.
SAFE_UNDER_OFF = {"wasm-memory-truncated-double", "wasm-memory-truncated-float"}
CASES, _ = choose()

NEW_TYPED_ARRAY = """function fill(array) {
  for (var i = 0; i < array.length; i++) array[i] = i;
}
function make() {
  var array = new Int16Array(3);
  kept = array;
  fill(array);
}
with ({}) {}
for (var kept, n = 0; n < 200; n++) make();
"""


@pytest.fixture(scope="module")
def verify(arm64_shell):
    def run(*arguments):
        return specmonkey("verify", "--engine", arm64_shell.absolute(), *arguments)

    return run


def findings(verify, kind, preset, *options):
    run = verified(verify, "--kinds", kind, "--preset", preset, *options)
    assert [each.not_checked for each in run.results if each.not_checked] == []
    return [finding for each in run.results for finding in each.findings]


def mutants(verify, kind):
    """Those in the case's own code, which is clean with all of them in place."""
    run = verified(verify, "--kinds", kind, "--mutate")
    assert run.exit_status == 0
    return [
        poison
        for each in run.results
        for poison in each.poisons
        if poison.site.function == "access"
    ]


def caught(poisons):
    return [poison for poison in poisons if poison.outcome == "caught"]


@pytest.mark.parametrize("depth", [1, 3])
def test_a_select_with_no_csdb_does_not_protect(verify, depth):
    """Upstream masks this index, and that is enough on x86-64."""
    listings = [
        finding.listing
        for finding in findings(verify, "dense-load", "upstream", f"--depth={depth}")
        if finding.variation == "an empty array" and finding.branch.op == "BoundsCheck"
    ]
    assert listings
    for listing in listings:
        assert [line for line in listing if line.startswith("csel") and line.endswith(PREDICTED)]


def test_a_poison_needs_its_csdb(verify):
    assert [poison for poison in caught(mutants(verify, "dense-load")) if poison.is_barrier]


def test_a_csdb_is_no_fence(verify):
    """Upstream has one after a call of C++, where x86-64 has an `lfence`."""
    found = findings(verify, "cxx-unset-result", "upstream+jit_to_cxx_calls")
    assert [finding for finding in found if "csdb" in finding.listing]


def test_a_path_without_its_poison_runs_past_the_csdb(verify):
    poisons = caught(mutants(verify, "dense-load"))
    assert [poison for poison in poisons if poison.instruction.startswith("csel")]


def test_sb_is_a_fence(verify):
    """Nothing else lies on the wrong edge of a wasm callee's check of its signature."""

    def past_the_check(preset):
        found = findings(verify, "wasm-signature", preset)
        return [each for each in found if each.branch.op == "Prologue" and each.variation == "none"]

    assert past_the_check("upstream") and not past_the_check("hardened")
    run = verified(verify, "--kinds=cxx-native-call", "--preset=hardened+jit_to_cxx_calls")
    assert "lir:CallNative" in run.results[0].summary.fenced_ops


def test_the_top_byte_of_an_address_is_ignored(verify):
    """Unboxing by `eor` leaves any other type's pointer with a top byte that is not zero."""
    assert [
        finding
        for finding in findings(verify, "dense-load", "upstream", "--depth=1")
        if finding.variation == "a double whose bits are an address"
        and finding.branch.tier == "ion"
        and not any(line.endswith(PREDICTED) for line in finding.listing)
    ]


def test_a_select_of_one_is_a_poison(verify):
    poisons = caught(mutants(verify, "polymorphic-offsets-load"))
    assert [poison for poison in poisons if poison.instruction.startswith("csinc")]


def test_a_constant_in_a_scratch_register_is_no_index(verify, tmp_path):
    """The length of this array passes through one on its way into the object."""
    (tmp_path / "new.js").write_text(NEW_TYPED_ARRAY)
    assert verified(verify, tmp_path / "new.js").exit_status == 0


@pytest.mark.timeout(0)
def test_the_corpus_is_clean_under_hardened_alone(arm64_corpus_run):
    run = arm64_corpus_run
    assert [each.name for each in run.results if each.not_checked] == []
    assert [each.name for each in run.under("hardened") if each.findings] == []
    cells = {(row.kind, row.tier): row.cells["off"] for row in run.matrix.rows}
    assert [
        (case.kind, tier)
        for case in CASES
        for tier in case.tiers
        if case.kind not in SAFE_UNDER_OFF
        and tier not in case.needs_none
        and not cells[case.kind, tier].findings
    ] == []
