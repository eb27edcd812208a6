"""Prefs, upstream's flags and variables, and the state that results from them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import js_shell
from engine.js_shell import assert_refused
from specmonkey import catalogue
from specmonkey.catalogue import PLACEMENT_SEED, PRESETS, UPSTREAM_CODEGEN, UPSTREAM_FIVE

FIVE = [m.pref for m in UPSTREAM_FIVE]
TIER_PREFS = [m.tier_pref(tier) for m in UPSTREAM_FIVE for tier in m.tiers]
ALL_ON = dict.fromkeys(FIVE, True)


def assert_in_force(state, prefs):
    # A container may force SSBD on whatever the pref says; test_ssbd.py covers it.
    assert state == js_shell.expected_state(prefs) | {catalogue.SSBD: state[catalogue.SSBD]}


def test_bare_shell_has_everything_off(shell):
    assert_in_force(js_shell.state(shell), {})


@settings(max_examples=25)
@given(
    switches=st.fixed_dictionaries(dict.fromkeys(FIVE + TIER_PREFS, st.booleans())),
    seed=st.integers(0, 2**32 - 1),
)
def test_a_tier_has_a_mitigation_when_both_prefs_are_true(shell, switches, seed):
    prefs = catalogue.complete({**switches, PLACEMENT_SEED: seed})
    assert_in_force(js_shell.state(shell, prefs=prefs), prefs)


@pytest.mark.parametrize(
    ("flag", "prefs", "expected"),
    [
        ("--spectre-mitigations=on", {}, ALL_ON),
        ("--spectre-mitigations=on", dict.fromkeys(FIVE, False), ALL_ON),
        ("--spectre-mitigations=off", ALL_ON, {}),
        ("--benchmark-mode", ALL_ON, {}),
    ],
)
def test_upstream_flags_win_over_prefs(shell, flag, prefs, expected):
    assert_in_force(js_shell.state(shell, flag, prefs=prefs), expected)


@pytest.mark.parametrize("mitigation", UPSTREAM_FIVE, ids=lambda m: m.name)
def test_upstream_variable_still_turns_a_mitigation_on(shell, mitigation):
    state = js_shell.state(shell, env={f"JIT_OPTION_{mitigation.jit_option}": "true"})
    assert_in_force(state, {mitigation.pref: True})


def test_workers_have_the_same_state(shell):
    script = f"{js_shell.PRINT_STATE}; evalInWorker('{js_shell.PRINT_STATE}')"
    main, worker = js_shell.output(shell, "-e", script, prefs=PRESETS["upstream"]).splitlines()
    assert worker == main
    assert '"upstream_codegen":true' in worker


@pytest.mark.parametrize("name", TIER_PREFS)
def test_upstream_codegen_refuses_an_exemption(shell, name):
    assert_refused(shell, {UPSTREAM_CODEGEN: True, name: False}, UPSTREAM_CODEGEN, name)
