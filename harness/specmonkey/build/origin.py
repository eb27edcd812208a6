"""The archive or folder that a tree is a copy of. It is only ever read."""

import hashlib
import os
import shlex
import tarfile
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from specmonkey.build import files, progress, release
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

# What a checkout has beside the source. mach would also treat a tree with .git differently.
_NOT_SOURCE = ("./.git", "./.hg", "./.jj", "./obj-*", "*/__pycache__")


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
    skipped = [word for pattern in _NOT_SOURCE for word in ("-path", pattern, "-prune", "-o")]
    listing = files.find(origin, *skipped, "!", "-type", "d", "-printf", r"%P %s %T@\0")
    return hashlib.sha256(os.fsencode("\0".join(sorted(listing)))).hexdigest()


def copy(origin: Path, scratch: Path, log: Path) -> Path:
    """Copies the source into the empty folder `scratch`, and returns the folder with mach."""
    extract = ["tar", "--extract", "--no-same-owner", f"--directory={scratch}"]
    if origin.is_dir():
        pack = ["tar", "--create", "--file=-", "--mode=u+w", f"--directory={origin}"]
        pack += [*(f"--exclude={pattern}" for pattern in _NOT_SOURCE), "."]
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


def read_files(origin: Path, paths: Collection[str]) -> dict[str, files.Content]:
    if origin.is_dir():
        return {path: files.read(origin / path) for path in paths}
    if not origin.exists():
        raise UserError(
            f"{origin} is gone, and it has upstream's version of {min(paths)}.",
            "Put it back, or save your edits and delete the tree's folder.",
        )
    found: dict[str, files.Content] = dict.fromkeys(paths)
    with (
        progress.step(f"Reading upstream's version of changed files from {origin.name}") as update,
        tarfile.open(origin) as archive,
    ):
        for member in archive:
            path = "/".join(PurePosixPath(member.name).parts[1:])
            if path in found and (stream := archive.extractfile(member)):
                found[path] = stream.read()
                update(path)
    return found
