"""Arguments and folders whose names are not UTF-8."""

import json
import os
import shutil

import pytest

from measuring import resume_run, run_request, specmonkey
from specmonkey.errors import UserError

LATIN_1 = os.fsdecode(b"caf\xe9")
WORK = "function at(a, i) { return a[i]; } for (let i = 0; i < 3000; i++) at([1, 2], i & 1);"


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / LATIN_1).mkdir()
    (made / "a.js").write_text(WORK)
    return made


def in_folder(folder, *arguments, encoding="utf-8", **variables):
    """With output as strict as it is in most locales."""
    environment = {**os.environ, "PYTHONIOENCODING": f"{encoding}:strict", **variables}
    return specmonkey(*arguments, cwd=folder, env=environment, errors="surrogateescape")


def test_a_command_gets_its_bytes_before_and_after_a_resume(folder):
    def interrupt(run, line):
        if line:
            raise KeyboardInterrupt

    (folder / LATIN_1).symlink_to(shutil.which("sh"))
    command = [f"./{LATIN_1}", "-c", 'echo "$0" >> log', os.fsdecode(b"\xff\xfe")]
    options = {"prepare": f"echo {LATIN_1} >> log", "warmup": 0, "rounds": 2}
    with pytest.raises(KeyboardInterrupt):
        run_request(folder, command=command, listener=interrupt, **options)
    workload = resume_run(folder / "run").manifest.jobs[0].workload
    assert (folder / "log").read_bytes() == b"caf\xe9\n\xff\xfe\n" * 4
    assert workload.name == r"caf\xe9" and r"\xff\xfe" in workload.title


def test_a_folder_of_scripts_is_measured_and_compared(folder, shell):
    options = [f"--engine={shell}", "--mitigations=none", "--rounds=2", f"--out={LATIN_1}"]
    done = in_folder(folder, "measure", *options, folder, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["jobs"][0]["rounds"] == 2
    compared = in_folder(
        folder, "compare", folder / LATIN_1, "--out", folder / "c", encoding="ascii"
    )
    assert compared.returncode == 0, compared.stderr


@pytest.mark.parametrize("arguments", [["count", "a.js"], ["js", "-e", "1"]])
def test_the_shell_runs_there(folder, shell, arguments):
    done = in_folder(folder, arguments[0], f"--engine={shell}", *arguments[1:])
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_path_is_printed_as_it_is(folder):
    done = in_folder(folder, "cache", SPECMONKEY_CACHE=str(folder))
    assert str(folder) in done.stdout.splitlines()


def test_what_no_engine_could_read_is_refused(folder, shell):
    (folder / f"{LATIN_1}.js").write_text(WORK)
    with pytest.raises(UserError, match=r"caf.xe9\.js is not UTF-8"):
        run_request(folder, workloads=[f"{LATIN_1}.js"], engines=[shell])
    done = in_folder(folder, "js", f"--engine={shell}", "a.js", LATIN_1)
    assert done.returncode == 2 and r"caf\xe9 is not UTF-8" in done.stderr
