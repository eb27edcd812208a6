"""Another major version of Firefox, and the steps that docs/contribute/engine.md gives for it."""

import subprocess

from specmonkey.build import ensure_shell

SECOND = """\
Hook into wasm.

diff --git a/js/src/Wasm.cpp b/js/src/Wasm.cpp
--- a/js/src/Wasm.cpp
+++ b/js/src/Wasm.cpp
@@ -1,3 +1,4 @@
+second
 1
 2
 3
"""


def test_it_is_refused_until_asked_for_and_can_then_be_rebased(empty, monkeypatch):
    series = "hook.patch\nsecond.patch\n"
    empty.write_project({"jit-patches/series": series, "jit-patches/second.patch": SECOND})
    empty.write_firefox({"browser/config/version.txt": "166.0\n"})
    empty.edit(empty.firefox / "js/src/Ion.cpp", "\n3\n", "\nthree\n")
    source = ("--source", str(empty.firefox))

    assert "SPECMONKEY_ANY_VERSION=1" in empty.run("patches", "apply", *source).stderr
    monkeypatch.setenv("SPECMONKEY_ANY_VERSION", "1")
    tried = empty.run("patches", "apply", *source)
    assert tried.returncode == 2
    assert "hook.patch" in tried.stderr and "second.patch" not in tried.stderr
    tree = empty.run("path", "source", *source).stdout.strip()
    assert subprocess.run(["diff", "-r", empty.firefox, tree]).returncode == 0

    failing = (empty.project / "jit-patches/hook.patch").read_text()
    empty.write_project(
        {"jit-patches/series": "hook.patch\n# second.patch\n", "jit-patches/hook.patch": "Hook.\n"}
    )
    assert empty.run("patches", "apply", *source).returncode == 0
    subprocess.run(["patch", "-p1"], input=failing, text=True, cwd=tree, check=True)
    assert empty.run("patches", "refresh", "--into", "hook", *source).returncode == 0
    empty.write_project({"jit-patches/series": series})

    assert "Firefox 166.0 with no fuzz" in empty.run("patches", "check", *source).stdout
    assert "three\n4\n5\nhook" in ensure_shell(empty.firefox).path.read_text()
