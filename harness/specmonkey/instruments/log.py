"""Reads an instrument's log, one JSON record a line, and tells whose code a place in it is."""

import functools
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from specmonkey.projects import supplied
from specmonkey.runners.shell.script import WASM_FLAGS, Script

# The file and first line of each script that Baseline or Ion compiled. An earlier shell gives none.
Compiled = Sequence[tuple[str, int]] | None

NONE_COMPILED = "never reached the JIT: none of its functions was compiled"
# Code that has no file, the engine's built-ins, and host.js.
_OTHERS_FILES = {"", "self-hosted", "-e"}

_Summary = TypeVar("_Summary", bound=BaseModel)
_Record = TypeVar("_Record", bound=BaseModel)


@dataclass
class Log(Generic[_Summary]):
    records: list[BaseModel] = field(default_factory=list)
    # A shell that crashed or was killed wrote none.
    summary: _Summary | None = None
    # Lines that are not records. Any of them may have been a finding.
    damaged: int = 0

    def of_kind(self, kind: type[_Record]) -> list[_Record]:
        return [record for record in self.records if isinstance(record, kind)]

    @property
    def summary_if_whole(self) -> _Summary | None:
        """None unless every line was read, and the summary was the last."""
        is_whole = self.summary and not self.damaged and self.records[-1] is self.summary
        return self.summary if is_whole else None


def read_log(content: bytes, summary: type[_Summary], *others: type[BaseModel]) -> Log[_Summary]:
    """Each of the models has a `kind`, by which a line names it."""
    parser = _parser_of(summary, *others)
    log: Log[_Summary] = Log()
    for line in content.splitlines():
        try:
            record = parser.validate_json(line.decode(errors="replace"))
        except ValidationError:
            log.damaged += 1
            continue
        log.records.append(record)
        if isinstance(record, summary):
            log.summary = record
    return log


@functools.cache
def _parser_of(*kinds: type[BaseModel]) -> TypeAdapter[BaseModel]:
    line: Any = Annotated[functools.reduce(operator.or_, kinds), Field(discriminator="kind")]
    return TypeAdapter(line)


class Site(BaseModel, frozen=True):
    """Where an instruction of JIT code came from."""

    # An inline cache has the tier that it serves. Trampolines and stubs are "shared".
    tier: str
    code: str
    op: str
    # Of the nearest script on the stack. In wasm, `line` is the bytecode offset.
    function: str
    file: str
    line: int
    # From 1, or 0 where it is not known.
    column: int = 0

    @property
    def subject(self) -> str:
        """Its op, or for code that has none the name of the code."""
        return self.op or self.code

    def in_sources_of(self, script: Script) -> Self:
        """In the user's file, where the shell ran a bundle."""
        if self.tier in WASM_FLAGS:
            return self
        file, line, _ = script.locate(self.file, self.line, self.column)
        return self.model_copy(update={"file": file, "line": line})


def is_users_file(file: str) -> bool:
    return file not in _OTHERS_FILES and not supplied.is_supplied(file)


def users_files_among(compiled: Compiled, script: Script) -> frozenset[str]:
    places = compiled or ()
    files = {script.locate(file, line).file for file, line in places}
    # A bundle begins with the bundler's lines, but the loops at its top level are the user's.
    if (program := script.program) and (program.path, 1) in places:
        files.add(f"./{program.file.relative_to(program.folder)}")
    return frozenset(filter(is_users_file, files))


def lacks_users_code(compiled: Compiled, script: Script, tiers: Iterable[str]) -> bool:
    """`tiers` are those in which any code was looked at."""
    if compiled is None or WASM_FLAGS.keys() & tiers:
        return False
    return not users_files_among(compiled, script)
