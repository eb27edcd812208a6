"""Finds the files that the shell names, and the text of their lines."""

import functools
import os
import re
from pathlib import Path

from specmonkey.instruments.scripts import name_of
from specmonkey.printable import readable
from specmonkey.projects.bundles import JS_LINE_BREAK, Position

_MAX_FILE_BYTES = 64 * 2**20
# A minified script is one long line.
_MAX_LINE_LENGTH = 200
# The engine names evaluated code and wasm modules after the file that made them.
_MADE_BY = re.compile(r"(?P<file>.+?)(?P<how> line \d+ > .+)", re.DOTALL)


class Sources:
    def __init__(self) -> None:
        self._paths: dict[str, Path] = {}
        self._lines: dict[str, list[str]] = {}
        # Lines of files that only a package's own source map holds.
        self._mapped: dict[tuple[str, int], str] = {}
        self._name = functools.cache(self._name_of)

    def name(self, folder: Path, suite: str, position: Position) -> str:
        """One name for each file, however it was loaded. What is no file keeps the shell's name."""
        name = self._name(folder, suite, position.file, position.text is not None)
        if position.text is not None:
            self._mapped[name, position.line] = position.text
        return name

    def _name_of(self, folder: Path, suite: str, file: str, is_mapped: bool) -> str:
        path = Path(os.path.normpath(folder / file))
        # Unlike `Path.is_file`, this takes any name that a script gives to code it evaluates.
        if not is_mapped and not os.path.isfile(path):  # noqa: PTH113
            if made := _MADE_BY.fullmatch(file):
                return self._name(folder, suite, made["file"], False) + readable(made["how"])
            return readable(file)
        if suite and path.is_relative_to(folder):
            name = readable(f"{suite}/{path.relative_to(folder)}")
        else:
            name = name_of(path)
        self._paths[name] = path
        return name

    def text(self, name: str, line: int) -> str | None:
        if name not in self._lines:
            self._lines[name] = _read_lines(self._paths[name]) if name in self._paths else []
        lines = self._lines[name]
        text = lines[line - 1] if 0 < line <= len(lines) else self._mapped.get((name, line))
        return None if text is None else text.strip()[:_MAX_LINE_LENGTH]


def _read_lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            return []
        return JS_LINE_BREAK.split(path.read_bytes().decode("utf-8-sig", errors="replace"))
    except OSError:
        return []
