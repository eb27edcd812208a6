"""Each poison that is left out rests on a precondition. Without it, the checker objects."""

import re
from pathlib import Path

import pytest

from engine import js_shell

HEADER = Path(__file__).parents[2] / "js/src/jit/spectre/Precondition.h"

# The case of the corpus in which each one matters.
CASES = {
    "NothingRelies": "property-fixed-load",
    "OnlyLayoutIsReliedOn": "layout-dynamic-slots",
    "LayoutCovers": "layout-added-slot",
    "LoadIsOnlyUser": "property-two-loads",
    "LoadIsLoweredNext": "property-load-after-break",
    "OnlyLeftAsReceiver": "property-fixed-load",
    "IndexIsBounded": "dense-load",
    "OffsetIsSmall": "dense-pop",
}


@pytest.mark.parametrize(("precondition", "kind"), CASES.items())
def test_dropping_it_gives_a_finding(check_case, precondition, kind):
    assert not check_case(kind).findings
    findings = check_case(kind, f"--spectre-check-drop={precondition}").findings
    # A lost deferred poison stops the compilation, so its code has no path to follow.
    is_compiled = precondition != "LoadIsLoweredNext"
    assert any(bool(finding.mispredictions) == is_compiled for finding in findings)


def test_a_box_that_is_read_as_an_object_needs_its_clamp(check_case):
    """The checker's only hostile double is a NaN from a buffer, which `maxsd` stops first."""

    def without_maxsd(*flags):
        poisons = check_case("unbox-double", "--spectre-check-mutate", *flags).poisons
        return [p.outcome for p in poisons if p.site.tier == "ion" and "maxsd" in p.instruction]

    assert without_maxsd() == ["covered"]
    assert without_maxsd("--spectre-check-drop=OnlyReadAsNumber") == ["caught"]


def test_every_precondition_has_a_test():
    assert set(re.findall(r"^  _\((\w+)\)", HEADER.read_text(), re.M)) == {
        *CASES,
        "OnlyReadAsNumber",
    }


def test_an_unknown_precondition_is_refused_with_the_known_ones(shell, tmp_path):
    flags = ("--no-threads", "--write-protect-code=off", f"--spectre-check={tmp_path / 'log'}")
    done = js_shell.run(shell, *flags, "--spectre-check-drop=Luck", "-e", "1")
    assert done.returncode == 1
    assert "LayoutCovers" in done.stderr
