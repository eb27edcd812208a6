"""An arm's prefs, and the read-back that stops a run when they are not in force."""

import os

import pytest

from specmonkey import catalogue
from specmonkey.errors import UserError
from specmonkey.plan import Arm
from specmonkey.runners.firefox import application, state

FIVE = [mitigation.pref for mitigation in catalogue.UPSTREAM_FIVE]


def honest_reading(arm):
    prefs = state.browser_prefs(arm)
    jit = {name.replace("_", "-"): prefs[catalogue.BROWSER_PREFIX + name] for name in FIVE}
    return state.Reading(pid=os.getpid(), jit_options=jit, prefs=prefs)


def test_disable_for_isolated_content_stops_the_run(launch, tmp_path):
    prefs = {"spectre.index_masking": True, catalogue.DISABLE_FOR_ISOLATED_CONTENT: True}
    with (
        pytest.raises(UserError, match=r"spectre\.index_masking is false, not true"),
        launch(tmp_path, kind="page", prefs=prefs),
    ):
        pass


def test_a_pref_that_firefox_lacks_is_refused(launch, tmp_path):
    prefs = {"dom.no_such_pref": True, "spectre.ion.index_masking": False}
    with (
        pytest.raises(UserError, match=r"dom\.no_such_pref, spectre\.ion\.index_masking, which"),
        launch(tmp_path, kind="page", prefs=prefs),
    ):
        pass


def test_nothing_is_left_to_the_browsers_defaults():
    prefs = state.browser_prefs(Arm(name="off", prefs={}))
    names = [*FIVE, catalogue.DISABLE_FOR_ISOLATED_CONTENT]
    assert prefs == {catalogue.BROWSER_PREFIX + name: False for name in names}


def test_spellings_of_one_arm_give_the_same_prefs():
    short = catalogue.PRESETS["upstream"]
    full = {catalogue.BROWSER_PREFIX + name: value for name, value in short.items()}
    spellings = [short, full, catalogue.complete(short), catalogue.PRESETS["hardened"]]
    first, *others = (state.browser_prefs(Arm(name="a", prefs=prefs)) for prefs in spellings)
    assert sum(first.values()) == 4
    assert others == [first] * 3


@pytest.mark.parametrize("pref", FIVE)
def test_the_jit_is_believed_and_not_the_pref(pref):
    arm = Arm(name="a", prefs={pref: True})
    reading = honest_reading(arm)
    assert state.check(arm, reading)[pref] is True
    reading.jit_options[pref.replace("_", "-")] = 0
    with pytest.raises(UserError, match=f"{pref} is false, not true"):
        state.check(arm, reading)


def test_a_users_pref_is_checked_too():
    arm = Arm(name="a", prefs={"dom.maxHardwareConcurrency": 1})
    reading = honest_reading(arm)
    reading.prefs["dom.maxHardwareConcurrency"] = 128
    with pytest.raises(UserError, match="is 128, not 1"):
        state.check(arm, reading)


def test_a_wrapper_script_is_refused(tmp_path):
    (tmp_path / "firefox").write_text("#!/bin/sh\n")
    with pytest.raises(UserError, match="wrapper script"):
        application.identify(tmp_path / "firefox")
