# This Source Code Form is subject to the terms of the Mozilla Public
# License, v. 2.0. If a copy of the MPL was not distributed with this
# file, You can obtain one at http://mozilla.org/MPL/2.0/.

"""Reads and validates the tables of verdicts beside this file; see docs/contribute/engine.md.

The files here run in Firefox's build, so they need only the standard library of Python 3.9.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent
FAMILIES = ("cacheir", "lir", "bytecode", "wasm-baseline", "stubs")
VERDICTS = ("none", "upstream", "ours", "fence")


class TableError(Exception):
    """A table is missing or malformed. The message has a line for each fault."""


class Row(NamedTuple):
    op: str
    verdict: str
    branches: bool
    reason: str
    # Why no script can run this branching op in the release shell; empty if one can.
    unreachable: str


def path_of(family: str, folder: Path = FOLDER) -> Path:
    return folder / f"{family}.tsv"


def read(family: str, folder: Path = FOLDER) -> dict[str, Row]:
    """The rows of one table, by op."""
    path = path_of(family, folder)
    try:
        lines = path.read_text(encoding="utf-8").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise TableError(f"{path} cannot be read: {error}") from error
    rows: dict[str, Row] = {}
    faults = []
    previous = ""
    for number, line in enumerate(lines, start=1):
        if not line or line.startswith("#"):
            continue
        try:
            row = _parse(line)
        except ValueError as error:
            faults.append(f"{path}:{number}: {error}")
            continue
        if row.op in rows:
            faults.append(f"{path}:{number}: {row.op} has a row already")
        elif row.op < previous:
            faults.append(f"{path}:{number}: {row.op} belongs before {previous}, in ASCII order")
        rows[row.op] = row
        previous = row.op
    if faults:
        raise TableError("\n".join(faults))
    return rows


def _parse(line: str) -> Row:
    fields = line.split("\t")
    if not 3 <= len(fields) <= 5:
        raise ValueError("a row has three to five fields, with one tab between them")
    op, verdict, branches, reason, unreachable = [*fields, "", ""][:5]
    if op.split() != [op]:
        raise ValueError(f"{op!r} is not the name of an op")
    if verdict not in VERDICTS:
        raise ValueError(f"{op}: the verdict is one of {', '.join(VERDICTS)}, not {verdict!r}")
    if branches not in ("yes", "no"):
        raise ValueError(f"{op}: branches is yes or no, not {branches!r}")
    if not reason.strip() and (branches == "yes" or verdict != "none"):
        raise ValueError(f"{op}: an op that branches, or is protected, needs a reason")
    if unreachable and branches == "no":
        raise ValueError(f"{op}: only an op that branches is marked unreachable")
    return Row(op, verdict, branches == "yes", reason, unreachable)


_TRAMPOLINES = {
    "ArraySort": "ArraySortTrampoline",
    "Bailout": "BailoutHandler",
    "BaselineInterpreter": "BaselineInterpreterEntryTrampoline",
    "Interpreter": "InterpreterStub",
    "IonGenericCall": "IonGenericCallStub",
    "IonGenericConstruct": "IonGenericCallStub",
    "TypedArraySort": "ArraySortTrampoline",
}
_WASM_STUBS = {
    " slow entry (": "Wasm.InterpEntry",
    " fast entry (": "Wasm.JitEntry",
    " slow exit (": "Wasm.ImportInterpExit",
    " fast exit (": "Wasm.ImportJitExit",
}
_ROUTINES = {
    *_TRAMPOLINES.values(),
    *_WASM_STUBS.values(),
    *("DebugTrapHandler", "DoubleToInt32ValueStub", "EnterJIT", "ExceptionTailStub"),
    *("Invalidator", "LazyLinkStub", "PreBarrier", "ProfilerExitFrameTailStub", "VMWrapper"),
    *("RegExpExecMatchStub", "RegExpExecTestStub", "RegExpMatcherStub", "RegExpSearcherStub"),
    "StringConcatStub",
}


def stub_of(op: str) -> str | None:
    """The row of stubs.tsv for what the checker lists as `stub:NAME`; None if it is unnamed.

    NAME is what profilers call the code.
    """
    kind, _, rest = op.removeprefix("stub:").removeprefix("Trampoline: ").partition(": ")
    if kind == "BaselineICFallback":
        return f"Fallback.{rest}"
    if kind == "WasmTrampoline":
        return next((stub for mark, stub in _WASM_STUBS.items() if mark in rest), None)
    name = kind.partition(" ")[0]
    return None if name in ("stub", "randpoline") else _TRAMPOLINES.get(name, name)


def is_routine(row: str) -> bool:
    """Whether `stub_of` gives this row of stubs.tsv for some code. The others are parts of code."""
    return row.startswith("Fallback.") or row in _ROUTINES
