"""The hardening module as the project holds it: our own files, and the series of patches."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey import files
from specmonkey.errors import UserError
from specmonkey.files import Content

PATCH_FOLDER = "jit-patches"
CRATE_FOLDER = "crate"
"""Within it: a patch for each version of mozjs_sys, which is no part of the series."""
CONFIGURE_IN_TREE = "js/src/jit/spectre/moz.configure"
OWN_FILES_HEADER = b"""Add specmonkey's own files

The patches that follow hook them in. Nothing is compiled without
--enable-specmonkey. The design is told in Policy.h, under js/src/jit/spectre."""

_CONFIGURE = "moz.configure"
_SERIES = f"{PATCH_FOLDER}/series"
_TESTS = "js/src/jit-test/"


@dataclass(frozen=True)
class Patch:
    name: str
    header: bytes
    diff: bytes

    @classmethod
    def parse(cls, name: str, text: bytes) -> "Patch":
        start = re.search(rb"^diff --git |^--- \S.*\n\+\+\+ ", text, re.M)
        split = start.start() if start else len(text)
        return cls(name, text[:split].strip(), text[split:])

    def text(self) -> bytes:
        return self.header + b"\n" + (b"\n" + self.diff if self.diff else b"")


@dataclass(frozen=True)
class Module:
    """With no arguments, the module that leaves upstream's tree as it is."""

    overlay: Mapping[str, bytes] = field(default_factory=dict)
    """Our own files, by their path in Firefox's tree."""
    patches: tuple[Patch, ...] = ()

    @classmethod
    def load(cls, project: Path) -> "Module":
        overlay = {
            path.relative_to(project).as_posix(): path.read_bytes()
            for path in (project / "js").rglob("*")
            if path.is_file() and not is_passed_over(path.name)
        }
        overlay[CONFIGURE_IN_TREE] = _read_required(project / _CONFIGURE)
        folder = project / PATCH_FOLDER
        patches = (Patch.parse(name, _read_required(folder / name)) for name in _series(project))
        return cls(overlay, tuple(patches))

    def digest(self) -> str:
        """Identifies all that is put in the tree."""
        entries = [
            *sorted(self.overlay.items()),
            *(("diff", patch.diff) for patch in self.patches),
        ]
        return files.digest(repr([(name, files.digest(data)) for name, data in entries]).encode())

    def engine_digest(self) -> str:
        """Identifies what is compiled, which the tests are not."""
        compiled = {
            path: data for path, data in self.overlay.items() if not path.startswith(_TESTS)
        }
        return Module(compiled, self.patches).digest()

    def updates(self, project: Path, held: "Module") -> dict[str, Content]:
        """The files to write or remove, so that a project that holds `held` holds this."""
        before, after = held._in_project(), self._in_project()
        updates = {p: after.get(p) for p in {*before, *after} if before.get(p) != after.get(p)}
        names = [patch.name for patch in self.patches]
        if names != [patch.name for patch in held.patches]:
            updates[_SERIES] = _relisted(_series_lines(project), names)
        return updates

    def _in_project(self) -> dict[str, bytes]:
        own = {overlay_home(path): content for path, content in self.overlay.items()}
        return own | {f"{PATCH_FOLDER}/{patch.name}": patch.text() for patch in self.patches}


def is_passed_over(name: str) -> bool:
    """Whether a file under js/ is no part of the module."""
    return files.is_leftover(name) or name.endswith(".pyc")


def overlay_home(path_in_tree: str) -> str:
    """Where the project keeps one of our own files."""
    return _CONFIGURE if path_in_tree == CONFIGURE_IN_TREE else path_in_tree


def _series_lines(project: Path) -> list[str]:
    return _read_required(project / _SERIES).decode("utf-8-sig", "surrogateescape").splitlines()


def _name_in(line: str) -> str:
    return line.partition("#")[0].strip()


def _relisted(lines: list[str], names: list[str]) -> bytes:
    """The opening comment stays, and any other goes with the next patch that is still listed."""
    opening = list(itertools.takewhile(lambda line: not _name_in(line), lines))
    entries: dict[str, list[str]] = {}
    comments: list[str] = []
    for line in lines[len(opening) :]:
        if _name_in(line) in names:
            entries[_name_in(line)], comments = [*comments, line], []
        elif not _name_in(line):
            comments.append(line)
    listed = (line for name in names for line in entries.get(name, [name]))
    text = "".join(f"{line}\n" for line in (*opening, *listed, *comments))
    return text.encode(errors="surrogateescape")


def _series(project: Path) -> list[str]:
    names = [name for line in _series_lines(project) if (name := _name_in(line))]
    for name in names:
        if names.count(name) > 1:
            raise UserError(f"{project / _SERIES} lists {name} twice.", "Remove one of the lines.")
    return names


def _read_required(path: Path) -> bytes:
    content = files.read(path)
    if content is None:
        raise UserError(
            f"{path} is missing.",
            f"Restore it. If it is a patch that you dropped, take it out of {_SERIES}.",
        )
    return content
