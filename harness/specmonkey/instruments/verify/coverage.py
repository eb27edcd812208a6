"""Which of the ops that can branch a run met, by the engine's tables of verdicts."""

import functools
import re
import runpy
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol

from pydantic import BaseModel

from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.paths import project_dir

# The engine's build reads the tables with it too.
_READER = "js/src/jit/spectre/rules/verdicts/tables.py"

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


class OpVerdict(Protocol):
    verdict: str
    branches: bool
    # Why no script can run it in the release shell, or empty.
    unreachable: str


class Coverage(BaseModel, frozen=True):
    """Of one family's branching ops. An op is met if a branch of it was checked."""

    # These two are the ops that a script can reach.
    met: list[str]
    never_met: list[str]
    # The others, with the reason.
    unreachable: dict[str, str]
    # Met, although its row says that it has no branch or is unreachable, or it has no row.
    unexpected: list[str]
    # Parts of stubs, of which the checker cannot tell whether it met them.
    not_told_apart: list[str] = []

    @property
    def reachable(self) -> int:
        return len(self.met) + len(self.never_met)

    @classmethod
    def of(
        cls, rows: Mapping[str, OpVerdict], met: set[str], parts: Collection[str] = ()
    ) -> "Coverage":
        reachable = {op for op, row in rows.items() if row.branches and not row.unreachable}
        untold = reachable.intersection(parts) - met
        return cls(
            met=sorted(reachable & met),
            never_met=sorted(reachable - met - untold),
            unreachable={op: row.unreachable for op, row in rows.items() if row.unreachable},
            unexpected=sorted(met - reachable),
            not_told_apart=sorted(untold),
        )


def by_family(logged: set[str]) -> dict[str, Coverage]:
    """From the ops that the checker logged. A table that cannot be read costs no finding."""
    coverage = {}
    for family in FAMILIES:
        try:
            rows = table(family)
        except UserError as error:
            progress.say(f"No coverage for {family}: {error.cause}")
            continue
        parts = [op for op in rows if not _is_told_apart(family, op)]
        coverage[family] = Coverage.of(rows, ops_of(family, logged), parts)
    return coverage


@functools.cache
def _reader() -> dict[str, Any]:
    return runpy.run_path(str(project_dir() / _READER))


@functools.cache
def table(family: str) -> Mapping[str, OpVerdict]:
    name, _ = FAMILIES[family]
    try:
        rows: Mapping[str, OpVerdict] = _reader()["read"](name)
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


def _is_told_apart(family: str, op: str) -> bool:
    """The checker knows a stub by its routine, and not by the functions that emit its parts."""
    return family != "stub" or bool(_reader()["is_routine"](op))
