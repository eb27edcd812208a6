"""`specmonkey cache`."""

import pytest

from specmonkey.build import cache, ensure_shell, tree
from specmonkey.errors import UserError


def test_a_cleared_part_is_made_again(box):
    ensure_shell()
    (box.cache / "python").mkdir()
    listed = box.run("cache").stdout.splitlines()
    assert listed[0] == str(box.cache)
    assert [line.split()[2] for line in listed[1:]] == [
        "trees/patched",
        "downloads",
        "apt",
        "python",
    ]

    assert box.run("cache", "clear", "trees/patched/").stdout == "Cleared trees/patched.\n"
    assert not box.tree.exists()
    assert "hook" in ensure_shell().path.read_text()

    assert box.run("cache", "clear").returncode == 0
    assert sorted(path.name for path in box.cache.glob("*")) == ["python", "releases", "trees"]
    assert not list(box.cache.glob("trees/*"))


def test_an_empty_cache_is_no_error(empty):
    assert empty.run("cache").stdout == f"{empty.cache}\n"
    assert empty.run("cache", "clear").stdout == "There is nothing to clear.\n"


@pytest.mark.parametrize(
    ("file", "parts", "word"),
    [
        ("trees/patched/source/js/src/Wasm.cpp", [], "holds edits"),
        ("trees/patched/edits-1/js/src/Wasm.cpp", [], "holds edits"),
        (
            "trees/patched/browsers/1/firefox/distribution/policies.json",
            [],
            "policies would be lost",
        ),
        ("thesis/draft.txt", [], "not specmonkey's"),
        ("python/lock", ["downloads", "python"], "no part python"),
        ("python/lock", [".."], "no part .."),
    ],
)
def test_nothing_goes_if_something_could_be_lost(box, file, parts, word):
    ensure_shell()
    (box.cache / file).parent.mkdir(parents=True, exist_ok=True)
    (box.cache / file).write_text("mine")
    result = box.run("cache", "clear", *parts)
    assert result.returncode == 2
    assert word in result.stderr
    assert (box.cache / file).read_text() == "mine"
    assert list(box.cache.glob("downloads/*.tar.xz"))


@pytest.fixture
def odd_cache(box, tmp_path, monkeypatch):
    monkeypatch.setenv("SPECMONKEY_CACHE", str(box.cache.rename(tmp_path / "Zoë's cache")))
    monkeypatch.setattr(tree, "_SHARED", tmp_path)


@pytest.mark.usefixtures("odd_cache")
def test_mach_is_never_given_a_path_with_a_space():
    built = ensure_shell()
    environment = (built.source.path.parent / "mach-env").read_text().splitlines()
    assert [line.split("=")[0] for line in environment if "Zoë" in line] == ["SPECMONKEY_CACHE"]
    assert cache.clear([]) == ["trees/patched", "downloads", "apt"]
    assert not built.path.exists()


@pytest.mark.usefixtures("odd_cache")
def test_a_stand_in_that_others_can_write_to_is_refused():
    tree.build_dir().chmod(0o777)
    with pytest.raises(UserError, match="not yours alone"):
        ensure_shell()
