"""The tables of verdicts, held against what the corpus and the ops' scripts meet."""

import re
from types import SimpleNamespace

import pytest

from instruments.examples import HOT, result, verification
from specmonkey.instruments.verify.coverage import FAMILIES, Coverage, ops_of, table
from specmonkey.instruments.verify.text import render

each_family = pytest.mark.parametrize("family", FAMILIES)


def seen(run, family, field):
    """The row of each op that a run under `hardened` logged in that field, or None."""
    logged = {
        op for each in run.under("hardened") if each.summary for op in getattr(each.summary, field)
    }
    return {op: table(family).get(op) for op in ops_of(family, logged)}


@pytest.mark.parametrize("family", ["cacheir", "lir"])
def test_nearly_every_branching_op_that_a_shell_can_reach_is_met(corpus_run, family):
    coverage = corpus_run.coverage[family]
    assert len(coverage.met) >= 0.95 * coverage.reachable > 0, coverage.never_met


@each_family
def test_no_op_that_is_marked_unreachable_is_met(corpus_run, family):
    rows = seen(corpus_run, family, "ops")
    assert rows
    assert {op for op, row in rows.items() if row and row.unreachable} == set()


@each_family
def test_an_op_that_is_seen_to_branch_says_so(corpus_run, family):
    rows = seen(corpus_run, family, "ops")
    assert {op for op, row in rows.items() if not (row and row.branches)} == set()


@each_family
def test_an_op_that_is_seen_with_a_fence_has_that_verdict(corpus_run, family):
    rows = seen(corpus_run, family, "fenced_ops")
    assert {op for op, row in rows.items() if not row or row.verdict != "fence"} == set()


@each_family
def test_an_op_that_is_seen_with_a_poison_needs_one(corpus_run, family):
    rows = seen(corpus_run, family, "poisoned_ops")
    assert rows
    assert {op for op, row in rows.items() if not row or row.verdict == "none"} == set()


def test_no_case_runs_a_fence_and_every_op_has_a_family(corpus_run):
    summaries = [run.summary for run in corpus_run.under("hardened") if run.summary]
    assert not any(each.fenced_ops for each in summaries)
    logged = {op for each in summaries for op in (*each.ops, *each.poisoned_ops, *each.fenced_ops)}
    assert {op.partition(":")[0] for op in logged} == set(FAMILIES)


def test_each_branching_wasm_op_is_known_by_the_name_that_the_engine_logs(source_tree):
    source = (source_tree / "js/src/wasm/WasmOpIter.cpp").read_text()
    returns = re.findall(r'((?:case \w+::\w+:\s*)+)return "(.*)"', source)
    names = {op: name for cases, name in returns for op in re.findall(r"\w+::\w+", cases)}
    branching = {op for op, row in table("wasm-baseline").items() if row.branches}
    assert len(branching & names.keys()) > 100
    for op in branching & names.keys():
        found = ops_of("wasm-baseline", [f"wasm-baseline:{names[op]}"])
        assert found == {other for other, name in names.items() if name == names[op]}


def test_an_op_is_in_one_list_and_only_the_reachable_count():
    def row(branches=True, unreachable=""):
        return SimpleNamespace(branches=branches, unreachable=unreachable)

    rows = {"A": row(), "B": row(), "C": row(unreachable="debug only"), "D": row(branches=False)}
    coverage = Coverage.of(rows, {"A", "D", "E"})
    run = verification(result(), coverage={"lir": coverage})
    assert "Branching ops met: LIR 1 of 2." in render(run)
    assert "Never met" not in render(run)
    assert render(run, list_ops=True).startswith(
        "Met in LIR (1):\n  A\n\n"
        "Met in LIR, against its table (2):\n  D, E\n\n"
        "Never met in LIR (1):\n  B\n\n"
        "Unreachable in LIR (1):\n  C: debug only\n"
    )


def test_a_script_is_told_what_it_met_and_never_met(check):
    text = check(HOT, "--ops").stdout
    lists = dict(re.findall(r"^(\w.*) \([\d,]+\):\n((?:  .*\n)+)", text, re.M))
    assert "GuardShape" in re.findall(r"\w+", lists["Met in CacheIR"])
    assert "GuardIsProxy" in re.findall(r"\w+", lists["Never met in CacheIR"])
    assert "RegExp.CheckCharacter" in lists["Not told apart in stubs"]
    assert "RegExp.CheckCharacter" not in lists["Never met in stubs"]
    assert re.search(r"^Branching ops met: CacheIR \d+ of \d+, LIR \d+ of \d+, ", text, re.M)
