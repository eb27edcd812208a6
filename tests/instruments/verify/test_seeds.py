"""The same seed gives the same bytes, and several seeds count nothing twice."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instruments.examples import HOT, finding, result, site, summary
from measuring import write_suite
from specmonkey.instruments.verify.checker_log import Mutant
from specmonkey.instruments.verify.seed_merging import merged

OPS = st.lists(st.sampled_from("ABC"), max_size=5)


@given(st.lists(OPS, min_size=2, max_size=4))
def test_a_finding_counts_as_often_as_in_the_run_that_has_it_most(runs):
    by_seed = {
        seed: result(
            findings=[finding(op=op).model_copy(update={"variation": str(seed)}) for op in ops]
        )
        for seed, ops in enumerate(runs)
    }
    findings = merged(by_seed).findings
    assert merged(dict(reversed(by_seed.items()))).findings == findings
    for op in "ABC":
        mine = [each for each in findings if each.branch.op == op]
        assert len(mine) == max(ops.count(op) for ops in runs)
        assert all(op in runs[each.seed] and each.variation == str(each.seed) for each in mine)


def test_what_one_seed_left_unchecked_shows():
    run = merged({4: result(), 5: result(summary=summary("ion", missed=2)), 6: result()})
    assert run.branches_not_checked == 2
    assert run.branches_checked() == result().branches_checked()
    run = merged({4: result(), 5: result(failure="crashed", summary=None, incomplete=True)})
    assert (run.failure, run.incomplete) == ("crashed: with seed 5", True)


def test_any_seed_may_catch_a_mutant():
    def run(outcome):
        return result(poisons=[Mutant(site=site(), place="A:1", instruction="", outcome=outcome)])

    (poison,) = merged({0: run("survived"), 1: run("caught")}).poisons
    assert poison.outcome == "caught"


UNSTEADY = f"""{HOT}
    const noise = [Math.random(), new Error().stack];
    for (let i = 0; i < 200; i++) pick(objects, Math.floor(Math.random() * 3));
    throw new Error(noise);"""


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_the_same_options_print_the_same_bytes(check, form):
    first, second = (
        check(UNSTEADY, "--preset=off,hardened", "--seed=3", f"--jobs={jobs}", *form)
        for jobs in (1, 2)
    )
    assert first.returncode == 1
    assert first.stdout == second.stdout


def test_a_suite_repeats_too(verify, tmp_path):
    suite = write_suite(tmp_path / "mine", ["a"], HOT + "throw new Error(harness.now());")
    first, second = (verify(suite, "--json", cwd=tmp_path).stdout for _ in range(2))
    assert "threw Error" in first
    assert first == second


def test_the_seed_reaches_the_shell(check):
    def failure(seed):
        done = check("throw Math.random();", f"--seed={seed}", "--json")
        return json.loads(done.stdout)["results"][0]["failure"]

    failures = {failure(seed) for seed in (0, 1, -1)}
    assert len(failures) == 3
    assert all("threw 0." in each for each in failures)


def test_repeat_is_the_union_of_its_seeds(check):
    def found(*options):
        (run,) = json.loads(check(HOT, "--preset=off", "--json", *options).stdout)["results"]
        return [json.dumps([f["effect"], f["branch"], f["access"]]) for f in run["findings"]]

    alone = [found(f"--seed={seed}") for seed in (5, 6)]
    together = found("--seed=5", "--repeat=2")
    assert set(together) == {*alone[0], *alone[1]}
    assert len(together) < len(alone[0]) + len(alone[1])
    assert "seeds 5 to 6" in check(HOT, "--seed=5", "--repeat=2").stdout
