"""One folder under `<cache>/trees`: a copy of the source, and what we know of each file in it.

The copy keeps its origin's file times. So a file that is older than the copy is upstream's, and
a newer one was written either by us, as `applied.json` records, or by a developer.
"""

import json
import os
import re
import stat
import tarfile
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from specmonkey import files
from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.files import Content
from specmonkey.paths import cache_dir

# What a checkout has beside the source. mach would also treat a tree with .git differently.
NOT_SOURCE = ("./.git", "./.hg", "./.jj", "./obj-*", "*/__pycache__")
_SHARED = Path("/var/tmp")


def build_dir() -> Path:
    """The cache folder if its path is plain, and otherwise a private one that stands in for it.

    Firefox's build system refuses a path with a space, and quotes none.
    """
    cache = cache_dir()
    if re.fullmatch(r"[\w./+-]+", str(cache), re.ASCII):
        return cache
    folder = _SHARED / f"specmonkey-{os.getuid()}-{files.digest(bytes(cache))[:12]}"
    folder.mkdir(mode=0o700, exist_ok=True)
    # Anyone can guess the name, and we run what is built there.
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise UserError(
            f"Firefox cannot be built under the path {cache}, and {folder} is not yours alone.",
            "Set SPECMONKEY_CACHE to a path of ASCII letters, digits, dots and dashes.",
        )
    return folder


@dataclass(frozen=True)
class Provenance:
    origin: str
    fingerprint: str
    version: str
    copied_ns: int


@dataclass(frozen=True)
class Applied:
    module_digest: str = ""
    file_digests: dict[str, str] = field(default_factory=dict)


class Tree:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.source = folder / "source"
        self.originals = folder / "originals"
        self.provenance_file = folder / "origin.json"
        self.applied_file = folder / "applied.json"
        self.earlier_file = folder / "earlier-versions"

    def is_ready(self) -> bool:
        return self.provenance_file.exists() and self.source.is_dir()

    def provenance(self) -> Provenance:
        return Provenance(**json.loads(self.provenance_file.read_bytes()))

    def versions(self) -> list[str]:
        """Its own, then those that it held before, newest first."""
        earlier = (files.read(self.earlier_file) or b"").decode().split()
        return [self.provenance().version, *reversed(earlier)]

    def note_earlier(self, version: str) -> None:
        files.write(
            self.earlier_file, (files.read(self.earlier_file) or b"") + f"{version}\n".encode()
        )

    def applied(self) -> Applied:
        return Applied(**json.loads(files.read(self.applied_file) or b"{}"))

    def record(self, fact: Provenance | Applied) -> None:
        target = self.applied_file if isinstance(fact, Applied) else self.provenance_file
        files.write(target, json.dumps(asdict(fact), indent=1, sort_keys=True).encode())

    def read(self, path: str) -> Content:
        return files.read(self.source / path)

    def is_as_applied(self, module_digest: str) -> bool:
        """The quick test, which looks only at the files that we wrote."""
        applied = self.applied()
        return applied.module_digest == module_digest and all(
            files.digest(self.read(path)) == digest for path, digest in applied.file_digests.items()
        )

    def written_since_copy(self) -> set[str]:
        progress.say("Looking for edits in the source tree ...")
        seconds, nanoseconds = divmod(self.provenance().copied_ns - 1, 10**9)
        newer = files.find(
            self.source,
            *("-name", "__pycache__", "-prune", "-o", "-type", "f"),
            *("-newermt", f"@{seconds}.{nanoseconds:09}", "-printf", r"%P\0"),
        )
        return {path for path in newer if not files.is_leftover(path)} | set(
            self.applied().file_digests
        )

    def upstream(self, paths: Iterable[str]) -> dict[str, Content]:
        """Upstream's version of these files, which is kept aside from now on."""
        provenance = self.provenance()
        written_by_us = self.applied().file_digests
        found: dict[str, Content] = {}
        edited = []
        for path in paths:
            in_tree = self.source / path
            if (self.originals / path).is_file():
                found[path] = files.read(self.originals / path)
            elif path in written_by_us or not in_tree.exists():
                found[path] = None
            elif in_tree.stat().st_mtime_ns < provenance.copied_ns:
                found[path] = self.read(path)
            else:
                edited.append(path)
        if edited:
            found |= _read_from_origin(Path(provenance.origin), edited)
        files.write_all(self.originals, found)
        return found

    def edits(self) -> dict[str, Content]:
        """The files that are neither upstream's nor as we wrote them, with their content."""
        written_by_us = self.applied().file_digests
        return {
            path: content
            for path, original in sorted(self.upstream(self.written_since_copy()).items())
            if files.digest(content := self.read(path))
            != written_by_us.get(path, files.digest(original))
        }


def _read_from_origin(origin: Path, paths: Collection[str]) -> dict[str, Content]:
    if origin.is_dir():
        return {path: files.read(origin / path) for path in paths}
    if not origin.exists():
        raise UserError(
            f"{origin} is gone, and it has upstream's version of {min(paths)}.",
            "Put it back, or save your edits and delete the tree's folder.",
        )
    found: dict[str, Content] = dict.fromkeys(paths)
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
