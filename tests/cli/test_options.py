import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey import catalogue
from specmonkey.cli.options import parse_duration, parse_points
from specmonkey.errors import UserError
from specmonkey.plan.custom_arms import parse_arms


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("20m", 1200), ("20 min", 1200), ("1H30M", 5400), ("1.5 hours", 5400)],
)
def test_durations(text, seconds):
    assert parse_duration(text, "--budget") == seconds


@pytest.mark.parametrize("text", ["20", "", "0s", "-5m", "5ms", "1,5h", "1:30", "1h30"])
def test_an_ambiguous_duration_is_refused(text):
    with pytest.raises(UserError, match="Give it a unit"):
        parse_duration(text, "--budget")


def test_points():
    assert [parse_points(text) for text in ("0.5", ".5", "0.5%", "±0.5")] == [0.5] * 4
    for text in ("0", "nan", "0,5", "-1"):
        with pytest.raises(UserError):
            parse_points(text)


def test_an_arm_joins_presets_switches_and_other_prefs():
    text = "My arm: Hardened, SSBD, ion.index-masking=off, javascript.options.ion.threshold=0,"
    assert parse_arms([text], own_engine=False) == {
        "My arm": {
            **catalogue.PRESETS["hardened"],
            "spectre.ssbd": True,
            "spectre.ion.index_masking": False,
            "javascript.options.ion.threshold": 0,
        }
    }


def test_only_the_users_own_engine_may_have_more_spectre_prefs():
    text = "a:javascript.options.spectre.mine=3"
    assert parse_arms([text], own_engine=True) == {"a": {"spectre.mine": 3}}
    with pytest.raises(UserError, match="Unknown pref"):
        parse_arms([text], own_engine=False)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["ssbd=true"], "lacks a name or settings"),
        (["a:ssbd", "a:off"], "Two arms"),
        (["a:index_maskng"], "Did you mean 'spectre.index_masking'"),
        (["a:ssbd=2"], "is a switch"),
        (["a:placement_seed"], "takes a number"),
        (["a:ssbd=maybe"], "no value"),
        (["a:retpoline,randpoline"], "has both"),
        (["a:upstream+fences"], "upstream's exact code"),
        (["a:fences_skip_data_invariant"], "does not have"),
        (["a:randpoline,randpoline_slots=1000"], "1000 slots"),
    ],
)
def test_bad_arms(texts, message):
    with pytest.raises(UserError, match=message):
        parse_arms(texts, own_engine=False)


@given(st.lists(st.sampled_from([*":=,. -1é", "ssbd", "off", "spectre", "true", "9" * 12])))
def test_any_text_gives_an_arm_that_an_engine_can_take_or_a_message(pieces):
    with contextlib.suppress(UserError):
        (prefs,) = parse_arms(["a:" + "".join(pieces)], own_engine=False).values()
        assert all(abs(value) < 2**31 for value in prefs.values())
        assert isinstance(prefs.get("spectre.ssbd", True), bool)
