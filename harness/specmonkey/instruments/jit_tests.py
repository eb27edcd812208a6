"""Makes scripts of Firefox's jit-tests. Upstream's own library says how each runs, and ends."""

import contextlib
import functools
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from specmonkey.build import SourceTree
from specmonkey.build.jit_tests import TESTS, Selection, all_tests
from specmonkey.runners.shell.script import Script

_LIBRARY = "js/src/tests/lib"
# The defaults of upstream's runner.
_OPTIONS = SimpleNamespace(
    valgrind=False,
    valgrind_all=False,
    test_reflect_stringify=None,
    ignore_timeouts=set(),
    unusable_error_status=False,
)
# This variant runs a copy of the same code, and would copy the checker's breakpoints with it.
_COPIES_CODE = "--setpref=wasm_test_serialization=true"
# The prologue has a loop. Were it compiled, every test would seem to have reached the JIT.
# It is given with -f, since the shell runs a -p before any -e.
_HOLD_JIT = """
    globalThis.heldOptions = getJitCompilerOptions();
    setJitCompilerOption("blinterp.warmup.trigger", 1000000);
    setJitCompilerOption("baseline.warmup.trigger", 1000000);
"""
_RELEASE_JIT = """
    setJitCompilerOption("blinterp.warmup.trigger", heldOptions["blinterp.warmup.trigger"]);
    setJitCompilerOption("baseline.warmup.trigger", heldOptions["baseline.warmup.trigger"]);
    delete globalThis.heldOptions;
"""


def tree_of(file: Path) -> Path | None:
    """The Firefox tree of which `file` is a jit-test, if there is one."""
    for root in file.resolve().parents:
        if file.resolve().is_relative_to(root / TESTS) and (root / _LIBRARY).is_dir():
            return root
    return None


def sample(source: SourceTree, count: int, seed: int, shell: Path) -> list[Script]:
    # Without ours, so that a seed keeps its sample as the corpus grows.
    upstreams = [test for test in all_tests(source) if not test.startswith("spectre/")]
    root = source.path.resolve()
    return [
        script
        for test in Selection(count=count, seed=seed).among(upstreams)
        for script in scripts_of(root, root / TESTS / test, shell, even_if_slow=False)
    ]


def scripts_of(root: Path, file: Path, shell: Path, *, even_if_slow: bool) -> list[Script]:
    """One for each variant that the test's `|jit-test|` line asks for."""
    jittests, tests = _upstream_modules(root)
    name = file.relative_to(root / TESTS).as_posix()
    with contextlib.redirect_stdout(sys.stderr):
        test = jittests.JitTest.from_file(str(file), _OPTIONS)
    if test.slow and not even_if_slow:
        return [Script(name, file.parent, left_out="is marked slow, and was left out")]
    prologue = ["-e", _HOLD_JIT, "-f", f"{jittests.LIB_DIR}prologue.js", "-e", _RELEASE_JIT]
    return [
        Script(
            name,
            file.parent,
            # The last argument is a folder for a cache, which is off.
            variant.command(prologue, jittests.LIB_DIR, jittests.MODULE_DIR, ""),
            " ".join(variant.jitflags[len(test.jitflags) :]),
            tests.get_environment_overlay(str(shell), None),
            failure=functools.partial(_failure, jittests, variant),
        )
        for variant in test.copy_variants([[]])
        if _COPIES_CODE not in variant.jitflags[len(test.jitflags) :]
    ]


def _failure(jittests: ModuleType, test: Any, status: int, ending: str, errors: str) -> str | None:
    verdict = jittests.check_output("", errors, status, False, test, _OPTIONS)
    if verdict is jittests.OutputStatus.SKIPPED:
        return "skipped itself"
    if verdict:
        return None
    return ending if status else "ended without the error that it expects"


@functools.cache
def _upstream_modules(root: Path) -> tuple[ModuleType, ModuleType]:
    package = ModuleType(f"firefox_tests_{len(sys.modules)}")
    package.__path__ = [str(root / _LIBRARY)]
    sys.modules[package.__name__] = package
    # The import replaces `relpath`, and would leave bytecode in the tree.
    kept = os.path.relpath, sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        return (
            importlib.import_module(".jittests", package.__name__),
            importlib.import_module(".tests", package.__name__),
        )
    finally:
        os.path.relpath, sys.dont_write_bytecode = kept
