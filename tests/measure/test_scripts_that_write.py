"""A script that writes files meets none of another arm's, and leaves the user's alone."""

import pytest

from measure.confinement import without_namespaces
from measuring import run_request, specmonkey, write_suite

WRITES = """
if (read("data.txt") !== "mine" || os.file.listDir(".").includes("new.bin")) {
  throw new Error("it met the files of another run");
}
os.file.writeTypedArrayToFile("data.txt", new Uint8Array([65]));
os.file.writeTypedArrayToFile("new.bin", new Uint8Array(1000));
if (read("data.txt") !== "A") throw new Error("it cannot read what it wrote");
function at(list, index) { return list[index]; }
for (let i = 0; i < 3000; i++) at([1, 2], i & 1);
"""
# From a bundle, and through a child.
REMOVES = """
import { name } from "names";
if (os.system(`rm ${name} && mkdir made`)) throw new Error("it met the files of another run");
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "mon projet é"
    (folder / "node_modules/names").mkdir(parents=True)
    (folder / "node_modules/names/index.js").write_text('exports.name = "data.txt";')
    (folder / "data.txt").write_text("mine")
    (folder / "writes.js").write_text(WRITES, encoding="utf-8-sig", newline="\r\n")
    (folder / "removes.js").write_text(REMOVES)
    before = contents(folder)
    yield folder
    assert contents(folder) == before


@pytest.mark.parametrize("schedule", ["interleaved", "sequential"])
def test_under_measure(tmp_path, project, shell, schedule):
    options = {"engines": [shell], "schedule": schedule, "rounds": 2}
    run = run_request(tmp_path, workloads=[project.name], **options)
    assert not run.failures
    assert [line.test for line in run.measurements] == ["removes.js", "writes.js"] * 2


@pytest.mark.parametrize(
    ("command", "presets", "in_a_container"),
    [
        ("verify", "hardened,hardened+fences", False),
        ("count", "hardened,upstream", False),
        ("count", "hardened,upstream", True),
    ],
)
def test_under_an_instrument(project, shell, command, presets, in_a_container):
    arguments = [command, "--engine", shell, "--preset", presets, "writes.js"]
    confinement = without_namespaces() if in_a_container else None
    done = specmonkey(*arguments, cwd=project, preexec_fn=confinement)
    assert done.returncode == 0, done.stdout + done.stderr


def test_in_a_suite_of_the_users(tmp_path, shell):
    name = write_suite(tmp_path / "suite", ["a"], WRITES + "harness.report(test, { time: 1 });")
    (tmp_path / name / "data.txt").write_text("mine")
    before = contents(tmp_path / name)
    run = run_request(tmp_path, workloads=[f"./{name}"], engines=[shell])
    assert run.measurements and not run.failures
    assert contents(tmp_path / name) == before
