"""Measuring any program, and the kernel's controls."""

import ctypes
import json
import sys

import pytest

from measuring import run_request, specmonkey
from specmonkey.errors import UserError
from specmonkey.host import speculation
from specmonkey.records import load_run

needs_ssbd = pytest.mark.skipif(
    bool(speculation.why_fixed("store_bypass")), reason="this host cannot toggle SSBD"
)


@needs_ssbd
@pytest.mark.parametrize("schedule", [None, "interleaved"])
def test_the_command_itself_sees_each_arms_setting(tmp_path, schedule):
    command = ["sh", "-c", "grep Speculation_Store /proc/self/status >> seen"]
    run = run_request(tmp_path, command=command, mitigations=["ssbd"], schedule=schedule)
    (line,) = run.measurements
    assert set(line.samples) == {"off", "control", "ssbd"}
    seen = sorted(text.split("\t")[1] for text in (tmp_path / "seen").read_text().splitlines())
    assert seen == ["thread mitigated", "thread vulnerable", "thread vulnerable"]


def test_a_failing_command_is_named_with_its_last_words(tmp_path):
    run = run_request(tmp_path, command=["sh", "-c", "echo no luck >&2; exit 3"])
    assert [failure.reason for failure in run.failures] == ["exited with status 3: no luck"]


def test_an_engines_mitigation_is_not_measurable_for_a_command(tmp_path):
    run = run_request(tmp_path, command=["true"], mitigations=["index_masking"])
    assert list(run.manifest.jobs[0].unmeasurable) == ["index_masking"]
    with pytest.raises(UserError, match="cannot set"):
        run_request(tmp_path / "b", command=["true"], arms={"a": {"spectre.index_masking": True}})


def test_words_after_the_dashes_reach_the_command_as_they_are(tmp_path):
    words = ["--json", "a b", "$HOME;", "--", "*"]
    save = "import json, sys; json.dump(sys.argv[1:], open('words', 'w'))"
    options = ["--rounds=2", "--json", "--out=run"]
    done = specmonkey("measure", *options, "--", sys.executable, "-c", save, *words, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "words").read_text()) == words
    assert json.loads(done.stdout)["jobs"][0]["rounds"] == 2


def inherit_ssbd(value):
    return lambda: ctypes.CDLL(None).prctl(53, *map(ctypes.c_ulong, (0, value, 0, 0)))


def measure_script(folder, shell, **options):
    (folder / "a.js").write_text("1")
    arguments = ["a.js", "--engine", shell, "--mitigations=ssbd", "--rounds=2", "--out=run"]
    done = specmonkey("measure", *arguments, cwd=folder, **options)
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
