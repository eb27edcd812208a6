"""The first lines of a case of the corpus, and of an op's script."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.errors import UserError
from specmonkey.instruments.verify.corpus import TIERS, op_scripts, parse_case

PATH = Path("case.js")


def scope(keyword, chosen, tiers):
    return keyword if chosen == set(tiers) else f"{keyword} in {' '.join(sorted(chosen))}"


@given(st.data(), st.sampled_from(["\n", "\r\n", " \n"]))
def test_a_header_reads_back(data, newline):
    tiers = data.draw(st.lists(st.sampled_from(TIERS), min_size=1, unique=True))
    gaps, needs_none = (data.draw(st.sets(st.sampled_from(tiers))) for _ in range(2))
    fields = [
        f"tiers: {' '.join(tiers)}",
        f"upstream: {scope('gap', gaps, tiers) if gaps else 'holds'}",
        f"needs: {scope('none', needs_none, tiers)}" if needs_none else "A remark.",
    ]
    lines = [f"// {line}" for line in ("Load: dense", *data.draw(st.permutations(fields)))]
    case = parse_case(PATH, newline.join([*lines, "f();", "// tiers: none"]))
    assert (case.title, set(case.tiers)) == ("Load: dense", set(tiers))
    assert (case.gaps, case.needs_none) == (gaps, needs_none)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("", "the title"),
        ("// tiers: ion\n// upstream: gap", "the title"),
        ("// T\n// upstream: gap", "lacks `tiers:`"),
        ("// T\n// tiers: ion", "lacks `upstream:`"),
        ("// T\n// tiers: warp\n// upstream: gap", "`warp` is not one of"),
        ("// T\n// tiers: ion\n// upstream: gap in baseline", "`baseline` is not one of"),
        ("// T\n// tiers: ion\n// upstream: gap in", "is not `gap`"),
        ("// T\n// tiers: ion\n// tiers: ion\n// upstream: gap", "two `tiers:`"),
    ],
)
def test_a_wrong_header_is_named(header, message):
    with pytest.raises(UserError, match=message):
        parse_case(PATH, header)


WORDS = st.lists(st.sampled_from(["ion", "regexp", "gap", "in", "none", "holds"]), max_size=3)


@given(WORDS, WORDS, WORDS)
def test_any_header_is_refused_or_consistent(tiers, upstream, needs):
    fields = {"tiers": tiers, "upstream": upstream, "needs": needs or ["none"]}
    text = "// T\n" + "".join(f"// {name}: {' '.join(words)}\n" for name, words in fields.items())
    with contextlib.suppress(UserError):
        case = parse_case(PATH, text)
        assert case.gaps | case.needs_none <= set(case.tiers) <= set(TIERS)


def scripts(tmp_path, first_line):
    (tmp_path / "a.js").write_text(f"{first_line}\r\n// |jit-test| --not-this\n")
    return op_scripts("ops/a", tmp_path / "a.js")


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("// Maps", [["-f"]]),
        ("// |jit-test| --no-ion; -P a=1; module", [["--no-ion", "--setpref=a=1", "-m"]]),
        ("// |jit-test| --a; test-also=--b --c", [["--a", "-f"], ["--a", "--b", "--c", "-f"]]),
        ("// |jit-test| skip-if:!x", [["-e", "if (!x) quit(59)", "-f"]]),
    ],
)
def test_the_first_line_gives_the_flags(tmp_path, line, runs):
    found = scripts(tmp_path, line)
    assert [script.arguments for script in found] == [[*run, "a.js"] for run in runs]
    assert all(script.wants_both_wasm_tiers for script in found)


def test_a_script_that_names_its_wasm_compiler_keeps_it(tmp_path):
    (script,) = scripts(tmp_path, "// |jit-test| --wasm-compiler=baseline")
    assert not script.wants_both_wasm_tiers


def test_an_unknown_directive_is_not_passed_over(tmp_path):
    (script,) = scripts(tmp_path, "// |jit-test| error: TypeError")
    assert "error: TypeError" in script.left_out
