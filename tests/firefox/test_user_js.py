"""What `specmonkey prefs` prints, held against the browser and the patched pref list."""

import json
import re

import pytest

from measuring import specmonkey
from specmonkey import catalogue, firefox_prefs
from specmonkey.catalogue import BROWSER_PREFIX, DISABLE_FOR_ISOLATED_CONTENT

FIVE = [mitigation.pref for mitigation in catalogue.UPSTREAM_FIVE]


def parse(text):
    lines = [line for line in text.splitlines() if not line.startswith("//")]
    calls = [re.fullmatch(r"user_pref\((.*)\);", line) for line in lines]
    return dict(json.loads(f"[{call[1]}]") for call in calls)


def test_the_stock_prefs_exist_and_reach_a_pages_process(launch, tmp_path):
    prefs = parse(firefox_prefs.user_js("upstream", stock=True))
    assert len(prefs) == 6
    assert prefs[BROWSER_PREFIX + DISABLE_FOR_ISOLATED_CONTENT] is False
    with launch(tmp_path, kind="page", prefs=prefs) as session:
        assert [session.worker.state[pref] for pref in FIVE] == [True, True, True, True, False]


@pytest.mark.usefixtures("shell")  # Building it applies the patches.
def test_every_spectre_pref_of_the_patched_browser_is_set(source_tree):
    listed = (source_tree / "modules/libpref/init/StaticPrefList.yaml").read_text()
    declared = re.findall(r"name: (javascript\.options\.spectre\.\S+)", listed)
    prefs = parse(firefox_prefs.user_js("Hardened+randpoline", stock=False))
    assert sorted(prefs) == sorted(declared)
    assert prefs[BROWSER_PREFIX + catalogue.RANDPOLINE] is True
    assert prefs[BROWSER_PREFIX + catalogue.RANDPOLINE_SLOTS] == 1024
    assert prefs[BROWSER_PREFIX + catalogue.UPSTREAM_CODEGEN] is False
    assert prefs[BROWSER_PREFIX + DISABLE_FOR_ISOLATED_CONTENT] is False


@pytest.mark.parametrize(
    ("preset", "lacking"),
    [
        ("hardened", "the fixes for upstream's gaps"),
        ("strict", "the fixes for upstream's gaps, ssbd, unbox_masking"),
        ("upstream+ssbd", "ssbd"),
        ("off+retpoline", "retpoline"),
    ],
)
def test_lost_protection_is_named_in_the_file_and_beside_it(preset, lacking):
    result = specmonkey("prefs", preset, "--stock")
    assert result.returncode == 0
    assert f"It lacks: {lacking}.\n" in result.stdout
    assert f"It lacks: {lacking}.\n" in result.stderr
    assert len(parse(result.stdout)) == 6


@pytest.mark.parametrize("preset", ["off", "upstream", "upstream+jit_to_cxx_calls"])
def test_a_preset_that_a_stock_browser_has_whole_gets_no_warning(preset):
    assert firefox_prefs.stock_warning(preset) is None


def test_a_refused_preset_prints_no_file():
    result = specmonkey("prefs", "hardened+retpoline+randpoline")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Drop one of them" in result.stderr


def test_a_policy_locks_what_the_user_js_sets():
    result = specmonkey("prefs", "strict", "--policies")
    entries = json.loads(result.stdout)["policies"]["Preferences"]
    values = {pref: entry["Value"] for pref, entry in entries.items()}
    assert values == parse(firefox_prefs.user_js("strict", stock=False))
    assert {entry["Status"] for entry in entries.values()} == {"locked"}
    assert entries[BROWSER_PREFIX + catalogue.PLACEMENT_SEED]["Type"] == "number"


def test_no_policy_is_printed_that_a_stock_browser_would_ignore():
    result = specmonkey("prefs", "upstream", "--policies", "--stock")
    assert (result.returncode, result.stdout) == (2, "")
    assert "AutoConfig" in result.stderr
