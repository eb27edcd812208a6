import re
import subprocess

import pytest

from specmonkey import catalogue
from specmonkey.errors import UserError
from specmonkey.paths import project_dir


def test_the_shell_has_exactly_the_catalogues_prefs_and_defaults(shell):
    listing = subprocess.run([shell, "--list-prefs"], capture_output=True, text=True).stderr
    found = dict(re.findall(r"^(spectre\.\S+)=(\S+)$", listing, re.MULTILINE))
    assert found == {name: str(pref.default).lower() for name, pref in catalogue.PREFS.items()}


@pytest.mark.parametrize("pref", catalogue.PREFS.values(), ids=lambda pref: pref.name)
def test_the_prefs_page_has_the_catalogues_row(pref):
    page = (project_dir() / "docs/harden/prefs.md").read_text()
    assert f"| `{pref.name}` | {str(pref.default).lower()} | {pref.meaning} |" in page


def test_a_tier_is_in_force_only_with_its_mitigation():
    state = catalogue.in_force({"spectre.index_masking": True, "spectre.ion.index_masking": False})
    assert [name for name, value in state.items() if value is True] == [
        "spectre.index_masking",
        "spectre.baseline.index_masking",
        "spectre.wasm.index_masking",
        "spectre.direct_branches",
    ]


@pytest.mark.parametrize(
    "typed", ["hardened+fences+retpoline", "Hardened + RETPOLINE + spectre.fences+fences"]
)
def test_a_preset_with_additions_has_one_spelling(typed):
    assert catalogue.resolve_preset(typed) == "hardened+fences+retpoline"


def test_a_relaxation_brings_the_fences_that_it_relaxes():
    prefs = catalogue.preset_prefs("off+fences-skip-data-invariant")
    assert prefs["spectre.fences"] and prefs["spectre.fences_skip_data_invariant"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("retpoline", "needs a preset"),
        ("hardened+retpolin", "Did you mean 'retpoline'"),
        ("hardened+", "Unknown mitigation"),
        ("off+retpoline+randpoline", "has both"),
        ("upstream+fences", "exact code"),
        ("upstream+unbox_masking", "has no unbox_masking"),
        ("unbox_masking", "needs a preset"),
    ],
)
def test_a_preset_that_cannot_be_is_refused(typed, message):
    with pytest.raises(UserError, match=message):
        catalogue.resolve_preset(typed)
