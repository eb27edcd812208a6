"""From records to cells, exit statuses and text, with no shell."""

from pathlib import Path

import pytest

from instruments.examples import ENGINE, HARDENED, finding, result, site, summary, verification
from specmonkey.instruments.verify.checker_log import Mutant, Unchecked
from specmonkey.instruments.verify.corpus import parse_case
from specmonkey.instruments.verify.matrix_rows import rows_of
from specmonkey.instruments.verify.results import LEAKED_AS_PAIR, NEVER_ACTED, Mutation
from specmonkey.instruments.verify.text import render
from specmonkey.records.matrix import Bounds, Matrix

CASE = parse_case(Path("x.js"), "// T\n// tiers: baseline ion\n// upstream: holds")
UNCHECKED = Unchecked(site=site(), instruction="fld st0")


@pytest.mark.parametrize(
    ("fields", "cells", "status"),
    [
        ({}, ["clean", "clean"], 0),
        ({"findings": [finding("ion")] * 2}, ["clean", "2 findings"], 1),
        ({"findings": [finding("shared")]}, ["1 finding", "1 finding"], 1),
        ({"findings": [finding("ion", "driver")]}, ["clean", "clean", "1 finding"], 1),
        ({"findings": [finding("regexp")]}, ["clean", "clean", "1 finding"], 1),
        ({"unchecked": [UNCHECKED]}, ["clean", "not checked"], 2),
        ({"summary": summary("baseline", "ion", missed=1)}, ["clean", "clean", "not checked"], 2),
        ({"failure": "crashed"}, ["not checked", "not checked"], 2),
        ({"failure": "crashed", "findings": [finding()]}, ["not checked", "1 finding"], 1),
    ],
)
def test_no_record_is_lost(fields, cells, status):
    rows = rows_of(CASE, [result(**fields)], HARDENED, HARDENED)
    assert [str(row.cells["hardened"]) for row in rows] == cells
    assert verification(result(**fields)).exit_status == status


@pytest.mark.parametrize(
    ("tier", "fields"),
    [
        ("baseline", {"op": "GetArg"}),
        ("shared", {"code": "Trampoline: EnterJIT"}),
        ("shared", {"code": "Trampoline: VMWrapper"}),
        ("shared", {"code": "StringConcatStub", "function": ""}),
    ],
)
def test_code_that_any_case_has_does_not_count_for_its_access(tier, fields):
    where = site(tier).model_copy(update=fields)
    found = finding().model_copy(update={"branch": where, "access": where})
    rows = rows_of(CASE, [result(findings=[found])], HARDENED, HARDENED)
    assert [str(row.cells["hardened"]) for row in rows] == ["clean", "clean", "1 finding"]


def test_a_tier_that_never_ran_is_not_checked():
    rows = rows_of(CASE, [result(summary=summary("baseline"))], HARDENED, HARDENED)
    assert [str(row.cells["hardened"]) for row in rows] == ["clean", "not checked"]


def test_findings_are_grouped_capped_and_counted():
    findings = [finding(op=f"Op{i}") for i in range(12)] + [finding(op="Op0")] * 4
    text = render(verification(result(findings=findings)))
    assert text.count("; mispredicted") == 10
    for expected in ("and 4 more like it", "Not shown: 2 more findings", "16 findings in 1 run"):
        assert expected in text


def test_each_of_a_few_runs_has_its_own_totals():
    runs = [result(script="a.js", findings=[finding()]), result(script="b.js", summary=summary())]
    lines = [line.split() for line in render(verification(*runs)).splitlines()]
    assert ["a.js", "hardened", "1", str(runs[0].branches_checked())] in lines
    assert ["b.js", "hardened", "0", "0"] in lines
    assert "Branches checked" not in render(verification(*runs * 21))


@pytest.mark.parametrize(("offset", "shown"), [(61, "at x.js:offset 61\n"), (0, "at x.js\n")])
def test_a_place_in_wasm_has_an_offset_only_if_that_is_known(offset, shown):
    where = site("wasm-ion").model_copy(update={"line": offset})
    found = finding().model_copy(update={"branch": where, "access": where})
    assert shown in render(verification(result(findings=[found])))


def test_names_stay_text():
    text = render(verification(result(findings=[finding(function="[/b]\x1b[2J\nClean")])))
    assert "[/b]\ufffd[2J\ufffdClean (ion) at x.js:3" in text


def test_the_caught_share_leaves_out_covered_and_unused():
    outcomes = ["caught"] * 2 + ["survived"] + ["covered"] * 5 + ["unused"] * 7
    run = result(
        poisons=[
            Mutant(site=site(), place="A.cpp:9", instruction="cmov", outcome=o) for o in outcomes
        ]
    )
    text = render(verification(run, mutation=Mutation.of([run])))
    assert "Caught 66.6% (2 of 3), beside 5 covered and 7 unused." in text
    assert "Survived: A.cpp:9: `cmov` of BoundsCheck" in text


def test_a_poison_in_shared_code_is_one_mutant_that_any_case_may_catch():
    def run(outcome, tier, reason=""):
        where = site().model_copy(update={"tier": tier})
        poison = Mutant(site=where, place="A.cpp:9", instruction="", outcome=outcome, reason=reason)
        return result(poisons=[poison])

    def share(tier, *trials):
        return Mutation.of([run(outcome, tier, *why) for outcome, *why in trials]).caught_share

    assert share("baseline", ["survived"], ["caught"]) == 1
    assert share("ion", ["survived"], ["caught"]) == 0.5
    assert share("baseline", ["survived"], ["covered"]) == 0
    assert share("baseline", ["survived", NEVER_ACTED], ["covered"]) is None
    assert share("baseline", ["survived"], ["covered", LEAKED_AS_PAIR]) is None


def test_a_mutation_without_poisons_is_no_success():
    assert verification(result(), mutation=Mutation.of([result()])).exit_status == 2


def test_a_finding_of_the_check_after_lowering_names_no_path():
    fields = {"effect": "unpoisoned", "mispredictions": 0, "listing": ["it uses the old object"]}
    lost = finding(op="Slots").model_copy(update=fields)
    assert "  guard  " not in render(verification(result(findings=[lost])))
    lost = lost.model_copy(update={"branch": site(op="GuardShape")})
    text = render(verification(result(findings=[lost])))
    for expected in ("no poison of that guard", "  guard      GuardShape", "the old object"):
        assert expected in text
    assert "mispredict" not in text


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({}, 0, "in the ops' scripts, 0 findings in 1 run."),
        ({"findings": [finding()]}, 1, "Finding under hardened in ops/maps"),
        ({"failure": "skipped itself"}, 2, "  ops/maps skipped itself"),
    ],
)
def test_an_ops_script_counts_although_it_has_no_row(fields, status, words):
    rows = rows_of(CASE, [result()], HARDENED, HARDENED)
    matrix = Matrix(
        specmonkey_version="0", engine=ENGINE, bounds=Bounds(), presets=HARDENED, rows=rows
    )
    run = verification(result(), result(script="ops/maps", **fields), matrix=matrix)
    assert run.exit_status == status
    assert words in render(run)


def test_many_runs_that_were_not_checked_are_grouped_by_cause():
    runs = [result(script=f"cold{n}", failure="never reached the JIT") for n in range(30)]
    runs += [result(script=f"bad{n}", failure=f"exited with status 3: Error {n}") for n in (1, 2)]
    runs += [result(script="odd", unchecked=[UNCHECKED])]
    lines = render(verification(*runs)).splitlines()
    assert [line for line in lines if "×" in line] == [
        "  30 × never reached the JIT",
        "  2 × exited with status 3",
        "  1 × has an instruction on a path, which cannot be emulated",
    ]
    assert {"      and 27 more", "      bad2 exited with status 3: Error 2"} <= set(lines)


def test_an_interruption_is_never_clean():
    run = verification(result(), interrupted=True)
    assert run.exit_status == 2
    assert "Incomplete: interrupted" in render(run) and "Clean" not in render(run)


def test_a_run_that_may_not_repeat_is_named_so():
    unsteady = result(summary=summary("ion").model_copy(update={"repeatable": False}))
    assert "Not repeatable: 1 run" in render(verification(result(), unsteady))
    assert "Not repeatable" not in render(verification(result()))
