"""What the first release stored opens whole, through one loader, in every command that reads it."""

import csv
import json
import shutil

import pytest

from measuring import specmonkey_in_process
from records.released import MATRIX, MICRO, RUN
from specmonkey.errors import UserError
from specmonkey.records import load_run, versioned
from specmonkey.records.matrix import load_matrix
from specmonkey.records.micro import load_executed, load_micro

LOADERS = {
    "run/manifest.json": lambda file: load_run(file.parent).manifest,
    "micro/micro.json": lambda file: load_micro(file.parent),
    "micro/executed.json": lambda file: load_executed(file.parent),
    "matrix.json": load_matrix,
}


@pytest.fixture
def copies(tmp_path):
    return shutil.copytree(RUN.parent, tmp_path / "stored")


@pytest.fixture(params=LOADERS)
def stored(request, copies):
    return copies / request.param, LOADERS[request.param]


def test_every_field_comes_back(stored):
    file, load = stored
    assert load(file).model_dump(mode="json", exclude_unset=True) == json.loads(file.read_text())


def test_a_file_that_an_editor_saved_reads_the_same(stored):
    file, load = stored
    before = load(file)
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load(file) == before


def test_a_file_past_the_limit_is_refused(stored):
    file, load = stored
    with file.open("ab") as grown:
        grown.truncate(versioned.MAX_FILE_MIB * 2**20 + 1)
    with pytest.raises(UserError, match="the limit"):
        load(file)


def test_a_newer_format_is_refused(stored):
    file, load = stored
    file.write_text('{"format_version": 2}')
    with pytest.raises(UserError, match="Upgrade specmonkey"):
        load(file)


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 1}', "[" * 100_000], ids=len)
def test_a_damaged_file_is_named(stored, text):
    file, load = stored
    file.write_text(text)
    with pytest.raises(UserError, match=file.name):
        load(file)


def succeeds(*arguments):
    done = specmonkey_in_process(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_report_draws_the_run_with_the_matrix(copies):
    folder = copies / RUN.name
    printed = succeeds("report", folder, "--verified", MATRIX)
    assert [(job["rounds"], job["inconclusive"]) for job in printed["jobs"]] == [(3, None)] * 2
    markdown = (folder / "report.md").read_text()
    assert "| ion | 52 findings | 47 findings | clean |" in markdown
    assert load_matrix(folder / "verified.json") == load_matrix(MATRIX)


def test_compare_gives_each_of_the_runs_jobs_a_cost(tmp_path):
    printed = succeeds("compare", RUN, "--out", tmp_path)
    outcomes = [outcome for each in printed["workloads"] for outcome in each["outcomes"]]
    assert [bool(outcome["costs"][0]["extra_time"]) for outcome in outcomes] == [True] * 2


def test_micro_prices_every_use_and_explains_the_counts(copies):
    folder = copies / MICRO.name
    printed = succeeds("micro", folder)
    assert [each["preset"] for each in printed["explanations"]] == ["upstream", "hardened"]
    with (folder / "estimates.csv").open() as file:
        priced = {row["use"] for row in csv.DictReader(file) if row["value"]}
    assert priced == {use.name for use in load_micro(MICRO).uses}
