"""The harness in the patched browser."""

import pytest

from engine.test_ssbd import is_offered
from measuring import run_request
from specmonkey import catalogue
from specmonkey.measure.request import Limits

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
