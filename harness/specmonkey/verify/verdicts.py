"""The engine's tables of verdicts, through the reader that its build uses."""

import functools
import re
import runpy
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from specmonkey.errors import UserError
from specmonkey.paths import project_dir

_READER = "js/src/jit/spectre/verdicts/tables.py"

# By the name that the checker gives each family: that of its table, and its title.
FAMILIES = {
    "cacheir": ("cacheir", "CacheIR"),
    "lir": ("lir", "LIR"),
    "bytecode": ("bytecode", "bytecode"),
    "wasm-baseline": ("wasm-baseline", "wasm baseline"),
    "stub": ("stubs", "stubs"),
}

# Where the two names differ in more than their spelling. Some stand for two ops with one emitter.
_OTHER_WASM_NAMES = {
    "memory.atomic.notify": ["notify"],
    "memory.atomic.wait32": ["i32wait"],
    "memory.atomic.wait64": ["i64wait"],
    "ref.cast": ["refcast", "refcastnull"],
    "ref.test": ["reftest", "reftestnull"],
    "select": ["selectnumeric", "selecttyped"],
}


class Row(Protocol):
    verdict: str
    branches: bool
    # Why no script can run it in the release shell, or empty.
    unreachable: str


@functools.cache
def _reader() -> dict[str, Any]:
    return runpy.run_path(str(project_dir() / _READER))


@functools.cache
def table(family: str) -> Mapping[str, Row]:
    name, _ = FAMILIES[family]
    try:
        rows: Mapping[str, Row] = _reader()["read"](name)
    except _reader()["TableError"] as error:
        raise UserError(str(error), "Correct the table, or install specmonkey again.") from error
    return rows


def ops_of(family: str, logged: Iterable[str]) -> set[str]:
    """The family's ops among those that the checker logged, as its table spells them."""
    names = {op.removeprefix(f"{family}:") for op in logged if op.startswith(f"{family}:")}
    if family == "stub":
        return set(filter(None, map(_reader()["stub_of"], names)))
    if family == "wasm-baseline":
        return {op for name in names for op in _wasm_ops(name) or [name]}
    # Ion's prologue is no op of LIR. What branches in it, wasm's, has a row among the stubs.
    return names - {"Prologue"} if family == "lir" else names


def _wasm_ops(name: str) -> list[str]:
    """The checker has the name of the text format, and the table that of the engine's enum."""
    reordered = re.sub(r"rmw(\d*)\.([a-z]+)", r"\2\1", name)
    keys = _OTHER_WASM_NAMES.get(name, [re.sub(r"[._]", "", reordered).lower()])
    return [op for op in table("wasm-baseline") if op.rpartition("::")[2].lower() in keys]


def is_told_apart(family: str, op: str) -> bool:
    """The checker knows a stub by its routine, and not by the functions that emit its parts."""
    return family != "stub" or bool(_reader()["is_routine"](op))
