"""The harness in the patched browser."""

import pytest

from engine.test_ssbd import is_offered
from measuring import run_request
from specmonkey import catalogue
from specmonkey.measure.request import Limits
from specmonkey.plan.model import Arm
from specmonkey.records import WorkloadIdentity
from specmonkey.runners.firefox import FirefoxRunner
from specmonkey.runners.workspace import open_workspace
from specmonkey.suites.workload import Workload

# Besides `off`, `upstream` and `hardened`, which every run has.
ARMS = {
    "strictest": "strict" if is_offered else "hardened+jit_to_cxx_calls",
    "with-retpoline": "hardened+retpoline",
    "with-randpoline": "hardened+randpoline",
}


@pytest.mark.timeout(1800)
def test_speedometer_completes_under_each_preset(hardened_firefox, tmp_path):
    run = run_request(
        tmp_path,
        workloads=["speedometer-3.1"],
        engines=[hardened_firefox],
        arms={name: catalogue.preset_changes(preset) for name, preset in ARMS.items()},
        limits=Limits(rounds=1),
    )
    (job,) = run.manifest.jobs
    assert job.engine.patched
    assert not run.failures
    assert {line.test for line in run.measurements} == set(job.workload.tests)
    assert {"off", "upstream", "hardened", *ARMS} < job.states.keys()
    assert job.states["with-retpoline"][catalogue.RETPOLINE] is True
    assert job.states["with-randpoline"][catalogue.RANDPOLINE] is True


def test_a_kept_browser_takes_each_rounds_placement(hardened_firefox, tmp_path):
    (tmp_path / "driver.js").write_text("")
    identity = WorkloadIdentity(name="trial", title="Trial", digest="", tests=[])
    workload = Workload(identity, "suite", tmp_path, tmp_path / "driver.js", {})
    browsers = set()
    with open_workspace() as workspace:
        runner = FirefoxRunner(hardened_firefox, workload, workspace, interleaved=True)
        runner.keep_browsers()
        for seed in (7, 2**31 - 1, 1):
            with runner.launch(Arm(name="trial", prefs={}), seed) as worker:
                worker.begin(["any"])
                # The engine in the page's process has confirmed it, or `begin` would have raised.
                assert worker.state[catalogue.PLACEMENT_SEED] == seed
                browsers.add(worker._browser.processes._watched[0])
    assert len(browsers) == 1
