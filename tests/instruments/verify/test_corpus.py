"""The corpus in the real shell: each preset does what each case's header says."""

import json
import re
from pathlib import Path

import pytest

from instruments.examples import verified
from specmonkey.instruments.verify.corpus import TIERS, choose
from specmonkey.records.matrix import ELSEWHERE

SURVIVORS = Path(__file__).parents[3] / "docs/verify/survivors.md"
CASES, OP_SCRIPTS = choose(with_ops=True)


def surprises(run, preset, has_findings):
    cells = {(row.kind, row.tier): row.cells[preset] for row in run.matrix.rows}
    return {
        (case.kind, tier): (str(cell), *cell.not_checked)
        for case in CASES
        for tier in case.tiers
        if (cell := cells[case.kind, tier]).not_checked
        or bool(cell.findings) != has_findings(case, tier)
    }


def test_covers_sixty_kinds_and_every_tier(corpus_run):
    rows = corpus_run.matrix.rows
    assert len({row.title for row in rows}) == len(CASES) >= 60
    assert {row.tier for row in rows} - {ELSEWHERE} == set(TIERS)


def test_off_has_findings_wherever_a_mitigation_is_needed(corpus_run):
    assert surprises(corpus_run, "off", lambda case, tier: tier not in case.needs_none) == {}


def test_upstream_has_findings_in_its_gaps_alone(corpus_run):
    assert surprises(corpus_run, "upstream", lambda case, tier: tier in case.gaps) == {}


def test_hardened_is_clean_in_all_the_code_of_every_case(corpus_run):
    assert surprises(corpus_run, "hardened", lambda case, tier: False) == {}
    runs = [run for run in corpus_run.results if run.preset == "hardened"]
    assert [run.name for run in runs if run.findings or run.not_checked] == []
    assert corpus_run.exit_status == 0


def test_the_ops_scripts_all_run_with_the_corpus_under_hardened_alone(corpus_run):
    runs = {(run.script, run.preset) for run in corpus_run.results if "/" in run.script}
    assert runs and runs == {(script.name, "hardened") for script in OP_SCRIPTS}


def test_an_ops_script_runs_by_its_name_under_any_preset(verify):
    name = OP_SCRIPTS[0].name
    done = json.loads(verify("--kinds", f"{name}.js", "--preset=off", "--json").stdout)
    assert {(run["script"], run["preset"]) for run in done["results"]} == {(name, "off")}
    assert (done["matrix"], done["judged"]) == (None, ["off"])


@pytest.fixture(scope="module")
def mutation(verify):
    run = verified(verify, "--mutate")
    assert run.exit_status == 0
    return run.mutation


def test_the_checker_catches_most_removed_poisons(mutation):
    assert mutation.caught_share >= 0.8
    assert all(poison.reason for poison in mutation.survivors)


def unexplained(survivors, page):
    """Those of the (place, op) that have no row in `page`."""
    rows = [line.strip("| ").split(" | ") for line in page.splitlines() if line.startswith("| `")]
    assert {verdict for *_, verdict in rows} <= {"redundant", "blind spot"}
    explained = {
        (file.strip("`"), op) for file, ops, *_ in rows for op in re.findall("`(.+?)`", ops)
    }
    whole_files = {file.strip("`") for file, ops, *_ in rows if ops == "Any"}
    # A wasm trampoline's name goes on with its module and function.
    found = {
        (place.partition(":")[0], re.sub("(?<=^WasmTrampoline).*", "", op))
        for place, op in survivors
    }
    return {(file, op) for file, op in found - explained if file not in whole_files}


def test_every_survivor_is_explained(mutation):
    survivors = [(poison.place, poison.site.subject) for poison in mutation.survivors]
    for_x86_64, _ = SURVIVORS.read_text().split("## On ARM64")
    assert unexplained(survivors, for_x86_64) == set()


def test_every_survivor_of_the_stored_run_on_arm64_is_explained():
    stored = json.loads((SURVIVORS.parents[2] / "results/arm64/mutation.json").read_text())
    survivors = [(each["place"], each["op"]) for each in stored["mutation"]["survivors"]]
    assert survivors
    assert unexplained(survivors, SURVIVORS.read_text()) == set()
