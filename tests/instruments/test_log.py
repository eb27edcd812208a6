"""No instrument takes a damaged log, or one that was cut short, for a whole one."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instruments.examples import finding, summary
from specmonkey.errors import UserError
from specmonkey.instruments.audit import audit_of
from specmonkey.instruments.count.counter_log import read_counts
from specmonkey.instruments.launcher import LoggedRun
from specmonkey.instruments.log import read_log
from specmonkey.instruments.verify.checker_log import Finding, Summary
from specmonkey.runners.shell.script import Script

COUNTS = (
    b'{"kind":"count","site":{"tier":"ion","code":"Ion: f","op":"GuardShape","function":"f",'
    b'"file":"a.js","line":2},"place":"A.cpp:60","instruction":"cmovnz","count":7}\n'
    b'{"kind":"summary","code_bytes":{"ion":12}}'
)


def read(content):
    return read_counts(LoggedRun(Script("a.js", Path()), "hardened", None, "exited", content))


def test_whole_counts_are_read():
    log = read(COUNTS)
    assert ([poison.count for poison in log.poisons], log.code_bytes) == ([7], {"ion": 12})


@given(st.integers(0, len(COUNTS) - 1))
def test_counts_that_were_cut_short_are_refused(length):
    with pytest.raises(UserError):
        read(COUNTS[:length])


def test_counts_that_go_on_after_their_summary_are_refused():
    with pytest.raises(UserError, match="wrote no summary"):
        read(b"\n".join(reversed(COUNTS.splitlines())))


FINDINGS = st.lists(st.builds(finding, function=st.text()), max_size=4)


def written(records):
    return b"".join(record.model_dump_json().encode() + b"\n" for record in records)


@given(FINDINGS, st.data())
def test_a_log_cut_anywhere_keeps_its_findings_and_has_no_summary(findings, data):
    content = written([*findings, summary("ion")])
    whole = read_log(content, Summary, Finding)
    assert (whole.of_kind(Finding), whole.summary, whole.damaged) == (findings, summary("ion"), 0)
    cut = data.draw(st.integers(0, len(content) - 2))
    log = read_log(content[:cut], Summary, Finding)
    assert log.of_kind(Finding) == findings[: content[: cut + 1].count(b"\n")]
    assert log.summary is None


@given(FINDINGS, st.binary())
def test_damage_is_counted_and_loses_no_other_line(findings, noise):
    log = read_log(noise + b"\n" + written(findings), Summary, Finding)
    assert log.damaged
    assert log.of_kind(Finding) == findings


TOTALS = {"instructions": 1, "accesses": 0, "branches": 0, "indirect": 0}


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        (b"", "no whole log"),
        (b'{"kind":"expo', "no whole log"),
        ({"tiers": {"ion": TOTALS}, "undecoded": 3}, "cannot be decoded"),
        ({"tiers": {}, "undecoded": 0}, "no JIT code"),
    ],
)
def test_an_audit_that_is_not_whole_is_never_clean(log, reason):
    content = log if isinstance(log, bytes) else json.dumps({"kind": "summary", **log}).encode()
    run = LoggedRun(Script("a.js", Path()), "off+fences", None, "exited with 0", content)
    assert reason in audit_of(run).failure
