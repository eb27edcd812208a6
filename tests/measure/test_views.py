"""A process in its own view reads the user's files, and changes none."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from measure.confinement import without_namespaces
from specmonkey.runners import view
from specmonkey.runners.view import landlock

NOBODY = 65534
# Runs each command in a view of its own.
PROGRAM = f"""
import contextlib, json, os, sys, time
from pathlib import Path
from specmonkey.host import libc
from specmonkey.runners.child import Child
from specmonkey.runners.workspace import Workspace
from specmonkey.runners.view import own_view

user, scratch, folder, *commands = sys.argv[1:]
if user == "ordinary" and os.geteuid() == 0:
    os.setgroups([]); os.setgid({NOBODY}); os.setuid({NOBODY})
    libc.call("prctl", 4, 1, 0, 0, 0)  # Dumpable, as after an exec.
with contextlib.closing(Workspace(Path(scratch), {{}})) as workspace:
    for command in commands:
        with own_view(Path(folder), workspace) as view:
            options = dict(environment=os.environ, restrict={{}}, view=view)
            child = Child(["sh", "-ec", "exec >&2; " + command], folder=Path(folder), **options)
            child.end_input()
            child.wait(time.monotonic() + 60)
        print(json.dumps([child.exit_code, child.errors]))
"""
needs_landlock = pytest.mark.skipif(
    landlock.version() < 3, reason="there is no Landlock: use Linux 6.2 or later, with it enabled"
)


class Project:
    def __init__(self, top, user, confinement):
        self.top, self.user, self.confinement = top, user, confinement
        self.scratch = top / "scratch"
        self.root = top / os.fsdecode("mes données, a:b ".encode() + b"\xe9")
        self.scratch.mkdir()
        for name in ("above", "bench/data", "bench/old/file", "bench/node_modules/a/index.js"):
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text("mine\n")

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}

    def run(self, *commands):
        if self.user == "ordinary" and os.geteuid() == 0:
            for path in (self.top, *self.top.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        before = self.contents()
        arguments = [self.user, self.scratch, self.root / "bench", *commands]
        said = subprocess.check_output(
            [sys.executable, "-c", PROGRAM, *arguments], preexec_fn=self.confinement
        )
        assert self.contents() == before
        assert not list(self.scratch.glob("view-*"))
        return [tuple(json.loads(line)) for line in said.splitlines()]


@pytest.fixture(params=["as it is", "ordinary", "in a container"])
def project(request):
    confinement = without_namespaces() if request.param == "in a container" else None
    # Not tmp_path, whose parents only their owner may enter.
    with tempfile.TemporaryDirectory(dir="/tmp") as top:
        yield Project(Path(top), request.param, confinement)


def test_writes_are_seen_by_their_own_view_alone(project):
    write = "echo more >> data; echo new > new; rm -r old; mkdir old; cat data new; ls old"
    read = "cat data old/file ../above node_modules/a/index.js; test ! -e new"
    log = f"echo kept > {project.scratch}/log"
    assert project.run(write, read, log) == [(0, "mine\nmore\nnew\n"), (0, "mine\n" * 4), (0, "")]
    assert (project.scratch / "log").read_text() == "kept\n"


def test_a_view_is_used_again_only_if_nothing_was_written(project):
    name = f"ls {project.scratch}"
    changes = ["echo ours > data", "rm data", "chmod 0 old", "touch -d 2001-01-01 data"]
    commands = [name, name, *(f"{change}; {name}" for change in changes), name]
    statuses, names = zip(*project.run(*commands), strict=True)
    assert not any(statuses)
    assert len(set(names[:3])) == 1 and len(set(names[2:])) == 1 + len(changes)


@needs_landlock
def test_no_other_path_reaches_the_users_files(project):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as elsewhere:
        Path(elsewhere).chmod(0o777)
        project.run(
            "echo x > ../above",
            "echo x > node_modules/a/index.js",
            "rm -r node_modules/a",
            f"echo x > '{project.root}/bench/data'",
            f"echo x > {elsewhere}/new",
        )
        assert not list(Path(elsewhere).iterdir())


def test_packages_are_not_copied(project):
    (project.root / "bench/node_modules/a/big.js").write_text("big")
    look = f"cat node_modules/a/big.js; find {project.scratch} -name big.js 2> /dev/null || true"
    assert project.run(look) == [(0, "big")]


def test_a_copy_links_what_is_past_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(view, "MAX_COPIED_ENTRIES", 3)
    monkeypatch.setattr(view, "MAX_COPIED_MIB", 1)
    (folder := tmp_path / "work").mkdir()
    for name, size in {"a": 2**19, "b": 2**20, "c": 1, "d": 1}.items():
        (folder / name).write_bytes(bytes(size))
    copy = view.copy_near(folder, tmp_path / "copy", skipped=tmp_path)
    assert [name for name in "abcd" if (copy / name).is_symlink()] == ["b", "d"]
    assert all((copy / name).read_bytes() == (folder / name).read_bytes() for name in "abcd")
