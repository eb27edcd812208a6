"""A bundle that esbuild made: its file in the cache, and the map back to the user's lines."""

import bisect
import functools
import re
import time
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from specmonkey.build.locking import locked
from specmonkey.errors import UserError
from specmonkey.files import digest, write_atomically
from specmonkey.paths import cache_dir

JS_LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029]")
# Longer than any run. Each edit of a project leaves a bundle behind.
_KEPT_SECONDS = 14 * 24 * 3600


class Position(NamedTuple):
    file: str
    line: int
    # The line itself, where only a package's own source map holds that file.
    text: str | None = None


class _Source(BaseModel, frozen=True):
    file: str
    text: str | None

    @functools.cached_property
    def lines(self) -> list[str]:
        return JS_LINE_BREAK.split(self.text) if self.text else []


class SourceMap(BaseModel, frozen=True):
    sources: list[_Source]
    # For each line of the bundle, from which column on it has which source and line. All but the
    # source's index count from 1.
    lines: list[list[tuple[int, int, int]]]

    def locate(self, line: int, column: int) -> Position | None:
        """None for code that the bundler added."""
        spans = self.lines[line - 1] if 0 < line <= len(self.lines) else []
        if not spans:
            return None
        after = bisect.bisect_right(spans, column, key=lambda span: span[0])
        _, index, original = spans[max(after - 1, 0)]
        source = self.sources[index]
        text = source.lines[original - 1] if original <= len(source.lines) else None
        return Position(source.file, original, text)


class Bundle(BaseModel, frozen=True):
    code: str
    source_map: SourceMap

    def keep(self) -> Path:
        """Stores it at a path that is named for its content.

        The path lies in the script's heap, so it must be the same in every run for `verify` to
        repeat.
        """
        content = self.code.encode()
        folder = cache_dir() / "programs" / "bundles"
        bundle = folder / f"{digest(content)[:24]}.mjs"
        with locked(folder):
            for other in folder.glob("*.mjs"):
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    other.unlink()
            try:
                # The user's code may be private.
                write_atomically(bundle, content, 0o600, sync=False)
            except OSError as error:
                raise UserError(
                    f"Cannot write a bundle to {folder}: {error.strerror}.",
                    "Free some space there.",
                ) from error
        return bundle
