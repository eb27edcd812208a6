"""Unpacks a source beside a tree, which then takes it whole or not at all."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from specmonkey.build import origin, packages, release, resources
from specmonkey.build.tree import Provenance, Tree


@contextlib.contextmanager
def staged(tree: Tree, source: Path, fingerprint: str) -> Iterator[Tree]:
    copy = Tree(tree.folder / "unpacking")
    _remove(copy.folder)
    packages.ensure(packages.UNPACKERS)
    resources.require_disk(tree.folder, resources.DISK_FOR_SOURCE, "Firefox's source")
    scratch = copy.folder / "scratch"
    scratch.mkdir(parents=True)
    try:
        origin.copy(source, scratch, tree.folder / "unpack.log").rename(copy.source)
        record_origin(copy, source, fingerprint)
        yield copy
    finally:
        _remove(copy.folder)


def record_origin(tree: Tree, source: Path, fingerprint: str) -> None:
    version = release.read_version(tree.source, source)
    copied_ns = (tree.source / "mach").stat().st_ctime_ns
    tree.record(Provenance(str(source), fingerprint, version, copied_ns))


def adopt(tree: Tree, copy: Tree) -> None:
    discard_source(tree)
    # The source gets its name last, so a tree that has one is whole.
    tree.record(copy.provenance())
    copy.source.rename(tree.source)


def discard_source(tree: Tree) -> None:
    """The objects go too: a new source keeps its origin's file times, which would fool make."""
    discarded = tree.folder / "discarded"
    _remove(discarded)
    if tree.source.exists():
        tree.source.rename(discarded)
    _remove(tree.provenance_file, tree.applied_file, tree.originals, *tree.object_folders())
    _remove(discarded)


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
