import json
import os

import pytest

from measuring import ENOUGH_WORK, specmonkey, specmonkey_in_process
from specmonkey import catalogue
from specmonkey.host import speculation


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--mitigations", "index-maskin"], "Did you mean 'index_masking'"),
        (["--design", "lader"], "Did you mean 'ladder'"),
        (["--tiers", "--codegen", "upstream"], "tier by tier"),
        (["octane", "--design", "versus", "--in", "firefox"], "Firefox has no hardened code"),
        (["--design", "versus", "--", "true"], "a command has no hardened code"),
        (["octane", "--design", "versus", "--tiers"], "Leave out --tiers"),
        (["octane", "--design", "versus", "--codegen", "upstream"], "Leave out --codegen"),
        (["octane", "--profile"], "needs a workload in Firefox"),
        (["speedometer", "--profile", "--schedule", "official"], "other than official"),
        (["--no-profile", "--resume", "."], "keeps the workloads"),
        (["--arm", "off:ssbd=false"], "is taken"),
        (["octane", "--suite-dir", "/"], "not a copy of Octane"),
        (["octane", "--engine", "true"], "neither a SpiderMonkey shell nor Firefox"),
        (["octane", "--resume", "."], "keeps the workloads"),
        (["--warmup=0", "--resume", "."], "keeps the workloads"),
        (["octane", "--prepare", "true"], "are for a command"),
    ],
)
def test_bad_input_is_refused_before_any_download_or_build(
    tmp_path, monkeypatch, arguments, message
):
    monkeypatch.setenv("SPECMONKEY_CACHE", str(tmp_path / "cache"))
    done = specmonkey_in_process("measure", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert not any(tmp_path.iterdir())


def test_a_run_ends_with_a_table_and_its_files(tmp_path, shell):
    (tmp_path / "a.js").write_text(ENOUGH_WORK)
    done = specmonkey("measure", "a.js", "--engine", shell, "--quick", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Index masking" in done.stdout
    assert " left: a.js (shell)" in done.stderr
    (folder,) = (tmp_path / "specmonkey-runs").iterdir()
    assert {path.name for path in folder.iterdir()} == {
        "manifest.json",
        "samples.jsonl",
        "estimates.csv",
        "report.md",
        "report.html",
        "chart.svg",
    }
    assert str(tmp_path) not in (folder / "manifest.json").read_text()


@pytest.mark.parametrize(
    ("options", "alone"),
    [
        ([], ["index_masking", "object_mitigations"]),
        (["--mitigations", "none"], []),
        (["--mitigations", "all"], [mitigation.name for mitigation in catalogue.UPSTREAM_FIVE]),
    ],
)
def test_versus_has_a_row_for_each_mitigation(tmp_path, shell, options, alone):
    (tmp_path / "a.js").write_text(ENOUGH_WORK)
    arguments = ["a.js", "--engine", shell, "--design", "versus", "--quick", "--json", *options]
    done = specmonkey("measure", *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (job,) = json.loads(done.stdout)["jobs"]
    on_ssbd = ["presets_on_ssbd"] if alone and not speculation.why_fixed("store_bypass") else []
    assert list(job["versus"]) == ["presets", *alone, *on_ssbd]


def test_mitigations_lists_the_catalogue():
    listing = json.loads(specmonkey("mitigations", "--json").stdout)
    assert [each["name"] for each in listing["mitigations"]] == list(catalogue.MITIGATIONS)


def test_in_a_pipe_each_mitigation_is_one_whole_line(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    lines = specmonkey("mitigations", env=os.environ).stdout.splitlines()[2:]
    for line, each in zip(lines, catalogue.MITIGATIONS.values(), strict=True):
        assert line.startswith(each.name) and each.threat in line and each.summary in line


def test_on_a_narrow_terminal_no_word_of_a_mitigation_is_cut():
    listing = specmonkey("mitigations", env={**os.environ, "COLUMNS": "60"}).stdout
    assert max(map(len, listing.splitlines())) <= 60
    for each in catalogue.MITIGATIONS.values():
        assert f"{each.name} {each.summary}" in " ".join(listing.split())
