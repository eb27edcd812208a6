"""Moving to a newer point release. The versions are above that of any installed Firefox."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from measuring import run_request
from specmonkey.build import cache, ensure_shell
from specmonkey.build.products import building
from specmonkey.build.products.recipes import SHELL
from specmonkey.errors import UserError
from specmonkey.measure.request import Limits

OLD, NEW = "153.90.0", "153.100.0"


@pytest.fixture
def built(empty, publish):
    publish(OLD)
    return ensure_shell()


def update():
    return ensure_shell(update=True)


def release_finding(box):
    findings = json.loads(box.run("doctor", "--json").stdout)["findings"]
    return next(finding for finding in findings if finding["check"] == "release")


def test_only_build_moves_a_tree_and_the_others_tell_of_it(empty, built, publish):
    assert release_finding(empty)["ok"]
    assert empty.run("js").stderr == ""
    publish(NEW)
    behind = f"shell is of Firefox {OLD}, and {NEW} is out"
    finding = release_finding(empty)
    assert behind in finding["seen"] and "specmonkey build shell" in finding["remedy"]
    assert behind in empty.run("js").stderr
    assert empty.mach_runs() == 1

    (empty.tree / "obj-shell/stale.o").touch()
    assert f"The shell of Firefox {NEW} is ready" in empty.run("build", "shell").stdout
    assert building.lag(SHELL) is None
    assert built.path.exists() and ensure_shell().path != built.path
    assert not (empty.tree / "obj-shell/stale.o").exists()
    assert [path.name for path in empty.cache.glob("downloads/*.xz")] == [
        f"firefox-{NEW}esr.source.tar.xz"
    ]


def test_a_copy_of_a_cache_leaves_the_first_alone(empty, built, publish, tmp_path, monkeypatch):
    before = empty.snapshot(empty.cache)
    monkeypatch.setenv("SPECMONKEY_CACHE", str(shutil.copytree(empty.cache, tmp_path / "copy")))
    publish(NEW)
    assert update().version == NEW
    assert empty.snapshot(empty.cache) == before


def test_a_cached_archive_does_not_pin_a_first_build(box, publish):
    publish(NEW)
    assert ensure_shell().version == NEW


def test_an_earlier_cache_is_used_as_it_is_with_a_network_or_none(
    empty, built, monkeypatch, capsys
):
    for recent in (empty.cache / "releases", empty.tree / "updating"):
        shutil.rmtree(recent)
    before = empty.snapshot(empty.source)
    capsys.readouterr()
    assert update() == built
    assert "warning" not in capsys.readouterr().err
    monkeypatch.setenv("SPECMONKEY_RELEASES_URL", (empty.cache / "nowhere").as_uri())
    assert update() == built
    assert "Could not look for a newer Firefox" in capsys.readouterr().err
    assert (empty.snapshot(empty.source), empty.mach_runs()) == (before, 1)


def test_a_month_without_news_is_told(built, monkeypatch):
    later = time.time() + 40 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert "40 days old" in building.lag(SHELL)
    update()
    assert building.lag(SHELL) is None


def test_it_never_goes_back(empty, built, publish, tmp_path):
    shutil.rmtree(tmp_path / f"site/{OLD}esr")
    publish("153.89.0")
    shutil.rmtree(empty.cache / "downloads")
    assert update() == built
    cache.clear([])
    with pytest.raises(UserError, match=rf"153\.89\.0, and {OLD} was in use"):
        update()
    assert ensure_shell(empty.firefox).version == "153.89.0"


def test_edits_move_with_the_tree(empty, built, publish, capsys):
    empty.edit(empty.source / "js/src/Ion.cpp", "\n20\n", "\nmine\n")
    empty.edit(empty.source / "js/src/Wasm.cpp", "\n20\n", "\nclashes\n")
    (empty.source / "my notes é.txt").write_text("notes")
    empty.edit(empty.firefox / "js/src/Ion.cpp", "\n30\n", "\nfixed\n")
    empty.edit(empty.firefox / "js/src/Wasm.cpp", "\n20\n", "\nfixed\n")
    publish(NEW)
    assert "fixed" in update().path.read_text()
    assert {"hook", "mine", "fixed"} <= set((empty.source / "js/src/Ion.cpp").read_text().split())
    assert (empty.source / "my notes é.txt").read_text() == "notes"
    (saved,) = empty.tree.glob("edits-2*/edited/js/src/Wasm.cpp")
    assert "clashes" in saved.read_text()
    assert "edits of js/src/Wasm.cpp do not fit" in capsys.readouterr().err

    (empty.source / "my notes é.txt").unlink()
    assert empty.run("patches", "refresh").returncode == 0
    assert {"mine", "fixed"} <= set(ensure_shell().path.read_text().split())


@pytest.mark.parametrize("fault", ["does not apply", "arrived with SHA-256"])
def test_a_release_that_cannot_be_used_costs_nothing(empty, built, publish, capsys, fault):
    empty.edit(empty.firefox / "js/src/Ion.cpp", "\n5\n", "\nfive\n")
    folder = publish(NEW)
    if "SHA" in fault:
        next(folder.glob("source/*")).write_text("damaged")
    for _ in range(2):
        capsys.readouterr()
        assert update() == built
        said = capsys.readouterr().err
        assert f"Firefox {NEW} cannot be used" in said and fault in said
    assert "Unpacking" not in said
    assert NEW in building.lag(SHELL)


def test_the_shell_serves_on_when_another_product_has_moved_the_tree(empty, built, publish):
    publish(NEW)
    assert ensure_shell(debug=True, update=True).version == NEW
    assert (ensure_shell().path, empty.mach_runs()) == (built.path, 2)
    assert NEW in building.lag(SHELL)
    assert update().version == NEW


def test_the_unpatched_tree_starts_at_the_release_of_the_patched(built, publish):
    publish(NEW)
    assert ensure_shell(patched=False).version == OLD


def test_a_build_waits_for_a_run_that_reads_the_source(empty, built, publish):
    program = "from specmonkey import build; print(build.ensure_source(), flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as run:
        run.stdout.readline()
        publish(NEW)
        build = empty.start("build", "shell")
        assert any("Waiting for a run" in line for line in build.stderr)
        assert (empty.source / "browser/config/version.txt").read_text().strip() == OLD
        run.communicate(b"\n")
    assert NEW in build.communicate()[0]


def test_a_resumed_run_keeps_its_engine(empty, built, publish, shell, tmp_path):
    built.path.write_text(f'#!/bin/sh\nexec "{shell}" "$@"\n')
    (tmp_path / "a.js").write_text("for (var i = 0, s = 0; i < 1e6; i++) s ^= i;")
    fields = {"workloads": ["a.js"], "limits": Limits(rounds=2)}

    def interrupt(run, line):
        if line:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        run_request(tmp_path, listener=interrupt, **fields)
    os.utime(built.path.parent, (0, 0))
    publish(NEW)
    update()
    assert len(run_request(tmp_path, resume=True, **fields).measurements) == 2

    empty.edit(empty.project / "jit-patches/hook.patch", "+hook", "+second")
    update()
    assert not built.path.exists()
