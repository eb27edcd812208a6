"""Each model of memory shows a gap that upstream has."""

import pytest

UPSTREAM = "--setpref=spectre.upstream_codegen=true"


def accesses(log):
    return {(each.access.op or each.access.code, each.variation) for each in log.findings}


@pytest.mark.parametrize(
    ("kind", "op", "variation"),
    [
        # Frames: beyond the arguments, a missing parameter, and words that were never set.
        ("arguments-new-target", "NewTarget", "none"),
        ("call-accessor-formals", "StrictConstantEq", "none"),
        ("string-to-int", "GuardStringToInt32", "a call that failed"),
        ("regexp-captures", "RegExpExecMatchStub", "none"),
        # Cells that are being allocated.
        ("collection-map-iterate", "NewPlainObject", "a full nursery"),
        ("allocation-tenured", "StringConcatStub", "a full arena"),
        ("allocation-tenured", "StringConcatStub", "a longer inline string"),
        # Tables.
        ("collection-map-iterate", "GetNextEntryForIterator", "none"),
        ("for-in-load", "MoreIter", "none"),
        ("string-from-int-base", "Int32ToStringWithBase", "none"),
        ("typed-growable-load", "LoadTypedArrayElementResult", "none"),
        # Null under a large offset, and a number for a pointer.
        ("collection-empty", "MapHasNonGCThingResult", "none"),
        ("wasm-barrier", "struct.set", "an i31"),
        ("wasm-call-indirect-fixed", "Prologue", "a callee of another instance"),
    ],
)
def test_upstream_has_a_finding_that_hardened_lacks(check_case, kind, op, variation):
    flags = ["--wasm-compiler=baseline"]
    assert (op, variation) in accesses(check_case(kind, *flags, UPSTREAM))
    assert accesses(check_case(kind, *flags)) == set()


@pytest.mark.parametrize(
    ("kind", "op"),
    [
        ("dense-pop", "PackedArrayPopResult"),
        ("dense-store-hole", "StoreDenseElementHole"),
        ("environment-many-slots", "GetAliasedVar"),
        ("for-in-load", "LoadSlotByIteratorIndex"),
        ("regexp-sticky", "RegExp"),
    ],
)
def test_null_is_no_poison_under_an_offset_that_a_script_chooses(check_case, kind, op):
    found = accesses(check_case(kind, "--spectre-check-drop=OffsetIsSmall"))
    assert op in {name for name, _ in found}
