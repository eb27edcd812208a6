"""One of the user's scripts, ready for the shell."""

import codecs
import functools
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey.projects import supplied
from specmonkey.projects.bundles import Position, SourceMap


@dataclass(frozen=True)
class Program:
    file: Path
    is_module: bool
    # Every file of the user's and of their packages that it is known to reach, itself included.
    inputs: tuple[Path, ...]
    # Of those files, wherever they lie. Empty for a script that stands alone.
    digest: str = ""
    # None if the shell can load the files as they are.
    bundle: Path | None = None
    source_map: SourceMap | None = field(default=None, repr=False, compare=False)
    # For a bundle. Other scripts run beside themselves, where `load` and `import` expect.
    working_folder: Path | None = None
    # Why it cannot be run at all.
    failure: str | None = None

    @property
    def folder(self) -> Path:
        """The one to run it in."""
        return self.working_folder or self.file.parent

    @property
    def path(self) -> str:
        """What the shell is to load, from `folder`."""
        return str(self.bundle) if self.bundle else f"./{self.file.name}"

    @functools.cached_property
    def is_beyond_load(self) -> bool:
        """Unlike -f, `load` takes no `#!` after a byte-order mark, and no relative `import()`."""
        if self.is_module:
            return False
        text = self.file.read_bytes()
        return text.startswith(codecs.BOM_UTF8 + b"#!") or bool(re.search(rb"\bimport\s*\(", text))

    def locate(self, file: str, line: int, column: int = 0) -> Position:
        """Where a place that the shell names lies in the sources."""
        if self.source_map and file == self.path:
            found = self.source_map.locate(line, column) or Position(supplied.BY_BUNDLER, 0)
            return found._replace(file=supplied.shorten(found.file))
        # Evaluated code and wasm are named for the line that made them.
        return Position(self.translate(file) if " line " in file else supplied.shorten(file), line)

    def translate(self, text: str) -> str:
        """Likewise for a message or a stack, with paths that start from `folder`."""
        if self.bundle:
            place = rf"{re.escape(self.path)}(:| line )(\d+)(?::(\d+))?"
            text = re.sub(place, self._original_place, text)
            text = self._any_input.sub(lambda found: self._relative(found[0]), text)
        return supplied.without_frames(supplied.shorten(text))

    def _original_place(self, place: re.Match[str]) -> str:
        separator, line, column = place.groups("0")
        found = self.locate(self.path, int(line), int(column))
        return f"{self._relative(found.file)}{separator}{found.line}"

    def _relative(self, file: str) -> str:
        return os.path.relpath(file, self.folder.resolve()) if file.startswith("/") else file

    @functools.cached_property
    def _any_input(self) -> re.Pattern[str]:
        return re.compile("|".join(re.escape(str(file)) for file in self.inputs))
