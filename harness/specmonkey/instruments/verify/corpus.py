"""The project's own scripts for the checker.

The corpus has a case for each access kind, whose header says what to expect of it. The ops' scripts
are jit-tests that bring the other branching ops to run, and have no row in the matrix.
"""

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

_FOLDER = project_dir() / "js/src/jit-test/tests/spectre"
# As a kind, it stands for all the ops' scripts.
_ALL_OPS = "ops"
_COOKIE = "|jit-test|"
_SKIPPED = 59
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


def choose(kinds: Sequence[str] = (), *, with_ops: bool = False) -> tuple[list[Case], list[Script]]:
    """The cases and the ops' scripts that `kinds` names. By default, every case."""
    cases = {path.stem: path for path in sorted(_FOLDER.glob("corpus/*.js"))}
    if not cases:
        raise UserError(f"There is no corpus in {_FOLDER / 'corpus'}.", "Install specmonkey again.")
    ops = {f"{_ALL_OPS}/{path.stem}": path for path in sorted(_FOLDER.glob("ops/*.js"))}
    known = [*cases, *([_ALL_OPS] if ops else []), *ops]
    named = {names.resolve(kind.removesuffix(".js"), known, "kind") for kind in kinds}
    named = named or {*cases, *(ops if with_ops else ())}
    chosen_ops = [name for name in ops if named & {name, _ALL_OPS}]
    return (
        [parse_case(path, _text_of(path)) for kind, path in cases.items() if kind in named],
        [script for name in chosen_ops for script in op_scripts(name, ops[name])],
    )


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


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


def op_scripts(name: str, path: Path) -> list[Script]:
    """One for each variant that its `|jit-test|` line asks for.

    Upstream's library reads such lines too, but needs Firefox's source, and `--engine` has none.
    """
    first_line = _text_of(path).partition("\n")[0]
    flags: list[str] = []
    variants: list[list[str]] = [[]]
    load = "-f"
    for part in filter(None, map(str.strip, first_line.partition(_COOKIE)[2].split(";"))):
        if part.startswith("--"):
            flags.append(part)
        elif part.startswith("-P "):
            flags.append(f"--setpref={part.removeprefix('-P ').strip()}")
        elif part.startswith("test-also="):
            variants.append(part.removeprefix("test-also=").split())
        elif part.startswith("skip-if:"):
            flags += ["-e", f"if ({part.removeprefix('skip-if:')}) quit({_SKIPPED})"]
        elif part == "module":
            load = "-m"
        else:
            why = f"has a directive that verify does not know: {part}"
            return [Script(name, path.parent, left_out=why)]
    return [
        Script(
            name,
            path.parent,
            [*flags, *variant, load, path.name],
            " ".join(variant),
            failure=_op_failure,
            wants_both_wasm_tiers=not any("--wasm-compiler" in flag for flag in flags + variant),
        )
        for variant in variants
    ]


def _op_failure(status: int, ending: str, errors: str) -> str | None:
    if status == _SKIPPED:
        return "skipped itself"
    return ending if status else None
