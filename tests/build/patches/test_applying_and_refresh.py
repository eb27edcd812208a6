import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specmonkey.build import ensure_shell
from specmonkey.build.patches import applying, diffs
from specmonkey.build.patches.export import export
from specmonkey.build.patches.module import Module, Patch
from specmonkey.build.patches.refresh import refresh
from specmonkey.build.source.trees import ensure_tree
from specmonkey.errors import UserError

ION, WASM, POLICY = "js/src/Ion.cpp", "js/src/Wasm.cpp", "js/src/jit/spectre/Policy.h"
HOOK = "jit-patches/hook.patch"


def apply(box, **options):
    return applying.apply(ensure_tree(), Module.load(box.project), **options)


def add_second_patch(box):
    """One that touches the same file as the first."""
    box.write_project(
        {"jit-patches/series": "hook.patch\nsecond.patch\n", "jit-patches/second.patch": "Why.\n"}
    )
    apply(box)
    box.edit(box.source / ION, "\n30\n", "\nsecond\n")
    refresh(ensure_tree(), box.project, into="second")


def test_apply_writes_the_module_and_keeps_other_files_times(box):
    assert apply(box) == [ION, POLICY, "js/src/jit/spectre/moz.configure"]
    assert "5\nhook\n6\n" in (box.source / ION).read_text()
    before = box.snapshot(box.source)
    box.write_project({POLICY: "stricter\n"})
    assert apply(box) == [POLICY]
    after = box.snapshot(box.source)
    assert [str(path) for path in after if after[path] != before[path]] == [POLICY]


def test_what_is_removed_from_the_project_is_undone_in_the_tree(box):
    apply(box)
    box.write_project({"jit-patches/series": ""})
    (box.project / POLICY).unlink()
    apply(box)
    assert (box.source / ION).read_text() == (box.firefox / ION).read_text()
    assert not (box.source / POLICY).exists()
    assert ensure_tree().edits() == {}


def test_a_hunk_may_move(empty):
    empty.edit(empty.firefox / ION, "1\n", "a point\nrelease\n1\n")
    empty.cache_download()
    apply(empty)
    assert "5\nhook\n6\n" in (empty.source / ION).read_text()


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        (HOOK, " 8\n", " fuzz\n", "hook.patch does not apply"),
        (HOOK, " 8\n", "", "is not a diff"),
        ("jit-patches/series", "hook", "gone", "gone.patch is missing"),
        ("jit-patches/series", "# In order", "hook.patch", "twice"),
    ],
)
def test_a_faulty_series_leaves_the_tree_as_it_was(box, path, old, new, cause):
    apply(box)
    before = box.snapshot(box.source)
    box.write_project({POLICY: "stricter\n"})
    box.edit(box.project / path, old, new)
    with pytest.raises(UserError, match=cause):
        apply(box)
    assert box.snapshot(box.source) == before


def test_a_patch_cannot_name_a_file_outside_the_tree(box):
    box.write_project({HOOK: (box.project / HOOK).read_text().replace("js/src/", "../")})
    with pytest.raises(UserError, match="is not a diff of text files in the tree"):
        apply(box)


def test_our_files_cannot_replace_upstreams(box):
    box.write_project({WASM: "ours\n"})
    with pytest.raises(UserError, match="upstream or a patch has it too"):
        apply(box)


def test_pythons_bytecode_is_no_part_of_the_module(box):
    clean = Module.load(box.project)
    (box.project / "js/__pycache__").mkdir()
    (box.project / "js/__pycache__/tables.cpython-311.pyc").write_bytes(b"\0")
    assert Module.load(box.project) == clean


def test_a_series_file_as_people_save_it(box):
    clean = Module.load(box.project)
    (box.project / "jit-patches/series").write_bytes(b"\xef\xbb\xbf hook.patch  # why\r\n\r\n")
    assert Module.load(box.project) == clean


@pytest.mark.parametrize("path", [ION, WASM, POLICY, "js/src/New.h"])
def test_apply_keeps_edits_unless_forced_and_then_saves_them(box, path):
    apply(box)
    applied = {name: content for name, (content, _) in box.snapshot(box.source).items()}
    (box.source / path).write_text("mine\n")
    with pytest.raises(UserError, match=f"edits that the project lacks: {path}"):
        apply(box)
    assert (box.source / path).read_text() == "mine\n"
    apply(box, force=True)
    assert {name: content for name, (content, _) in box.snapshot(box.source).items()} == applied
    assert [saved.read_text() for saved in box.tree.glob(f"edits-*/{path}")] == ["mine\n"]


def test_a_tree_that_lost_its_records_is_taken_up_without_touching_it(box):
    apply(box)
    before = box.snapshot(box.source)
    for record in ("origin.json", "applied.json", f"originals/{ION}"):
        (box.tree / record).unlink()
    assert apply(box) == []
    assert box.snapshot(box.source) == before


def test_refresh_takes_edits_back_and_is_stable(box):
    apply(box)
    assert refresh(ensure_tree(), box.project) == []
    original = (box.project / HOOK).read_text()
    box.edit(box.source / ION, "hook", "better")
    (box.source / "js/src/jit/spectre/moz.configure").write_text("new option\n")
    (box.source / "js/src/New.h").write_text("new\n")
    (box.source / POLICY).unlink()
    edited = box.snapshot(box.source)
    refresh(ensure_tree(), box.project)
    assert (box.project / HOOK).read_text() == original.replace("+hook", "+better")
    assert (box.project / "moz.configure").read_text() == "new option\n"
    assert (box.project / "js/src/New.h").read_text() == "new\n"
    assert not (box.project / POLICY).exists()
    assert apply(box) == []
    assert box.snapshot(box.source) == edited


@pytest.mark.parametrize(("path", "cause"), [(WASM, "no patch"), (ION, "hook.patch and second")])
def test_refresh_asks_which_patch_when_that_is_unclear(box, path, cause):
    add_second_patch(box)
    second = (box.project / "jit-patches/second.patch").read_text()
    box.edit(box.source / path, "\n15\n", "\n15.5\n")
    with pytest.raises(UserError, match=f"touched by {cause}"):
        refresh(ensure_tree(), box.project)
    assert refresh(ensure_tree(), box.project, into=HOOK) == [box.project / HOOK]
    assert "-15\n+15.5\n" in (box.project / HOOK).read_text()
    assert (box.project / "jit-patches/second.patch").read_text() == second


def test_refresh_refuses_an_edit_that_belongs_to_a_later_patch(box):
    add_second_patch(box)
    box.edit(box.source / ION, "second", "third")
    before = box.snapshot(box.project)
    with pytest.raises(UserError, match=r"comes after hook\.patch"):
        refresh(ensure_tree(), box.project, into="hook")
    assert box.snapshot(box.project) == before


def test_refresh_does_not_overwrite_a_newer_project(box):
    apply(box)
    box.write_project({POLICY: "pulled\n"})
    (box.source / POLICY).write_text("mine\n")
    with pytest.raises(UserError, match="both in the tree and in the project"):
        refresh(ensure_tree(), box.project)
    assert (box.project / POLICY).read_text() == "pulled\n"


@pytest.fixture
def grouped(box):
    """A series in folders, where two patches have one name."""
    names = ["gaps/hook.patch", "gaps/twin.patch", "tools/twin.patch"]
    box.write_project({f"jit-patches/{name}": "Why.\n" for name in names})
    (box.project / HOOK).replace(box.project / "jit-patches/gaps/hook.patch")
    box.write_project({"jit-patches/series": "\n".join(names)})
    apply(box)
    box.edit(box.source / WASM, "\n15\n", "\n15.5\n")
    return box


@pytest.mark.parametrize(
    ("into", "name"),
    [
        *((into, "gaps/hook.patch") for into in ("hook", "hook.patch", HOOK, "./gaps/hook")),
        ("gaps/twin", "gaps/twin.patch"),
        ("tools/twin.patch", "tools/twin.patch"),
        ("../specmonkey/jit-patches/tools/twin.patch", "tools/twin.patch"),
    ],
)
def test_into_finds_a_patch_in_a_folder(grouped, into, name):
    patch = grouped.project / "jit-patches" / name
    assert refresh(ensure_tree(), grouped.project, into) == [patch]
    assert "+15.5" in patch.read_text()


@pytest.mark.parametrize(
    ("into", "cause"),
    [
        ("twin", "may be gaps/twin.patch or tools/twin.patch"),
        ("tools/hook.patch", "is not in jit-patches/series"),
        ("gaps", "is not in jit-patches/series"),
        ("", "is not in jit-patches/series"),
    ],
)
def test_into_guesses_at_no_patch(grouped, into, cause):
    before = grouped.snapshot(grouped.project)
    with pytest.raises(UserError, match=cause):
        refresh(ensure_tree(), grouped.project, into)
    assert grouped.snapshot(grouped.project) == before


def test_a_series_in_folders_is_checked_and_exported_flat(grouped, tmp_path):
    refresh(ensure_tree(), grouped.project, "tools/twin")
    grouped.edit(grouped.source / WASM, "\n30\n", "\n30.5\n")
    refresh(ensure_tree(), grouped.project, "gaps/twin")
    assert "Patches: 3. Upstream files changed: 2." in grouped.run("patches", "check").stdout
    names = export(Module.load(grouped.project), tmp_path / "out")
    assert names == [
        "0001-own-files.patch",
        "0002-hook.patch",
        "0003-twin.patch",
        "0004-twin.patch",
    ]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [*names, "series"]
    grouped.write_project({"jit-patches/tools/hook.patch": ""})
    assert "jit-patches/tools/hook.patch is not in" in grouped.run("patches", "check").stderr


def test_moving_a_patch_to_a_folder_builds_nothing(box):
    first = ensure_shell()
    (box.project / "jit-patches/gaps").mkdir()
    (box.project / HOOK).rename(box.project / "jit-patches/gaps/hook.patch")
    box.write_project({"jit-patches/series": "gaps/hook.patch\n"})
    assert (ensure_shell(), box.mach_runs()) == (first, 1)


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


def test_another_major_is_refused_until_asked_for_and_can_be_mended_in_the_tree(empty, monkeypatch):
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


def test_check_counts_upstream_lines(box):
    add_second_patch(box)
    result = box.run("patches", "check")
    assert result.returncode == 0
    assert "Upstream files changed: 1. Upstream lines changed: 3 (+2 -1)." in result.stdout


def test_check_names_each_fault(box):
    text = (box.project / HOOK).read_text().removeprefix("Hook into Ion.\n\n")
    box.write_project(
        {
            HOOK: text.replace("--- a", "index 1234567..89abcde 100644\n--- a"),
            "jit-patches/series": "hook.patch\nempty.patch\n",
            "jit-patches/empty.patch": "Why.\n",
            "jit-patches/forgotten.patch": "",
            f"{POLICY}.orig": "",
        }
    )
    with pytest.raises(UserError) as error:
        applying.check(ensure_tree(), box.project, Module.load(box.project))
    assert error.value.cause.splitlines() == [
        "jit-patches/forgotten.patch is not in the series.",
        f"{POLICY}.orig is a leftover.",
        "jit-patches/hook.patch has no header that says why.",
        "jit-patches/hook.patch has `index` lines.",
        "jit-patches/empty.patch changes nothing.",
    ]


PIECES = [b"a\n", b"b\n", b"\n", b"\r\n", b"index 1\n", b"-- x\n", b"\xff\n", b"no newline"]
CONTENT = st.none() | st.lists(st.sampled_from(PIECES), max_size=12).map(b"".join)
FILES = st.fixed_dictionaries({"js/one.h": CONTENT, "two é.h": CONTENT})


@settings(max_examples=60)
@given(FILES, FILES)
def test_a_written_patch_makes_exactly_the_edit(before, after):
    text = Patch("p", b"Why.", diffs.diff(before, after)).text()
    assert diffs.apply(Patch.parse("p", text), before) == after
