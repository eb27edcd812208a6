"""`patches crate`, on a small crate in a mirror on disk, and on the real one."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from measuring import specmonkey
from specmonkey.build.patches import crate, diffs
from specmonkey.build.patches.module import CRATE_FOLDER, PATCH_FOLDER, Module, Patch

OLD, NEW = "153.6.0-2", "153.10.0-0"
MANIFEST = '[package]\nname = "{}"\nversion = "{}"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
FEATURE = """\
Add the feature, for mozjs 0.30.1.

diff --git a/Cargo.toml b/Cargo.toml
--- a/Cargo.toml
+++ b/Cargo.toml
@@ -6 +6,3 @@
 path = "lib.rs"
+[features]
+specmonkey = []
"""
BROWSER = """\
Change the browser.

diff --git a/browser/app.js b/browser/app.js
--- a/browser/app.js
+++ b/browser/app.js
@@ -1 +1 @@
-a
+b
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def app(empty, cargo, tmp_path, monkeypatch):
    """A Rust project whose own settings name a mirror, which has three versions."""
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")
    for version in ("140.0.0", OLD, NEW):
        folder = tmp_path / "mirror" / version
        write(folder / "Cargo.toml", MANIFEST.format("mozjs_sys", version))
        write(folder / ".cargo-checksum.json", '{"files": {}}')
        write(folder / "mozjs/js/src/Ion.cpp", (empty.firefox / "js/src/Ion.cpp").read_text())
        write(folder / "mozjs/js/src/configure", "")
        (folder / "mozjs/js/src/configure").chmod(0o755)
    empty.write_project(
        {
            **{f"jit-patches/crate/{version}.patch": FEATURE for version in (OLD, NEW)},
            "jit-patches/series": "hook.patch\nbrowser.patch\n",
            "jit-patches/browser.patch": BROWSER,
            "js/src/jit-test/tests/ours.js": "",
            "examples/embedding.rs": "example",
        }
    )
    app = tmp_path / "app"
    write(app / "Cargo.toml", MANIFEST.format("app", "1.0.0"))
    sources = '[source.crates-io]\nreplace-with = "m"\n[source.m]\ndirectory = "../mirror"\n'
    write(app / ".cargo/config.toml", sources)
    return app


def lock(app, version):
    text = f'version = 4\n[[package]]\nname = "mozjs_sys"\nversion = "{version}"\n'
    (app / "Cargo.lock").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))


def resolve(cargo, app):
    command = [cargo, "metadata", "--format-version=1"]
    return subprocess.run(command, cwd=app, capture_output=True, text=True)


def engine_of(cargo, app):
    packages = json.loads(resolve(cargo, app).stdout)["packages"]
    (found,) = (each for each in packages if each["name"] == "mozjs_sys")
    return found["version"], found["manifest_path"]


@pytest.mark.parametrize("typed", ["ours", 'third-party/"é"/', "../beside"])
def test_the_printed_lines_make_cargo_take_the_patched_crate(empty, app, cargo, typed):
    stock = empty.snapshot(app.parent / "mirror")
    done = empty.run("patches", "crate", typed, cwd=app)
    folder = (app / typed).resolve()
    with (app / "Cargo.toml").open("a") as manifest:
        manifest.write(done.stdout)

    assert engine_of(cargo, app) == (NEW, str(folder / "Cargo.toml"))
    assert "5\nhook\n6" in (folder / "mozjs/js/src/Ion.cpp").read_text()
    assert (folder / "mozjs/js/src/configure").stat().st_mode & 0o100
    assert sorted(map(str, empty.snapshot(folder))) == [
        ".gitignore",
        "Cargo.toml",
        "embedding.rs",
        "mozjs/js/src/Ion.cpp",
        "mozjs/js/src/configure",
        "mozjs/js/src/jit/spectre/Policy.h",
        "mozjs/js/src/jit/spectre/moz.configure",
    ]
    assert empty.snapshot(app.parent / "mirror") == stock


@pytest.mark.parametrize("has", ["", "[patch.crates-io]\n"])
def test_writing_it_again_adds_no_line_twice(empty, app, cargo, has):
    manifest = app / "Cargo.toml"
    manifest.write_text(manifest.read_text() + has)
    for _ in range(2):
        shutil.rmtree(app / "ours", ignore_errors=True)
        done = empty.run("patches", "crate", "ours", cwd=app)
        manifest.write_text(manifest.read_text() + done.stdout)
    assert (done.returncode, done.stdout) == (0, "")
    assert engine_of(cargo, app) == (NEW, str(app / "ours/Cargo.toml"))


def test_entries_of_the_users_own_are_left_for_them_to_replace(empty, app):
    theirs = '[dependencies]\nmozjs_sys = "*"\n[patch.crates-io]\nmozjs_sys = { path = "old" }\n'
    write(app / "Cargo.toml", MANIFEST.format("app", "1.0.0") + theirs)
    done = empty.run("patches", "crate", "ours", cwd=app)
    assert (done.returncode, done.stdout) == (0, "")
    assert "in place of its patch" in done.stderr and "in place of its dependency" in done.stderr


def test_cargo_stops_once_the_patch_is_lost(empty, app, cargo):
    _, guard = empty.run("patches", "crate", "ours", cwd=app).stdout.split("\n\n")
    with (app / "Cargo.toml").open("a") as manifest:
        manifest.write(guard)
    result = resolve(cargo, app)
    assert result.returncode != 0
    assert "specmonkey" in result.stderr


@pytest.mark.parametrize("start", ["app", "app/member/src", "."])
def test_the_workspaces_lock_file_chooses_the_version(empty, app, start):
    write(app / "Cargo.toml", '[workspace]\nmembers = ["member"]\n')
    write(app / "member/Cargo.toml", MANIFEST.format("member", "1.0.0"))
    (app / "member/src").mkdir()
    lock(app, OLD)
    done = empty.run("patches", "crate", str(app / "ours"), cwd=app.parent / start)
    patch, guard = '{ path = "ours" }', "[dependencies.mozjs_sys]"
    to_append, by_hand = (guard, patch) if "member" in start else (patch, guard)
    assert to_append in done.stdout and by_hand not in done.stdout
    assert by_hand in done.stderr
    assert f'version = "{OLD}"' in (app / "ours/Cargo.toml").read_text()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda app: lock(app, "140.0.0"), f"140.0.0, and the patches are for {OLD}, {NEW}."),
        (lambda app: write(app / "Cargo.lock", "<<<<<<< HEAD"), "Cargo.lock is not TOML"),
        (lambda app: lock(app, "140.0.0"), "`cargo add mozjs@=0.30.1`"),
        (lambda app: (app / "ours").symlink_to("../a space"), "path with a space"),
        (lambda app: write(app / "Cargo.toml", "[package"), "cargo cannot read the project"),
        (lambda app: write(app / "ours/mine", "mine"), "is not an empty folder"),
        (lambda app: (app / f"../mirror/{NEW}/Cargo.toml").unlink(), "cargo could not get"),
        (lambda app: write(app / f"../mirror/{NEW}/mozjs/js/src/Ion.cpp", ""), "does not apply"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(empty, app, spoil, words):
    spoil(app)
    before = empty.snapshot(app), sorted(app.iterdir())
    done = empty.run("patches", "crate", "ours", cwd=app)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert (empty.snapshot(app), sorted(app.iterdir())) == before


def test_each_crates_changes_to_our_own_files_apply(checkout):
    ours = {f"mozjs/{path}": data for path, data in Module.load(checkout).overlay.items()}
    patches = list((checkout / PATCH_FOLDER / CRATE_FOLDER).iterdir())
    assert patches
    for path in patches:
        _, start, rest = path.read_bytes().partition(b"diff --git a/mozjs/")
        assert not rest or diffs.apply(Patch(path.name, b"", start + rest), ours) != ours


def test_the_real_crate_is_patched_whole(cargo, checkout, tmp_path):
    done = specmonkey("patches", "crate", tmp_path / "ours")
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "ours"
    manifest = tomllib.loads((folder / "Cargo.toml").read_text())
    assert manifest["package"]["version"] == crate.supported(checkout)[-1]
    assert "specmonkey" in manifest["features"]
    assert "\t--enable-specmonkey \\\n" in (folder / "makefile.cargo").read_text()
    assert '#include "js/SpectrePolicy.h"' in (folder / "src/jsapi.cpp").read_text()

    script = (folder / "build.rs").read_text()
    forced = script.index('env::set_var("MOZJS_FROM_SOURCE", "1")')
    assert forced < script.index("= should_build_from_source()")
    assert 'from_source() -> bool {\n    if env::var_os("MOZJS_FROM_SOURCE").is_some()' in script

    check = folder / "mozjs/js/src/jit/spectre/rules/verdicts/check.py"
    subprocess.run([sys.executable, check, folder / "mozjs"], check=True)
