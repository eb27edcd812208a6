"""The check after lowering finds a lost poison with no hostile operand and no wrong path."""

import pytest

NO_WRONG_PATH = "--spectre-check-depth=0"

# The case of the corpus in which each precondition of Ion's matters, and the guard that is hit.
CASES = {
    "NothingRelies": ("property-fixed-load", "GuardShape"),
    "OnlyLayoutIsReliedOn": ("layout-dynamic-slots", "GuardShape"),
    "LayoutCovers": ("layout-added-slot", "GuardShape"),
    "LoadIsOnlyUser": ("property-two-loads", "GuardShape"),
    "LoadIsLoweredNext": ("property-load-after-break", "GuardShape"),
    "IndexIsBounded": ("dense-load", "SpectreMaskIndex"),
}


@pytest.mark.parametrize("precondition", CASES)
def test_it_objects_once_a_precondition_is_dropped(check_case, precondition):
    kind, guard = CASES[precondition]
    assert not check_case(kind, NO_WRONG_PATH).findings
    log = check_case(kind, NO_WRONG_PATH, f"--spectre-check-drop={precondition}")
    assert log.summary.instructions == 0
    assert {finding.effect for finding in log.findings} == {"unpoisoned"}
    assert ("access", guard) in {(each.access.function, each.branch.op) for each in log.findings}


def test_a_deferred_poison_that_is_never_applied_keeps_the_script_out_of_ion(check_case):
    def branches_in_ion(*flags):
        ion = check_case("property-load-after-break", *flags).summary.branches.get("ion")
        return ion.executed if ion else 0

    assert branches_in_ion()
    assert not branches_in_ion("--spectre-check-drop=LoadIsLoweredNext")
