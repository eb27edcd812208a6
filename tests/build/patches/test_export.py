"""The exported patches, applied with a downstream's tools, give the files of our own build."""

import os
import shutil
import subprocess
import sys

import pytest

from measuring import specmonkey
from specmonkey import files
from specmonkey.build.patches import applying
from specmonkey.build.patches.module import Module
from specmonkey.build.source import trees
from specmonkey.paths import project_dir

GIT = "git -c user.name=Test -c user.email=test@example.invalid"
RECIPES = {
    "patch": 'for each in "$PATCHES"/*.patch; do patch -p1 --fuzz=0 < "$each"; done',
    "git am": f'git init -q; git add -A; {GIT} commit -qm base; {GIT} am "$PATCHES"/*.patch',
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_they_give_the_built_trees_files(source_tree, tmp_path, recipe):
    patches, downstream = tmp_path / "our patches", tmp_path / "firefox"
    done = specmonkey("patches", "export", patches)
    assert done.returncode == 0, done.stderr
    pristine = applying.stages(trees.ensure_tree().upstream, Module.load(project_dir()))[0]
    for path, content in pristine.items():
        files.write(downstream / path, content)

    environment = {"PATH": os.environ["PATH"], "PATCHES": str(patches)}
    subprocess.run(["sh", "-ec", RECIPES[recipe]], cwd=downstream, env=environment, check=True)

    shutil.rmtree(downstream / ".git", ignore_errors=True)
    made = {str(p.relative_to(downstream)): p for p in downstream.rglob("*") if p.is_file()}
    assert made.keys() == pristine.keys()
    differing = [n for n, path in made.items() if path.read_bytes() != files.read(source_tree / n)]
    assert differing == []
    assert (patches / "series").read_text().split() == sorted(
        path.name for path in patches.glob("*.patch")
    )


def test_a_folder_in_use_is_refused_and_kept(tmp_path):
    (tmp_path / "0001-old.patch").write_text("mine")
    done = specmonkey("patches", "export", tmp_path)
    assert done.returncode == 2
    assert "not an empty folder" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
def test_the_wheel_exports_the_same_patches(checkout, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*install, "--target", tmp_path / "installed", checkout], check=True)
    assert Module.load(tmp_path / "installed/specmonkey/data") == Module.load(checkout)
    for path in (*checkout.glob("jit-patches/crate/*"), checkout / "examples/embedding.rs"):
        in_wheel = tmp_path / "installed/specmonkey/data" / path.relative_to(checkout)
        assert in_wheel.read_bytes() == path.read_bytes()
    installed = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    assert specmonkey("patches", "export", tmp_path / "theirs", env=installed).returncode == 0
    assert specmonkey("patches", "export", tmp_path / "ours").returncode == 0
    assert subprocess.run(["diff", "-r", tmp_path / "theirs", tmp_path / "ours"]).returncode == 0
