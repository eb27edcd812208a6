"""Each pref reaches a page's process and its workers."""

from pathlib import Path

import pytest

from engine.js_shell import expected_state
from engine.preload import compile_preload
from engine.test_ssbd import is_forced, is_offered, needs_ssbd
from needs import SSBD_REMEDY
from specmonkey import catalogue, firefox_prefs
from specmonkey.catalogue import FENCES, PLACEMENT_SEED, RANDPOLINE_SLOTS, SSBD

pytestmark = pytest.mark.timeout(120)
HARDENED = catalogue.preset_prefs("hardened")


def assert_in_force(window, prefs):
    expected = expected_state(prefs)
    expected[SSBD] = is_forced or (is_offered and expected[SSBD])
    for state in (window.page_process()[1], window.worker_state()):
        assert {name: state[name] for name in expected} == expected


def flipped(pref):
    """The pref away from its default, with what it needs to have an effect."""
    numbers = {PLACEMENT_SEED: 7, RANDPOLINE_SLOTS: 64}
    prefs = {pref: numbers.get(pref, not HARDENED[pref])}
    if pref.startswith(f"{FENCES}_"):
        prefs[FENCES] = True
    if pref.endswith(".jit_to_cxx_calls"):
        prefs.setdefault("spectre.jit_to_cxx_calls", True)
    return prefs


def test_isolated_content_is_hardened_by_default(start):
    with start({}) as window:
        assert_in_force(window, HARDENED)


@pytest.mark.parametrize("pref", catalogue.PREFS)
def test_a_flipped_pref_takes_effect(start, pref):
    changed = HARDENED | flipped(pref)
    unchanged = changed | {pref: HARDENED[pref]}
    assert catalogue.in_force(changed)[pref] != catalogue.in_force(unchanged)[pref]
    with start(flipped(pref)) as window:
        assert_in_force(window, changed)


def test_upstreams_override_shows_as_lost_protection(start):
    with start({catalogue.DISABLE_FOR_ISOLATED_CONTENT: True}) as window:
        assert_in_force(window, {})


def test_conflicting_prefs_do_not_lock_the_user_out(start):
    with start({catalogue.RETPOLINE: True, catalogue.RANDPOLINE: True}) as window:
        assert_in_force(window, HARDENED | {catalogue.RETPOLINE: True})
        assert "drop one of them" in window.page_process()[1]["spectre.prefs_refused"]


@needs_ssbd
def test_ssbd_holds_inside_the_sandbox(start):
    with start({SSBD: True}) as window:
        status = Path(f"/proc/{window.page_process()[0]}/status").read_text()
        assert "Seccomp:\t2" in status
        assert "mitigated" in status
        assert window.worker_state()[SSBD] is True


@pytest.mark.skipif(is_forced, reason=f"SSBD is forced on: {SSBD_REMEDY}")
def test_a_refused_ssbd_is_shown_and_the_rest_holds(start, tmp_path, monkeypatch):
    library = compile_preload(Path(__file__).with_name("refuse_ssbd.c"), tmp_path)
    monkeypatch.setenv("LD_PRELOAD", library)
    with start({SSBD: True}) as window:
        assert_in_force(window, HARDENED)
        assert window.page_process()[1]["spectre.ssbd_refused"] is True


def test_a_policy_overrules_the_user(start):
    policies = firefox_prefs.policies("hardened+randpoline", stock=False)
    with start({"spectre.index_masking": False}, policies) as window:
        assert_in_force(window, catalogue.preset_prefs("hardened+randpoline"))
