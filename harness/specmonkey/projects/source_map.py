"""Finds the line of the user's that a place in a bundle came from."""

import bisect
import functools
import re
from typing import NamedTuple

from pydantic import BaseModel

JS_LINE_BREAK = re.compile(r"\r\n|[\n\r\u2028\u2029]")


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
