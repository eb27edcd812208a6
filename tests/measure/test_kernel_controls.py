"""Hosts on which SSBD is inherited, locked, denied or needless."""

import ctypes
import errno
import json

import pytest

from measure.confinement import ERRNO, GET_SPECULATION, KILL, SET_SPECULATION, answering
from measuring import specmonkey
from needs import needs_ssbd
from specmonkey.host import speculation
from specmonkey.records import load_run

pytestmark = pytest.mark.slow


def inherit_ssbd(value):
    return lambda: ctypes.CDLL(None).prctl(53, *map(ctypes.c_ulong, (0, value, 0, 0)))


def measure_script(folder, shell, *more, **options):
    (folder / "a.js").write_text("1")
    arguments = ["a.js", "--engine", shell, "--mitigations=ssbd", "--rounds=2", "--out=run"]
    done = specmonkey("measure", *arguments, *more, cwd=folder, **options)
    assert done.returncode == 0, done.stderr
    return load_run(folder / "run").manifest, (folder / "run/report.md").read_text()


@needs_ssbd
def test_inherited_ssbd_is_taken_off_the_baseline(tmp_path, shell):
    manifest, _ = measure_script(tmp_path, shell, preexec_fn=inherit_ssbd(4))
    states = manifest.jobs[0].states
    assert (states["off"]["spectre.ssbd"], states["ssbd"]["spectre.ssbd"]) == (False, True)


@needs_ssbd
def test_forced_ssbd_is_recorded_and_not_priced(tmp_path, shell):
    manifest, report = measure_script(tmp_path, shell, preexec_fn=inherit_ssbd(8))
    assert manifest.host.always_restricted == ["store_bypass"]
    assert manifest.jobs[0].states["off"]["spectre.ssbd"] is True
    assert "not measurable here: it is forced on" in report


def test_a_kernel_that_refuses_ssbd_makes_it_not_measurable(tmp_path, shell):
    refuse = ["strace", "-o/dev/null", "-etrace=prctl", "-einject=prctl:error=ENXIO"]
    manifest, report = measure_script(tmp_path, shell, prefix=refuse)
    assert manifest.jobs[0].plan.factors == []
    assert "not measurable here: the kernel has no such control" in report


def doctor_on_ssbd(confinement):
    findings = json.loads(specmonkey("doctor", "--json", preexec_fn=confinement).stdout)["findings"]
    return next(finding for finding in findings if finding["check"] == "ssbd")


@needs_ssbd
def test_a_denied_prctl_makes_it_not_measurable(tmp_path, shell):
    denied = answering("prctl", SET_SPECULATION)
    manifest, report = measure_script(tmp_path, shell, "--", "true", preexec_fn=denied)
    assert [job.plan.factors for job in manifest.jobs] == [[], []]
    assert f"not measurable here: {speculation.DENIED}" in report


@needs_ssbd
@pytest.mark.parametrize(
    ("option", "answer"),
    [
        (SET_SPECULATION, ERRNO | 1),
        (SET_SPECULATION, ERRNO | 0),
        (SET_SPECULATION, KILL),
        (GET_SPECULATION, ERRNO | 1),
    ],
    ids=["refused", "feigned", "killed", "unreadable"],
)
def test_doctor_tries_before_it_says_that_ssbd_can_be_set(option, answer):
    finding = doctor_on_ssbd(answering("prctl", option, answer=answer))
    assert finding["seen"] == f"not measurable here: {speculation.DENIED}"
    assert "PR_SET_SPECULATION_CTRL" in finding["remedy"]


@needs_ssbd
def test_doctor_tells_of_locked_ssbd():
    assert "forced on" in doctor_on_ssbd(inherit_ssbd(8))["seen"]


def on_a_cpu_that_is_not_affected():
    answering("prctl", SET_SPECULATION, answer=ERRNO | errno.ENXIO)()
    answering("prctl", GET_SPECULATION, answer=ERRNO | 0)()


@needs_ssbd
def test_strict_runs_where_the_cpu_needs_no_ssbd(tmp_path, shell):
    host = {"preexec_fn": on_a_cpu_that_is_not_affected}
    manifest, report = measure_script(tmp_path, shell, "--arm=s:strict", **host)
    state = manifest.jobs[0].states["s"]
    assert (state["spectre.jit_to_cxx_calls"], state["spectre.ssbd"]) == (True, False)
    assert f"not measurable here: {speculation.NOT_AFFECTED}" in report

    alone = specmonkey("measure", "a.js", "--engine", shell, "--arm=s:ssbd", cwd=tmp_path, **host)
    assert alone.returncode == 2 and speculation.NOT_AFFECTED in alone.stderr
