import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey import catalogue, names
from specmonkey.errors import UserError


@given(
    name=st.sampled_from(list(catalogue.MITIGATIONS)),
    prefix=st.sampled_from(["", "spectre.", "javascript.options.spectre."]),
    separator=st.sampled_from("-_"),
    case=st.sampled_from([str.lower, str.upper, str.title]),
)
def test_every_usual_spelling_finds_its_mitigation(name, prefix, separator, case):
    typed = case(prefix + name.replace("_", separator))
    assert names.resolve(typed, catalogue.MITIGATIONS, "mitigation") == name


def test_a_typo_gets_the_nearest_name():
    with pytest.raises(UserError, match="Did you mean 'index_masking'"):
        names.resolve("index_maksing", catalogue.MITIGATIONS, "mitigation")


def test_an_exact_name_wins_and_an_ambiguous_one_is_refused():
    known = ["a-b.js", "a_b.js"]
    assert names.resolve("a_b.js", known, "test") == "a_b.js"
    with pytest.raises(UserError, match="ambiguous"):
        names.resolve("AB.js", known, "test")
