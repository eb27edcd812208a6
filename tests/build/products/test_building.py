import os
import shutil
import signal
import time

import pytest

from specmonkey import catalogue, paths
from specmonkey.build import ensure_shell, resources
from specmonkey.errors import UserError

HOOK = "jit-patches/hook.patch"


def test_only_the_patched_shell_has_the_module(box, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", "-O0")
    patched, unpatched = ensure_shell(), ensure_shell(patched=False)
    assert "hook" in patched.path.read_text()
    assert "hook" not in unpatched.path.read_text()
    assert patched.folder != unpatched.folder
    assert "--enable-specmonkey" in (box.tree / "mozconfig-shell").read_text()
    assert "specmonkey" not in (box.cache / "trees/unpatched/mozconfig-shell").read_text()
    assert "CXXFLAGS" not in (box.tree / "mach-env").read_text()


def test_the_debug_shell_is_built_beside_the_optimised_one(box):
    optimised = ensure_shell()
    objects = box.snapshot(box.tree / "obj-shell")
    built = box.run("build", "shell", "--debug")
    debug = ensure_shell(debug=True)
    assert str(debug.path) in built.stdout
    assert box.run("path", "shell", "--debug").stdout == f"{debug.path}\n"
    assert debug.path != optimised.path and debug.source == optimised.source
    assert "hook" in (box.tree / "obj-debug/dist/bin/js").read_text()
    assert f"MOZCONFIG={box.tree}/mozconfig-debug\n" in (box.tree / "mach-env").read_text()
    options = (box.tree / "mozconfig-debug").read_text().split()
    assert {"--enable-debug", "--enable-specmonkey"} <= set(options)
    box.write_project({"tools/mozconfigs/debug": "changed\n"})
    assert ensure_shell() == optimised
    assert (box.snapshot(box.tree / "obj-shell"), box.mach_runs()) == (objects, 2)


def test_a_fresh_clone_elsewhere_builds_nothing_and_needs_no_tool(box, tmp_path, monkeypatch):
    first = ensure_shell()
    clone = shutil.copytree(box.project, tmp_path / "clone", copy_function=shutil.copy)
    monkeypatch.setattr(paths, "_PACKAGE", clone / "harness/specmonkey")
    monkeypatch.setenv("PATH", "")
    assert ensure_shell() == first
    assert box.mach_runs() == 1


def test_tests_and_headers_reach_the_tree_without_a_build(box):
    first = ensure_shell()
    box.write_project({"js/src/jit-test/tests/spectre/new.js": "1"})
    box.edit(box.project / HOOK, "Hook into", "Call from")
    assert ensure_shell() == first
    assert (box.source / "js/src/jit-test/tests/spectre/new.js").exists()
    assert box.mach_runs() == 1


@pytest.mark.parametrize(
    "path", ["moz.configure", "js/src/jit/spectre/Policy.h", "tools/mozconfigs/shell"]
)
def test_each_input_causes_a_build(box, path):
    first = ensure_shell()
    box.write_project({path: "changed\n"})
    assert ensure_shell().path != first.path
    assert box.mach_runs() == 2


def test_a_build_leaves_the_shell_in_use_alone_and_drops_long_unused_ones(box):
    first = ensure_shell()
    box.edit(box.project / HOOK, "+hook", "+second")
    second = ensure_shell()
    assert "second" in second.path.read_text() and "hook" in first.path.read_text()
    assert first.folder != second.folder
    os.utime(first.path.parent, (0, 0))
    box.edit(box.project / HOOK, "+second", "+third")
    ensure_shell()
    assert (first.path.exists(), second.path.exists()) == (False, True)


def test_a_failed_build_shows_its_first_error_and_never_gives_the_old_shell(box):
    ensure_shell()
    box.edit(box.project / HOOK, "+hook", "+broken")
    for _ in range(2):
        with pytest.raises(UserError, match=r"Ion\.cpp:1:1: error: broken"):
            ensure_shell()


def test_an_edit_in_the_tree_is_neither_built_nor_ignored(box):
    ensure_shell()
    box.edit(box.source / "js/src/Ion.cpp", "hook", "mine")
    with pytest.raises(UserError, match="patches refresh"):
        ensure_shell()


def test_too_little_memory_is_named_before_the_build(box, monkeypatch):
    monkeypatch.setattr(resources, "available_memory", lambda: resources.GIB)
    with pytest.raises(UserError, match=r"1\.0 GiB is available"):
        ensure_shell()
    assert box.mach_runs() == 0


@pytest.fixture
def held_build(box):
    """A build whose mach waits until the file is removed."""
    hold = box.cache / "mozbuild/hold"
    hold.parent.mkdir()
    hold.touch()
    process = box.start(
        "build",
        "shell",
        start_new_session=True,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (box.tree / "obj-shell").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    yield process, hold
    hold.unlink(missing_ok=True)
    process.wait(timeout=30)


def test_a_second_build_waits_for_the_first(box, held_build):
    first, hold = held_build
    second = box.start("path", "shell")
    assert "Waiting for another specmonkey" in second.stderr.readline()
    hold.unlink()
    assert second.communicate()[0].strip() in first.communicate()[0]
    assert (first.returncode, second.returncode, box.mach_runs()) == (0, 0, 1)


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_a_build_resumes_after_ctrl_c(box, held_build, send):
    process, hold = held_build
    (box.tree / "obj-shell/done.o").touch()
    send(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode != 0
    hold.unlink()
    assert "hook" in ensure_shell().path.read_text()
    assert (box.tree / "obj-shell/done.o").exists()


@pytest.mark.parametrize(("options", "preset"), [([], "hardened"), (["--preset", "OFF"], "off")])
def test_js_passes_the_preset_and_then_its_arguments(box, options, preset):
    arguments = ["--no-threads", "-e", "print('a b')", "x.js", "--preset", "--help"]
    expected = [*catalogue.shell_flags(catalogue.preset_prefs(preset)), *arguments]
    assert box.run("js", *options, *arguments).stdout.splitlines()[: len(expected)] == expected


def test_an_unknown_preset_is_refused_before_any_build(box):
    result = box.run("js", "--preset", "hardend")
    assert result.returncode == 2
    assert "hardened" in result.stderr
    assert not box.tree.exists()


def test_path_source_prints_the_path_alone_and_builds_nothing(box):
    assert box.run("path", "source").stdout == f"{box.source}\n"
    assert box.mach_runs() == 0


def test_an_object_whose_source_has_moved_is_forgotten(box):
    ensure_shell()
    folder = box.tree / "obj-shell/js/src/shell"
    (folder / ".deps").mkdir(parents=True)
    for name, source in {"Kept": "Ion.cpp", "Moved": "old/Moved.cpp"}.items():
        (folder / f"{name}.o").touch()
        rule = f"{name}.o: \\\n  ../../../../source/js/src/{source} \\\n  gone.h\n"
        (folder / f".deps/{name}.o.pp").write_text(rule)
    (box.project / "js/src/jit/spectre/Policy.h").write_text("changed\n")

    ensure_shell()

    assert {path.name for path in folder.rglob("*.o*")} == {"Kept.o", "Kept.o.pp"}
