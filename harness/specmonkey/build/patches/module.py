"""The hardening module as the project holds it: our own files, and the series of patches."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey.build import files
from specmonkey.errors import UserError

PATCH_FOLDER = "jit-patches"

_CONFIGURE = "moz.configure"
_CONFIGURE_IN_TREE = "js/src/jit/spectre/moz.configure"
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
            if path.is_file() and not files.is_leftover(path.name) and path.suffix != ".pyc"
        }
        overlay[_CONFIGURE_IN_TREE] = _read_required(project / _CONFIGURE)
        folder = project / PATCH_FOLDER
        patches = (Patch.parse(name, _read_required(folder / name)) for name in _series(folder))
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


def overlay_home(project: Path, path_in_tree: str) -> Path:
    """Where the project keeps one of our own files."""
    return project / (_CONFIGURE if path_in_tree == _CONFIGURE_IN_TREE else path_in_tree)


def _series(folder: Path) -> list[str]:
    lines = _read_required(folder / "series").decode("utf-8-sig", errors="replace").splitlines()
    names = [name for line in lines if (name := line.partition("#")[0].strip())]
    for name in names:
        if names.count(name) > 1:
            raise UserError(f"{folder / 'series'} lists {name} twice.", "Remove one of the lines.")
    return names


def _read_required(path: Path) -> bytes:
    content = files.read(path)
    if content is None:
        raise UserError(
            f"{path} is missing.",
            f"Restore it. If it is a patch that you dropped, take it out of {PATCH_FOLDER}/series.",
        )
    return content
