"""Finds the tree for a download or a --source, and makes sure that it holds a whole copy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from specmonkey import files
from specmonkey.build import release
from specmonkey.build.locking import join_readers, locked, without_readers
from specmonkey.build.patches.module import Module
from specmonkey.build.source import archives, unpacking, updating
from specmonkey.build.tree import Tree, build_dir
from specmonkey.errors import UserError
from specmonkey.paths import project_dir

TreeName = Literal["patched", "unpatched", "browser"]


@dataclass(frozen=True)
class SourceTree:
    path: Path
    """The folder that holds mach."""
    version: str
    """Such as "153.9.0"."""


def ensure_source(source: Path | None = None) -> SourceTree:
    """The unpacked source: a copy of `source`, or else of a download. Nothing is built.

    It stays as it is until this process ends.
    """
    tree = ensure_tree(source)
    join_readers(tree.folder)
    return describe(tree)


def module_for(name: TreeName) -> Module:
    return Module() if name == "unpatched" else Module.load(project_dir())


def describe(tree: Tree) -> SourceTree:
    return SourceTree(tree.source, tree.provenance().version)


def find_tree(source: Path | None = None, *, name: TreeName = "patched") -> Tree:
    """Where the tree is, or will be. Each `source` has its own."""
    suffix = "" if source is None else "-" + files.digest(bytes(source))[:12]
    return Tree(build_dir() / "trees" / f"{name}{suffix}")


def current_tree(source: Path | None, *, name: TreeName) -> Tree | None:
    """The tree, if it has been unpacked from `source` as that now is."""
    given = unpacking.validate(source) if source is not None else None
    tree = find_tree(given, name=name)
    return tree if _is_current(tree, _fingerprint(given)) else None


def ensure_tree(source: Path | None = None, *, name: TreeName = "patched") -> Tree:
    given = unpacking.validate(source) if source is not None else None
    tree = find_tree(given, name=name)
    fingerprint = _fingerprint(given)
    if not _is_current(tree, fingerprint):
        if tree.source.exists() and not tree.is_ready():
            _take_up(tree, given, fingerprint)
        elif given:
            _copy(tree, given, fingerprint)
        else:
            _fill(tree, name)
    return tree


def newest_tree(name: TreeName) -> Tree:
    """The tree of a download, moved first to a newer point release if there is one."""
    tree = find_tree(name=name)
    if tree.source.exists():
        updating.update(ensure_tree(name=name), module_for(name))
    else:
        updating.fill(tree, module_for(name))
    return tree


def _fingerprint(given: Path | None) -> str:
    """A download never changes, but the user's own source may."""
    return unpacking.fingerprint(given) if given else ""


def _is_current(tree: Tree, fingerprint: str) -> bool:
    return tree.is_ready() and tree.provenance().fingerprint == fingerprint


def _take_up(tree: Tree, given: Path | None, fingerprint: str) -> None:
    """A source gets its name last, so one that has lost its record is whole all the same."""
    with locked(tree.folder):
        version = release.parse(release.read_version(tree.source, tree.source))
        unpacking.record_origin(tree, given or archives.cached_path(version), fingerprint)


def _fill(tree: Tree, name: TreeName) -> None:
    patched = find_tree()
    # It is there to be compared with the patched tree.
    if name == "unpatched" and patched.is_ready():
        archive = Path(patched.provenance().origin)
        if archive.exists():
            return _copy(tree, archive, "")
    return updating.fill(tree, module_for(name))


def _copy(tree: Tree, source: Path, fingerprint: str) -> None:
    with locked(tree.folder / "updating"), without_readers(tree.folder), locked(tree.folder):
        if _is_current(tree, fingerprint):
            return
        if tree.is_ready():
            _refuse_to_lose_edits(tree, source)
        unpacking.discard_source(tree)
        with unpacking.staged(tree, source, fingerprint) as copy:
            unpacking.adopt(tree, copy)


def _refuse_to_lose_edits(tree: Tree, source: Path) -> None:
    if edits := tree.edits():
        raise UserError(
            f"{source} has changed, and its copy {tree.source} has edits: {', '.join(edits)}.",
            f"Save what you need of them, then delete {tree.folder}.",
        )
