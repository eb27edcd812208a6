"""Real libraries, which the patches were not written for, are clean under hardened."""

import os

import pytest

from instruments.examples import verified
from libraries import project

IN_CI = ["highlight", "lodash", "long", "marked"]


@pytest.fixture(scope="module")
def scripts(npm_project):
    names = project.NAMES if os.environ.get("SPECMONKEY_TEST_ALL_LIBRARIES") else IN_CI
    return [npm_project / "workloads" / f"{name}.mjs" for name in names]


def test_hardened_is_clean_in_every_tier(verify, scripts):
    verification = verified(verify, *scripts)
    runs = verification.results
    assert [(run.name, run.findings, run.not_checked) for run in runs] == [
        (run.name, [], []) for run in runs
    ]
    assert len({run.script for run in runs if run.branches_checked("ion")}) == len(scripts)
    assert verification.exit_status == 0


def test_upstream_is_not(verify, scripts):
    assert verify("--preset", "upstream", "--depth", "1", scripts[0]).returncode == 1
