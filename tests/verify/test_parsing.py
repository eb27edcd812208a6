"""The two readers: of a case's header, and of the checker's log."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.errors import UserError
from specmonkey.verify.corpus import TIERS, parse_case
from specmonkey.verify.log import read_log
from verify.examples import finding, summary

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


FINDINGS = st.lists(st.builds(finding, function=st.text()), max_size=4)


def written(records):
    return b"".join(record.model_dump_json().encode() + b"\n" for record in records)


@given(FINDINGS, st.data())
def test_a_log_cut_anywhere_keeps_its_findings_and_has_no_summary(findings, data):
    content = written([*findings, summary("ion")])
    whole = read_log(content)
    assert (whole.findings, whole.summary, whole.damaged) == (findings, summary("ion"), 0)
    cut = data.draw(st.integers(0, len(content) - 2))
    log = read_log(content[:cut])
    assert log.findings == findings[: content[: cut + 1].count(b"\n")]
    assert log.summary is None


@given(FINDINGS, st.binary())
def test_damage_is_counted_and_loses_no_other_line(findings, noise):
    log = read_log(noise + b"\n" + written(findings))
    assert log.damaged
    assert log.findings == findings
