"""`patches check SOURCE`, on the small Firefox and on upstream's own files."""

import shutil

import pytest

from specmonkey import files
from specmonkey.build import release
from specmonkey.build.patches import diffs, fitting
from specmonkey.build.patches.module import CONFIGURE_IN_TREE, Module
from specmonkey.build.tree import Tree

CHECK = "js/src/jit/spectre/rules/verdicts/check.py"
SECOND = """\
Hook into wasm.

diff --git a/js/src/Wasm.cpp b/js/src/Wasm.cpp
--- a/js/src/Wasm.cpp
+++ b/js/src/Wasm.cpp
@@ -10,2 +10,3 @@
 10
+first
 11
@@ -30,2 +31,3 @@
 30
+second
 31
diff --git a/toolkit/page.html b/toolkit/page.html
--- a/toolkit/page.html
+++ b/toolkit/page.html
@@ -1 +1 @@
-old
+new
"""


@pytest.fixture
def small(empty):
    series = {"jit-patches/series": "hook.patch\nsecond.patch\n"}
    empty.write_project({**series, "jit-patches/second.patch": SECOND, CHECK: ""})
    empty.write_firefox({"toolkit/page.html": "old\n", release.VERSION_FILE: "166.0\n"})
    return empty


@pytest.mark.parametrize("is_packed", [False, True])
def test_every_failing_patch_is_named_and_nothing_is_written(small, tmp_path, is_packed):
    def check():
        source = small.archive(tmp_path / "next.tar.xz") if is_packed else small.firefox
        before = small.snapshot(small.firefox)
        done = small.run("patches", "check", source)
        assert small.snapshot(small.firefox) == before and not small.cache.exists()
        return done

    fits = check()
    assert fits.returncode == 0 and "Firefox 166.0. Patches that fail: 0 of 2." in fits.stdout
    small.edit(small.firefox / "js/src/Ion.cpp", "\n4\n", "\nfour\n")
    small.edit(small.firefox / "js/src/Wasm.cpp", "\n31\n", "\nthirty-one\n")
    (small.firefox / "toolkit/page.html").unlink()
    fails = check()
    assert fails.returncode == 1
    assert fails.stdout.splitlines()[:5] == [
        "jit-patches/hook.patch fails:",
        "  js/src/Ion.cpp: no place for the hunk at line 3",
        "jit-patches/second.patch fails:",
        "  js/src/Wasm.cpp: no place for the hunk at line 30",
        "  toolkit/page.html: No such file or directory",
    ]


def test_a_check_of_verdicts_that_breaks_is_a_fault(small):
    small.write_project({CHECK: "raise SystemExit(1)"})
    assert not fitting.examine(small.firefox, Module.load(small.project)).is_clean


def test_what_is_no_unpatched_source_is_refused(small, tmp_path):
    def refusal(*arguments):
        done = small.run("patches", "check", *arguments)
        assert done.returncode == 2
        return done.stderr

    cut = small.archive(tmp_path / "cut.tar.xz")
    cut.write_bytes(cut.read_bytes()[:-200])
    assert "could not be unpacked" in refusal(cut)
    assert "does not exist" in refusal(tmp_path / "missing")
    assert "is not Firefox's source" in refusal(small.project)
    assert "--source has no meaning" in refusal(small.firefox, "--source", small.firefox)
    small.write_firefox({CONFIGURE_IN_TREE: ""})
    assert "files already" in refusal(small.firefox)


def test_in_upstreams_source_only_a_renamed_op_is_a_fault(source_tree, checkout, tmp_path):
    module = Module.load(checkout)
    ours = shutil.ignore_patterns("tests", "jit-test", "spectre")
    shutil.copytree(source_tree / "js/src", tmp_path / "js/src", ignore=ours)
    touched = [change.path for patch in module.patches for change in diffs.changes(patch)]
    originals = Tree(source_tree.parent).originals
    for path in (*touched, "mach", release.VERSION_FILE):
        content = files.read(originals / path) or files.read(source_tree / path)
        files.write(tmp_path / path, content)
    ops = tmp_path / "js/src/jit/CacheIROps.yaml"
    ops.write_text(ops.read_text().replace("name: GuardShape\n", "name: GuardOutline\n"))
    fit = fitting.examine(tmp_path, module)
    assert (fit.failed, fit.other_faults) == ({}, [])
    assert (fit.unjudged, fit.stale) == (
        {"cacheir.tsv": ["GuardOutline"]},
        {"cacheir.tsv": ["GuardShape"]},
    )
