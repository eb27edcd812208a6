"""Which jobs are profiled, and with which arms. No browser is started."""

import os

import pytest

from specmonkey import catalogue
from specmonkey.errors import UserError
from specmonkey.host import speculation
from specmonkey.measure.jobs import set_up
from specmonkey.measure.request import MeasureRequest
from specmonkey.runners.workspace import open_workspace

FIVE = [mitigation.name for mitigation in catalogue.UPSTREAM_FIVE]


@pytest.mark.parametrize(
    ("workload", "asked", "profiled", "factors"),
    [
        ("a.html", {"quick": True}, True, []),
        ("a.html", {"quick": True, "profile": False}, False, []),
        ("a.html", {"quick": True, "mitigations": FIVE[:2]}, False, FIVE[:2]),
        ("a.html", {"mitigations": [], "schedule": "sequential"}, False, []),
        ("planted", {"mitigations": []}, False, []),
        ("planted-jit", {"mitigations": FIVE[:1]}, True, FIVE[:1]),
        ("planted-jit", {"profile": True}, True, FIVE),
    ],
)
def test_what_is_profiled(firefox, tmp_path, workload, asked, profiled, factors):
    (tmp_path / "a.html").write_text("")
    request = MeasureRequest(
        working_folder=tmp_path, seed=0, workloads=[workload], engines=[firefox], **asked
    )
    with open_workspace() as workspace:
        (ready,) = set_up(request, workspace)
    assert (ready.job.profiled, ready.job.plan.factors) == (profiled, factors)
    most_arms = 5 if asked.get("profile") else 4
    assert not profiled or max(map(len, ready.job.plan.blocks)) <= most_arms


def test_ssbd_is_never_profiled(firefox, tmp_path, monkeypatch):
    monkeypatch.setattr(speculation, "why_fixed", lambda control: None)
    request = MeasureRequest(
        working_folder=tmp_path,
        seed=0,
        workloads=["planted-jit"],
        engines=[firefox],
        mitigations=["ssbd"],
    )
    with open_workspace() as workspace:
        assert not set_up(request, workspace)[0].job.profiled
        with pytest.raises(UserError, match="cannot price SSBD"):
            set_up(request.model_copy(update={"profile": True}), workspace)


def test_one_cpu_is_never_profiled(firefox, tmp_path):
    request = MeasureRequest(
        working_folder=tmp_path,
        seed=0,
        workloads=["planted-jit"],
        engines=[firefox],
        mitigations=[],
    )
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        with open_workspace() as workspace:
            assert not set_up(request, workspace)[0].job.profiled
            with pytest.raises(UserError, match="needs a second CPU"):
                set_up(request.model_copy(update={"profile": True}), workspace)
    finally:
        os.sched_setaffinity(0, allowed)
