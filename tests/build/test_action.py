"""The GitHub Action's shell steps, run as its runner would, on the wheel that they install."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from instruments.examples import HOT
from measuring import ENOUGH_WORK

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
WORKLOAD = "my app; $(touch pwned).js"

pytestmark = pytest.mark.slow


class Job:
    def __init__(self, folder):
        self.folder = folder
        self.outputs = {}

    def run(self, name, inputs=None, **variables):
        given = {key: each.get("default", "") for key, each in ACTION["inputs"].items()}
        known = {f"inputs.{key}": value for key, value in {**given, **(inputs or {})}.items()}
        known |= self.outputs
        output, self.summary = self.folder / "output", self.folder / "summary"
        output.write_text("")
        self.summary.write_text("")
        environment = {
            **{key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
            "GITHUB_ACTION_PATH": ROOT,
            "GITHUB_OUTPUT": output,
            "GITHUB_STEP_SUMMARY": self.summary,
            "RUNNER_TEMP": self.folder,
            **variables,
        }
        for key, expression in STEPS[name].get("env", {}).items():
            environment[key] = known[re.fullmatch(r"\$\{\{ (\S+) \}\}", expression)[1]]
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )
        for key, value in (line.split("=", 1) for line in output.read_text().splitlines()):
            self.outputs[f"steps.{name}.outputs.{key}"] = value
        return done


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    job = Job(tmp_path_factory.mktemp("runner"))
    # pip finds the dependencies there already, as links to this environment's. That saves minutes.
    ours = Path(sysconfig.get_path("purelib"))
    lent, packages = (
        job.folder / "lent",
        job.folder / "specmonkey/python" / ours.relative_to(sys.prefix),
    )
    lent.mkdir()
    for entry in ours.iterdir():
        if not re.search("specmonkey|^pip|^setuptools", entry.name):
            (lent / entry.name).symlink_to(entry)
    packages.mkdir(parents=True)
    (packages / "lent.pth").write_text(str(lent))
    done = job.run("install", PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    assert done.returncode == 0, done.stderr
    (job.folder / WORKLOAD).write_text(HOT + ENOUGH_WORK)
    return job


def advise(job, shell, **inputs):
    return job.run("advise", {"workload": WORKLOAD, "engine": shell, "rounds": "3", **inputs})


def test_a_clean_workload_within_the_limit_passes_in_the_cached_shell(job, shell):
    kept = Path(job.outputs["steps.install.outputs.shell"])
    kept.symlink_to(shell)
    done = advise(job, "", **{"fail-above": "1000000"})
    kept.unlink()
    assert done.returncode == 0, done.stdout + done.stderr
    assert "hardened (advised)" in job.summary.read_text()
    assert (Path(job.outputs["steps.advise.outputs.report"]) / "report.html").exists()
    assert not (job.folder / "pwned").exists()


def test_a_finding_fails_and_still_has_its_summary(job, shell):
    done = advise(job, shell, preset="off", rounds="1")
    assert done.returncode == 1 and "Findings under off." in done.stdout
    assert "Where the findings are" in job.summary.read_text()


def test_a_cost_above_the_limit_fails(job, shell):
    # The cost is planted, so that nothing rests on this host's speed.
    slow = "if (getSpectreState().index_masking) for (let n = 0; n < 5; n++) mix(n);"
    (job.folder / "slow.js").write_text(ENOUGH_WORK + slow)
    done = advise(job, shell, workload="slow.js", **{"fail-above": "10"})
    assert done.returncode == 1 and "The gate at 10% failed" in done.stdout
    assert "Findings under" not in done.stdout


def test_the_build_step_keeps_the_shell_where_the_cache_takes_it(job, box):
    """The small project stands in for the wheel's own files, so that the build is short."""
    (data,) = job.folder.glob("specmonkey/python/lib/*/site-packages/specmonkey/data")
    kept = Path(job.outputs["steps.install.outputs.shell"])
    aside = data.rename(job.folder / "data")
    data.symlink_to(box.project)
    try:
        done = job.run("build")
        assert done.returncode == 0, done.stderr
        assert "hook" in subprocess.check_output([kept], text=True)
    finally:
        kept.unlink(missing_ok=True)
        data.unlink()
        aside.rename(data)
    assert STEPS["save"]["with"] == STEPS["restore"]["with"]
    assert re.fullmatch(r"[\w-]+-[0-9a-f]{32}", job.outputs["steps.install.outputs.key"])


def test_no_input_is_written_into_a_script():
    assert not any("${{" in step.get("run", "") for step in STEPS.values())
