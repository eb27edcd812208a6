"""An arm's prefs, and the read-back that stops a run when they are not in force."""

import os

import pytest

from engine import js_shell
from specmonkey import catalogue
from specmonkey.catalogue import UNBOX_MASKING
from specmonkey.errors import UserError
from specmonkey.plan.model import Arm
from specmonkey.runners.firefox import application
from specmonkey.runners.firefox.prefs import Reading, for_patched, for_stock

FIVE = [mitigation.pref for mitigation in catalogue.UPSTREAM_FIVE]


def honest_reading(arm):
    prefs = for_stock(arm).browser_prefs()
    jit = {name.replace("_", "-"): prefs[catalogue.BROWSER_PREFIX + name] for name in FIVE}
    return Reading(pid=os.getpid(), jit_options=jit, prefs=prefs)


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
    prefs = for_stock(Arm(name="off", prefs={})).browser_prefs()
    names = [*FIVE, catalogue.DISABLE_FOR_ISOLATED_CONTENT]
    assert prefs == {catalogue.BROWSER_PREFIX + name: False for name in names}


def test_spellings_of_one_arm_give_the_same_prefs():
    short = catalogue.PRESETS["upstream"]
    full = {catalogue.BROWSER_PREFIX + name: value for name, value in short.items()}
    spellings = [short, full, catalogue.complete(short), catalogue.PRESETS["hardened"]]
    first, *others = (for_stock(Arm(name="a", prefs=prefs)).browser_prefs() for prefs in spellings)
    assert sum(first.values()) == 4
    assert others == [first] * 3


@pytest.mark.parametrize("pref", FIVE)
def test_the_jit_is_believed_and_not_the_pref(pref):
    arm = Arm(name="a", prefs={pref: True})
    reading = honest_reading(arm)
    assert for_stock(arm).check(reading)[pref] is True
    reading.jit_options[pref.replace("_", "-")] = 0
    with pytest.raises(UserError, match=f"{pref} is false, not true"):
        for_stock(arm).check(reading)


def test_a_users_pref_is_checked_too():
    arm = Arm(name="a", prefs={"dom.maxHardwareConcurrency": 1})
    reading = honest_reading(arm)
    reading.prefs["dom.maxHardwareConcurrency"] = 128
    with pytest.raises(UserError, match="is 128, not 1"):
        for_stock(arm).check(reading)


def test_a_patched_browser_is_held_to_the_engines_own_read_back(shell):
    arm = Arm(name="a", prefs={"spectre.index_masking": True, "spectre.ion.index_masking": False})
    settings = for_patched(arm, 7)
    engine_prefs = {name: settings.prefs[name] for name in catalogue.PREFS}

    def reading(prefs):
        held = js_shell.state(shell, prefs=prefs)
        return Reading(
            pid=os.getpid(),
            jit_options={name.replace("_", "-"): held[name] for name in FIVE},
            spectre_state={name.removeprefix("spectre."): value for name, value in held.items()},
            prefs=settings.browser_prefs(),
        )

    assert settings.check(reading(engine_prefs))[catalogue.PLACEMENT_SEED] == 7
    with pytest.raises(UserError, match=r"ion\.index_masking is true, not false"):
        settings.check(reading(engine_prefs | {"spectre.ion.index_masking": True}))
    with pytest.raises(UserError, match="did not take effect"):
        settings.check(reading(engine_prefs).model_copy(update={"spectre_state": None}))


def patched_reading(settings, held):
    return Reading(
        pid=os.getpid(),
        jit_options={name.replace("_", "-"): held[name] for name in FIVE},
        spectre_state={name.removeprefix("spectre."): value for name, value in held.items()},
        prefs={catalogue.BROWSER_PREFIX + name: settings.prefs.get(name) for name in held},
    )


def test_a_browser_on_a_cpu_that_needs_unbox_masking_must_have_it():
    settings = for_patched(Arm(name="a", prefs=catalogue.PRESETS["hardened"]), 0)
    held = settings.expected | {catalogue.CPU_NEEDS_UNBOX_MASKING: True}
    assert settings.check(patched_reading(settings, held | {UNBOX_MASKING: True}))[UNBOX_MASKING]
    with pytest.raises(UserError, match="unbox_masking is false, not true"):
        settings.check(patched_reading(settings, held))


def test_a_browser_from_before_unbox_masking_runs_the_arms_that_lack_it():
    def check(preset):
        settings = for_patched(Arm(name="a", prefs=catalogue.preset_changes(preset)), 0)
        held = {name: value for name, value in settings.expected.items() if name != UNBOX_MASKING}
        return settings.check(patched_reading(settings, held))

    assert UNBOX_MASKING not in check("hardened")
    with pytest.raises(UserError, match="does not define"):
        check("hardened+unbox_masking")


def test_the_distributions_browser_is_not_taken_for_ours(firefox):
    assert not application.identify(firefox.resolve()).patched


def test_a_wrapper_script_is_refused(tmp_path):
    (tmp_path / "firefox").write_text("#!/bin/sh\n")
    with pytest.raises(UserError, match="wrapper script"):
        application.identify(tmp_path / "firefox")


def test_the_private_copy_lacks_the_programs_that_send_past_the_proxy(firefox, tmp_path):
    senders = {"crashreporter", "pingsender"}
    installed = {entry.name for entry in firefox.resolve().parent.iterdir()}
    application.copy_with_probe(firefox.resolve(), tmp_path)
    copied = {entry.name for entry in tmp_path.iterdir()}
    assert installed & senders and not copied & senders
    assert "libxul.so" in copied
