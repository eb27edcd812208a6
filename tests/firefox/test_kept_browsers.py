"""A browser that lasts from round to round gives each a page as new as a launch would."""

import os
import signal
from pathlib import Path

import pytest

from specmonkey.measure.jobs import keep_browsers, set_up
from specmonkey.measure.request import MeasureRequest
from specmonkey.plan.model import Arm
from specmonkey.records import WorkloadIdentity
from specmonkey.runners.firefox import FirefoxRunner
from specmonkey.runners.firefox.browser import MOST_ROUNDS
from specmonkey.runners.protocol import Stop
from specmonkey.runners.workspace import open_workspace
from specmonkey.suites.workload import Workload

DRIVER = """
async function runSuite(harness) {
  const [test] = harness.tests;
  while (test === "hangs");
  harness.checkpoint();
  const stored = localStorage.length + document.cookie.length;
  localStorage.seen = document.cookie = "seen=1";
  const file = Number(await (await fetch("number.txt")).text());
  harness.report(test, { time: 1 + stored, score: file + Number(!crossOriginIsolated) / 2 });
}
"""


@pytest.fixture
def runner(firefox, tmp_path):
    (tmp_path / "driver.js").write_text(DRIVER)
    (tmp_path / "number.txt").write_text("1")
    identity = WorkloadIdentity(name="trial", title="Trial", digest="", tests=[])
    workload = Workload(identity, "suite", tmp_path, tmp_path / "driver.js", {})
    with open_workspace() as workspace:
        runner = FirefoxRunner(firefox, workload, workspace, interleaved=True)
        runner.keep_browsers()
        yield runner


def a_round(runner):
    return runner.launch(Arm(name="trial", prefs={}), 1)


def visit(worker):
    """One more than what it found stored, and the number in the file."""
    worker.begin(["visits"])
    assert [worker.advance(None, 120) for _ in range(2)] == [Stop.CHECKPOINT, Stop.FINISHED]
    return worker.samples["visits"].time, worker.samples["visits"].score


def pids(worker):
    """Firefox's main process, and the page's."""
    return tuple(worker._browser.processes._watched)


def address_of_engine(pid):
    maps = Path(f"/proc/{pid}/maps").read_text().splitlines()
    return next(line.split("-")[0] for line in maps if "libxul.so" in line)


def test_only_the_browser_carries_over(runner, tmp_path):
    with a_round(runner) as worker:
        assert visit(worker) == (1, 1)
        (tmp_path / "number.txt").write_text("2")
        assert visit(worker) == (8, 1)
        browser, page = pids(worker)
        address = address_of_engine(page)
    with a_round(runner) as worker:
        assert visit(worker) == (1, 2)
        assert pids(worker)[0] == browser
        assert pids(worker)[1] != page
        assert address_of_engine(pids(worker)[1]) != address


def test_a_browser_lasts_a_few_rounds(runner):
    browsers = []
    for _ in range(MOST_ROUNDS + 1):
        with a_round(runner) as worker:
            assert visit(worker) == (1, 1)
            browsers.append(pids(worker)[0])
    assert browsers.count(browsers[0]) == MOST_ROUNDS


def test_a_round_starts_well_however_the_last_one_ended(runner):
    for ending in ("at a checkpoint", "hangs", "crashes"):
        with a_round(runner) as worker:
            assert visit(worker) == (1, 1)
            worker.begin([ending])
            worker.advance(None, 1)
            if ending == "crashes":
                os.kill(pids(worker)[1], signal.SIGKILL)
    with a_round(runner) as worker:
        assert visit(worker) == (1, 1)


@pytest.mark.parametrize(
    ("workloads", "asked", "kept"),
    [
        (["planted-jit"], {"mitigations": []}, True),
        (["planted-jit"], {}, False),
        (["planted-jit"], {"mitigations": [], "schedule": "sequential"}, False),
        (["planted-jit", "planted"], {"mitigations": []}, False),
        (["a.html"], {"mitigations": []}, False),
    ],
)
def test_which_jobs_keep_their_browsers(firefox, tmp_path, monkeypatch, workloads, asked, kept):
    (tmp_path / "a.html").write_text("")
    keepers = []
    monkeypatch.setattr(FirefoxRunner, "keep_browsers", lambda runner: keepers.append(runner))
    request = MeasureRequest(
        working_folder=tmp_path, seed=0, workloads=workloads, engines=[firefox], **asked
    )
    with open_workspace() as workspace:
        ready = set_up(request, workspace)
        keep_browsers(ready)
    assert bool(keepers) == kept
