# This Source Code Form is subject to the terms of the Mozilla Public
# License, v. 2.0. If a copy of the MPL was not distributed with this
# file, You can obtain one at http://mozilla.org/MPL/2.0/.

"""Finds code that takes a mitigation's switch from JitOptions, and so bypasses the policy."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import source_text

# A file, or one function or class in it, that may use the switches. None of them generates code.
KNOWN = {
    ("jit/JitOptions.h", "DefaultJitOptions"): "declares them",
    ("jit/JitOptions.cpp", "DefaultJitOptions::DefaultJitOptions"): "gives their defaults",
    ("jsapi.cpp", "JS_SetGlobalJitCompilerOption"): "an embedder's setter",
    ("jsapi.cpp", "JS_GetGlobalJitCompilerOption"): "an embedder's getter",
    ("jsapi.cpp", "JS::DisableSpectreMitigationsAfterInit"): "an embedder's setter",
    ("shell/js.cpp", "SetContextJITOptions"): "the shell's flags",
    ("shell/js.cpp", "ApplyBenchmarkMode"): "a flag of the shell that turns them off",
    ("jit/spectre/policy/Policy.cpp", None): "takes the policy's snapshot",
    ("jit/spectre/policy/ReadBack.cpp", None): "reports their state",
    ("jit/spectre/policy/Startup.cpp", None): "sets them from the prefs",
}


class Reader(NamedTuple):
    file: str
    line: int
    function: str

    @property
    def is_known(self) -> bool:
        return (self.file, self.function) in KNOWN or (self.file, None) in KNOWN


def find(source: Path) -> Iterator[Reader]:
    """Every use of a switch that does not go through the policy, known or not."""
    fields = re.findall(r"\b(spectre\w+)\s*[;={]", source_text.read(source / "jit/JitOptions.h"))
    if not fields:
        raise ValueError("jit/JitOptions.h declares no switch named spectre*")
    # In upstream's files the field's name is enough, so that an alias of JitOptions hides nothing.
    # Ours name the policy's fields too, and reach those of JitOptions through lists of them.
    names = "|".join(fields)
    upstream = re.compile(rf"(SPECTRE_POLICY\((?:[^()]|\(\))*\)\s*\.\s*)?\b(?:{names})\b")
    ours = re.compile(r"()\bJitOptions\s*\.\s*(?:spectre\w+|field)\b")
    for file in source_text.engine_files(source):
        is_ours = file.startswith("jit/spectre/")
        content = (source / file).read_bytes()
        words = ["JitOptions"] if is_ours else fields
        if b"spectre" not in content or not any(word.encode() in content for word in words):
            continue
        text = source_text.read(source / file)
        for match in (ours if is_ours else upstream).finditer(text):
            if not match[1]:
                line = text.count("\n", 0, match.start()) + 1
                yield Reader(file, line, source_text.definition_around(text, match.start()))
