# This Source Code Form is subject to the terms of the Mozilla Public
# License, v. 2.0. If a copy of the MPL was not distributed with this
# file, You can obtain one at http://mozilla.org/MPL/2.0/.

"""Lists the ops of each family, from a Firefox tree's js/src alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import source_text


def _entries(path: Path) -> dict[str, str]:
    """The text of each entry in a YAML list of ops, by its name."""
    entries = re.split(r"^-(?=\s)", source_text.read(path), flags=re.MULTILINE)[1:]
    named: dict[str, str] = {}
    for entry in entries:
        name = re.search(r"^ {1,2}name:\s*[\"']?(\w+)", entry, re.MULTILINE)
        if not name:
            raise ValueError(f"{path} has an entry without a name: {entry.strip()[:60]}")
        named[name[1]] = named.get(name[1], "") + entry
    return named


def _cacheir(source: Path) -> set[str]:
    return set(_entries(source / "jit/CacheIROps.yaml"))


def _lir(source: Path) -> set[str]:
    """As GenerateLIRFiles.py makes LIR_OPCODE_LIST, which classes written by hand are in too."""
    generates = re.compile(r"^ +generate_lir:(?! *false\b)", re.MULTILINE)
    mir = _entries(source / "jit/MIROps.yaml")
    generated = {name for name, entry in mir.items() if generates.search(entry)}
    return {*_entries(source / "jit/LIROps.yaml"), *generated}


def _bytecode(source: Path) -> set[str]:
    """The opcodes, and the parts around them that Baseline names for profilers."""
    opcodes = re.findall(
        r"\bMACRO\(\s*([A-Za-z]\w*)\s*,", source_text.read(source / "vm/Opcodes.h")
    )
    generator = source_text.read(source / "jit/BaselineCodeGen.cpp")
    return {*opcodes, *re.findall(r'recordOffset\(masm,\s*"(\w+)"', generator)}


def _wasm_baseline(source: Path) -> set[str]:
    text = source_text.read(source / "wasm/WasmBaselineCompile.cpp")
    body = text.partition("\nbool BaseCompiler::emitBody(")[2].partition("\n}")[0]
    cases = re.findall(r"\bcase\b[^:]*?\b(\w*Op::\w+)", body)
    return {"Prologue", *cases} if cases else set()


_GENERATOR = re.compile(r"Jit(?:Runtime|Zone)::generate\w+")
_NEW_ASSEMBLER = re.compile(
    r"^ +(?:[\w:]+<)?[\w:]*(?<!RegExp)MacroAssembler>? +\w+ *[(;{=]"
    r"|\b(?:new|js_new<|new_<|MakeUnique<) ?[\w:]*(?<!RegExp)MacroAssembler>?[({]",
    re.MULTILINE,
)
# Far quicker to search for, and in every file where those two match.
_HINTS = (
    re.compile(rb"Jit(?:Runtime|Zone)::generate"),
    re.compile(rb"MacroAssembler>?(?: +\w+ *[(;{=]|[({])"),
)


def _stub_name(file: str, function: str) -> str:
    name = re.sub(r"^[Gg]enerate(?=[A-Z])", "", function.rpartition("::")[2])
    return f"Wasm.{name}" if file.startswith("wasm/") else name


def _generators(source: Path) -> Iterator[str]:
    """Code needs an assembler: a new stub makes its own, or joins those that share one."""
    for file in source_text.engine_files(source):
        content = (source / file).read_bytes()
        if file.startswith("jit/spectre/") or not any(hint.search(content) for hint in _HINTS):
            continue
        text = source_text.read(source / file)
        for function in source_text.definitions(text).values():
            if _GENERATOR.search(function):
                yield _stub_name(file, function)
        for match in _NEW_ASSEMBLER.finditer(text):
            yield _stub_name(file, source_text.definition_around(text, match.start()))


def _functions(source: Path, file: str, pattern: str) -> list[str]:
    names = source_text.definitions(source_text.read(source / file)).values()
    return [match[1] for match in (re.fullmatch(pattern, name) for name in names) if match]


def _stubs(source: Path) -> set[str]:
    wasm = r"(?:\w+::)*Generate(\w+)"
    groups = (
        ("Fallback", "jit/BaselineIC.cpp", r"FallbackICCodeCompiler::emit_(\w+)"),
        ("RegExp", "irregexp/RegExpNativeMacroAssembler.cpp", r"SMRegExpMacroAssembler::(\w+)"),
        ("Wasm", "wasm/WasmStubs.cpp", wasm),
        ("Wasm", "wasm/WasmFrameIter.cpp", wasm),
    )
    return {
        *_generators(source),
        *(f"{group}.{name}" for group, *where in groups for name in _functions(source, *where)),
    }


LISTERS: dict[str, Callable[[Path], set[str]]] = {
    "cacheir": _cacheir,
    "lir": _lir,
    "bytecode": _bytecode,
    "wasm-baseline": _wasm_baseline,
    "stubs": _stubs,
}
