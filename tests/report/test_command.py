"""`specmonkey report`, from a run folder's samples to its files and what it prints."""

import csv
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from report.examples import save
from simulated import Noise, joined, simulated_browser_run, simulated_run
from specmonkey.analysis import Estimates, analyse
from specmonkey.cli.report import present, report
from specmonkey.errors import UserError

FILES = ("report.html", "report.md", "estimates.csv", "chart.svg")


def invoke(*arguments):
    app = typer.Typer()
    app.command()(report)
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_writes_small_files_that_agree_with_the_terminal(tmp_path):
    run = joined(simulated_run(failing=["zlib"]), simulated_browser_run())
    printed = " ".join(invoke(save(tmp_path, run)).stdout.split())
    first = {name: (tmp_path / name).read_text() for name in FILES}

    answer = first["report.md"].splitlines()[0]
    assert answer in printed
    assert answer in first["report.html"]
    assert f"Report: {tmp_path / 'report.html'}" in printed
    totals = [job.total.value for job in analyse(run).jobs]
    rows = csv.DictReader(first["estimates.csv"].splitlines())
    in_sheet = [float(row["value"]) for row in rows if row["quantity"] == "total"]
    assert in_sheet == pytest.approx(totals, rel=1e-5)
    for total in totals:
        for text in (printed, first["report.html"], first["report.md"], first["chart.svg"]):
            assert f"+{total:.1f}%" in text
    assert sum(map(len, first.values())) < 250_000

    invoke(tmp_path)
    assert {name: (tmp_path / name).read_text() for name in FILES} == first


def test_json_has_stdout_to_itself(tmp_path):
    run = simulated_run(failing=["zlib"])
    result = invoke(save(tmp_path, run), "--json")
    assert Estimates.model_validate_json(result.stdout) == analyse(run)
    assert "1 test failed" in result.stderr
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"design": "ladder"}, "Beside the published study"),
        ({"design": "solo", "by_tier": True}, "Index masking (Ion)"),
        ({"design": "leave-one-out", "scored": False}, "do not add up"),
        ({"by_tier": True}, "Cost by tier"),
        ({"mitigations": (), "tests": ["a.js"]}, "; the upstream preset "),
        ({"mitigations": (), "custom": {"mine": {"spectre.ssbd": True}}}, "mine sets spectre.ssbd"),
        ({"rounds": 0}, "is inconclusive"),
        ({"tests": ["a.js"], "failing": ["a.js"]}, "threw TypeError"),
    ],
)
@pytest.mark.slow
def test_draws_every_kind_of_run(tmp_path, options, expected):
    present(save(tmp_path, simulated_run(**options)), as_json=False)
    assert expected in (tmp_path / "report.html").read_text()


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "report.md").mkdir()
    with pytest.raises(UserError, match=r"Cannot write .*report\.md"):
        present(save(tmp_path, simulated_run(rounds=0)), as_json=False)


def test_registering_the_command_imports_no_chart_library():
    code = "import sys, specmonkey.cli.report; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "specmonkey.cli.report" in modules
    assert not {"altair", "vl_convert"} & set(modules)


def test_the_widest_intervals_are_drawn_and_end_at_no_time_at_all(tmp_path):
    run = simulated_run("ladder", rounds=2, tests=["a", "b"], noise=Noise(test=1.5), seed=1)
    invoke(save(tmp_path, run))
    assert "−100.0 to" in (tmp_path / "report.md").read_text()
    rows = csv.DictReader((tmp_path / "estimates.csv").read_text().splitlines())
    lows = [float(row["low"]) for row in rows if row["low"] and row["quantity"] != "score_lost"]
    assert min(lows) == -100
