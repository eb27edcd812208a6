"""The corpus: a script for each access kind, whose header says what to expect of it."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from specmonkey import names
from specmonkey.errors import UserError
from specmonkey.paths import project_dir
from specmonkey.runners.shell.script import WASM_FLAGS, Script

TIERS = ("baseline", "ion", *WASM_FLAGS, "regexp")

_FOLDER = "js/src/jit-test/tests/spectre/corpus"
_FIELD = re.compile(r"(tiers|upstream|needs|callee)\s*:(.*)")


@dataclass(frozen=True)
class Case:
    path: Path
    title: str
    tiers: tuple[str, ...]
    # The tiers in which the `upstream` preset has findings.
    gaps: frozenset[str]
    # The tiers that are safe with every mitigation off.
    needs_none: frozenset[str]
    # The functions that hold the access under test.
    functions: frozenset[str] = frozenset({"access"})

    @property
    def kind(self) -> str:
        return self.path.stem

    def scripts(self) -> list[Script]:
        """A run for each wasm tier. Any one run passes through all the other tiers."""
        flags = [[WASM_FLAGS[tier]] for tier in self.tiers if tier in WASM_FLAGS] or [[]]
        return [
            Script(self.kind, self.path.parent, [*flag, "-f", self.path.name], " ".join(flag))
            for flag in flags
        ]


def files() -> dict[str, Path]:
    """By kind."""
    folder = project_dir() / _FOLDER
    found = {path.stem: path for path in sorted(folder.glob("*.js"))}
    if not found:
        raise UserError(f"There is no corpus in {folder}.", "Install specmonkey again.")
    return found


def load_corpus(kinds: Sequence[str] = ()) -> list[Case]:
    """The cases named in `kinds`, or all."""
    known = files()
    chosen = {names.resolve(kind.removesuffix(".js"), known, "kind") for kind in kinds}
    return [
        parse_case(path, path.read_text(encoding="utf-8-sig", errors="replace"))
        for kind, path in known.items()
        if kind in chosen or not chosen
    ]


def parse_case(path: Path, text: str) -> Case:
    try:
        return _parse_header(path, text)
    except ValueError as error:
        raise UserError(
            f"The header of {path} is wrong: {error}.",
            "Correct it; docs/verify/checker.md gives the format.",
        ) from error


def _parse_header(path: Path, text: str) -> Case:
    comments = itertools.takewhile(lambda line: line.startswith("//"), text.split("\n"))
    title, *lines = [line.removeprefix("//").strip() for line in comments] or [""]
    if not title or _FIELD.match(title):
        raise ValueError("its first line must be a comment with the title")
    fields: dict[str, list[str]] = {}
    for match in filter(None, map(_FIELD.match, lines)):
        if match[1] in fields:
            raise ValueError(f"it has two `{match[1]}:` lines")
        fields[match[1]] = match[2].replace(",", " ").split()
    for name in ("tiers", "upstream"):
        if not fields.get(name):
            raise ValueError(f"it lacks `{name}:`")
    tiers = _among(fields["tiers"], TIERS)
    gaps = () if fields["upstream"] == ["holds"] else _scope(fields["upstream"], "gap", tiers)
    needs_none = _scope(fields["needs"], "none", tiers) if "needs" in fields else ()
    functions = frozenset({"access", *fields.get("callee", ())})
    return Case(path, title, tiers, frozenset(gaps), frozenset(needs_none), functions)


def _scope(words: list[str], keyword: str, tiers: tuple[str, ...]) -> tuple[str, ...]:
    """The tiers that `KEYWORD` or `KEYWORD in TIER...` covers."""
    if words == [keyword]:
        return tiers
    if words[:2] == [keyword, "in"] and words[2:]:
        return _among(words[2:], tiers)
    raise ValueError(f"`{' '.join(words)}` is not `{keyword}` or `{keyword} in TIER...`")


def _among(words: list[str], tiers: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if word not in tiers:
            raise ValueError(f"`{word}` is not one of the tiers {', '.join(tiers)}")
    return tuple(tier for tier in tiers if tier in words)
