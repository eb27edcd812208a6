"""Under a limit on address space, every kind of report comes without its charts."""

import resource
import shutil

import pytest

from measuring import specmonkey
from records.released import MICRO, RUN
from report.examples import save
from simulated import simulated_run

pytestmark = pytest.mark.slow


def limited(gib):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (gib * 2**30, gib * 2**30))


@pytest.mark.parametrize("command", [["report"], ["compare", "--out=out"], ["micro"]])
def test_a_report_says_why_it_has_no_chart(tmp_path, command):
    folder = tmp_path / "my run é"
    if "micro" in command:
        shutil.copytree(MICRO, folder)
    else:
        # A ladder has a second chart, further down.
        save(folder, simulated_run("ladder"))
    if "compare" not in command:
        (folder / "chart.svg").write_text("an earlier chart")
    done = specmonkey(*command, folder, cwd=tmp_path, preexec_fn=limited(4))
    assert done.returncode == 0, done.stderr
    out = tmp_path / "out" if "compare" in command else folder
    page, markdown = ((out / name).read_text() for name in ("report.html", "report.md"))
    for text in (done.stderr, page, markdown):
        assert "4,096 MiB (ulimit -v)" in text
    assert "<table" in page
    assert "<svg" not in page
    assert "chart.svg" not in markdown
    assert not (out / "chart.svg").exists()


def test_a_limit_that_is_large_enough_costs_no_chart(tmp_path):
    folder = shutil.copytree(RUN, tmp_path / "run")
    done = specmonkey("report", folder, preexec_fn=limited(2**14))
    assert (done.returncode, done.stderr) == (0, "")
    assert (folder / "chart.svg").read_text().startswith("<svg")
