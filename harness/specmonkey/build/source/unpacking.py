"""Copies an archive or folder, which is only ever read, to a tree that takes it whole or not."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from specmonkey import files
from specmonkey.build import packages, progress, release, resources
from specmonkey.build.tree import NOT_SOURCE, Provenance, Tree
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir


def validate(source: Path) -> Path:
    """Refuses, without copying it, a `--source` that cannot serve. Returns its full path."""
    origin = source.expanduser().resolve()
    if not origin.exists():
        raise UserError(
            f"{source} does not exist.", "Give --source a folder or archive of Firefox's source."
        )
    if origin.is_dir():
        release.read_version(origin, origin)
        if cache_dir().is_relative_to(origin):
            raise UserError(
                f"The cache folder lies inside {origin}, which must stay unchanged.",
                "Set SPECMONKEY_CACHE to a folder outside it.",
            )
    elif version := release.version_in_name(origin.name):
        release.require_supported(release.spell(version), origin)
    return origin


def fingerprint(origin: Path) -> str:
    """A value that changes when the archive, or any file in the folder, does."""
    if origin.is_file():
        return f"{origin.stat().st_size}-{origin.stat().st_mtime_ns}"
    skipped = [word for pattern in NOT_SOURCE for word in ("-path", pattern, "-prune", "-o")]
    listing = files.find(origin, *skipped, "!", "-type", "d", "-printf", r"%P %s %T@\0")
    return files.digest(os.fsencode("\0".join(sorted(listing))))


def _copy(origin: Path, scratch: Path, log: Path) -> Path:
    """Copies the source into the empty folder `scratch`, and returns the folder with mach."""
    extract = ["tar", "--extract", "--no-same-owner", f"--directory={scratch}"]
    if origin.is_dir():
        pack = ["tar", "--create", "--file=-", "--mode=u+w", f"--directory={origin}"]
        pack += [*(f"--exclude={pattern}" for pattern in NOT_SOURCE), "."]
        pipeline = f"{shlex.join(pack)} | {shlex.join([*extract, '--file=-'])}"
        command = ["bash", "-o", "pipefail", "-c", pipeline]
    else:
        command = [*extract, f"--file={origin}"]
    if progress.run(f"Unpacking {origin.name}", command, log):
        raise UserError(
            f"{origin} could not be unpacked:\n{progress.tail(log, 5)}",
            "It must be a readable folder or a whole tar archive. "
            "If it is a damaged download, delete it and run the command again.",
        )
    top, *others = [scratch] if origin.is_dir() else list(scratch.iterdir()) or [scratch]
    if others:
        raise UserError(
            f"{origin} does not hold one single folder, as Firefox's source archives do.",
            "Unpack it, and give --source the folder that holds mach.",
        )
    release.read_version(top, origin)
    return top


@contextlib.contextmanager
def staged(tree: Tree, source: Path, fingerprint: str) -> Iterator[Tree]:
    copy = Tree(tree.folder / "unpacking")
    files.remove(copy.folder)
    packages.ensure(packages.UNPACKERS)
    resources.require_disk(tree.folder, resources.DISK_FOR_SOURCE, "Firefox's source")
    scratch = copy.folder / "scratch"
    scratch.mkdir(parents=True)
    try:
        _copy(source, scratch, tree.folder / "unpack.log").rename(copy.source)
        record_origin(copy, source, fingerprint)
        yield copy
    finally:
        files.remove(copy.folder)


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
    files.remove(discarded)
    if tree.source.exists():
        tree.source.rename(discarded)
    files.remove(
        tree.provenance_file, tree.applied_file, tree.originals, *tree.folder.glob("obj-*")
    )
    files.remove(discarded)
