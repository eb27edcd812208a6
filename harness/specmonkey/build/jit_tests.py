"""Runs upstream's jit-test suite, ours among it, and tells new failures from upstream's own."""

import os
import random
import re
import shlex
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath

from specmonkey import catalogue
from specmonkey.build import progress
from specmonkey.build.patches import applying
from specmonkey.build.products import building, recipes
from specmonkey.build.products.building import Product
from specmonkey.build.source import trees
from specmonkey.build.source.trees import SourceTree
from specmonkey.catalogue import Prefs, without_stray_variables
from specmonkey.errors import UserError
from specmonkey.targets import Target

KNOWN_FAILURES = {
    "gc/helper-thread-params.js": "expects 3 helper threads, which two cores do not give",
    "wasm/simd/const-arm64-vixl-codegen.js": "expects a brk that upstream's release build lacks",
}

# Upstream's own limit for one test, in seconds.
TIME_LIMIT = 150
_FENCES_SLOWDOWN = 20
_POLINE_SLOWDOWN = 2

# Tests that compare the machine code with a listing of their own.
_EXACT_ASSEMBLY = (
    "wasm/bce-x64-ion-codegen.js",
    "wasm/binop-divrem-with-constant-x64-ion-codegen.js",
    "wasm/binop-x64-ion-codegen.js",
    "wasm/binop-x64-ion-folding.js",
    "wasm/bug1693500.js",
    "wasm/lazy-tiering-codegen.js",
    "wasm/simd/avx2-x64-ion-codegen.js",
    "wasm/simd/binop-x64-ion-codegen.js",
    "wasm/simd/bitselect-x64-ion-codegen.js",
    "wasm/simd/cmp-x64-ion-codegen.js",
    "wasm/simd/const-x64-ion-codegen.js",
    "wasm/simd/neg-abs-not-x64-ion-codegen.js",
    "wasm/simd/pairwise-x64-ion-codegen.js",
    "wasm/simd/reduce-x64-ion-codegen.js",
    "wasm/simd/shift-x64-ion-codegen.js",
    "wasm/simd/shuffle-x86-ion-codegen.js",
    "wasm/simd/splat-x64-ion-codegen.js",
    "wasm/widening-i32-after-call.js",
)


_SUITE = "js/src/jit-test"
TESTS = f"{_SUITE}/tests"
_RESULT = re.compile(rf"^TEST-(PASS|UNEXPECTED-FAIL) \| {TESTS}/(.+?) \| (.*)$", re.M)
_FINISHED = re.compile(r"^(PASSED ALL|FAILURES:)$", re.M)
_INTERRUPTED = "Test execution interrupted by user"
# Starts upstream's runner, which has no option to leave out `test-also` and `test-join`.
_WITHOUT_VARIANTS = """
import runpy, sys
del sys.argv[0]
runner = runpy.run_path(sys.argv[0])
runner["jittests"].JitTest.copy_variants = lambda test, _: [test]
runner["main"](sys.argv[1:])
"""


@dataclass(frozen=True)
class Selection:
    """The named tests and folders, or all; then a seeded sample of `count` of them.

    To these is added a seeded sample of `rest` tests from those not named.
    """

    names: Sequence[str] = ()
    count: int | None = None
    seed: int = 0
    rest: int = 0

    def among(self, tests: list[str]) -> list[str]:
        if self.rest and not self.names:
            raise UserError(
                "--rest adds to the named tests, and none is named.",
                "Name files or folders, or use --slice for a sample of the whole suite.",
            )
        named = {test for name in self.names for test in _named(tests, name)} or set(tests)
        others = set(tests) - named
        return sorted(self._sample(named, self.count) + self._sample(others, self.rest))

    def _sample(self, tests: set[str], count: int | None) -> list[str]:
        if count is None or count >= len(tests):
            return list(tests)
        return random.Random(self.seed).sample(sorted(tests), count)


@dataclass(frozen=True)
class Judgement:
    passed: int
    slow: int
    upstream_failures: Mapping[str, str]
    new_failures: Mapping[str, str]


@dataclass(frozen=True)
class RunnerResults:
    passed: frozenset[str]
    """With those that skipped themselves, which upstream's runner reports as passed."""
    failed: Mapping[str, str]
    """Each failing test's message."""


def time_limit(prefs: Prefs, target: Target) -> int:
    if prefs[catalogue.FENCES]:
        return TIME_LIMIT * _FENCES_SLOWDOWN
    return TIME_LIMIT * (_POLINE_SLOWDOWN if catalogue.has_heavy_option(prefs) else target.slowdown)


def exempt(prefs: Prefs) -> dict[str, str]:
    tests: dict[str, str] = {}
    if prefs[catalogue.FENCES]:
        tests |= dict.fromkeys(_EXACT_ASSEMBLY, "it expects exact assembly, with no fences")
    guards_objects = prefs[catalogue.MITIGATIONS["object_mitigations"].pref]
    if guards_objects and not prefs[catalogue.UPSTREAM_CODEGEN]:
        tests["wasm/gc/ref-gvn.js"] = "it expects Ion to drop a cast that a branch has decided"
    return tests


def judge(
    selection: Selection,
    flags: Sequence[str],
    *,
    source: Path | None = None,
    engine: Path | None = None,
    against_unpatched: bool = False,
    debug: bool = False,
    simulated: bool = False,
    shell_args: Sequence[str] = (),
    once: bool = False,
    time_limit: int = TIME_LIMIT,
    exempt: Mapping[str, str] | None = None,
) -> Judgement:
    """Tests our shell, or else `engine` with the tests that the tree holds now.

    `flags` are for that shell alone, and `shell_args` for the unpatched one too.
    `exempt` holds the tests that cannot pass under `flags`, with the reason.
    """
    tree = trees.ensure_tree(source)
    if engine is None:
        applying.ensure_applied(tree, trees.module_for("patched"))
    source_tree = trees.ensure_source(source)
    tests = selection.among(all_tests(source_tree))
    recipe = recipes.shell(debug=debug, simulated=simulated)
    shell = engine.absolute() if engine else building.ensure(recipe, source).path
    results = run(source_tree, shell, [*flags, *shell_args], tests, once=once, limit=time_limit)
    excused = KNOWN_FAILURES
    if against_unpatched and results.failed:
        upstreams = recipes.shell(patched=False, debug=debug, simulated=simulated)
        unpatched, failing = building.ensure(upstreams, source), list(results.failed)
        excused = _failures_of_unpatched(
            unpatched, source_tree.version, shell_args, failing, once=once, limit=time_limit
        )
    excused = {**excused, **(exempt or {})}
    return Judgement(
        passed=len(results.passed),
        slow=len(tests) - len(results.passed) - len(results.failed),
        upstream_failures={test: excused[test] for test in results.failed if test in excused},
        new_failures={test: why for test, why in results.failed.items() if test not in excused},
    )


def all_tests(source: SourceTree) -> list[str]:
    folder = source.path / TESTS
    return sorted(
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*.js")
        if path.name not in ("shell.js", "browser.js") and path.is_file()
    )


def run(
    source: SourceTree,
    shell: Path,
    flags: Sequence[str],
    tests: Sequence[str],
    *,
    once: bool = False,
    limit: int = TIME_LIMIT,
) -> RunnerResults:
    with tempfile.TemporaryDirectory(prefix="specmonkey-") as name:
        folder = Path(name)
        log = folder / "log"
        (folder / "tests").write_text("".join(f"{test}\n" for test in tests))
        command = [sys.executable, "-u", "-B"]
        if once:
            command += ["-P", "-c", _WITHOUT_VARIANTS]
        command += [str(source.path / _SUITE / "jit_test.py")]
        command += ["--format=automation", "--no-progress", "--no-show-failed"]
        command += [f"--worker-count={len(os.sched_getaffinity(0))}", "--read-tests=tests"]
        command += [f"--timeout={limit}", f"--args={shlex.join(flags)}", str(shell)]
        # A stray option would overrule the preset that the result is reported under.
        env = without_stray_variables()

        def count() -> str:
            results = _parse(log.read_text(errors="replace"))
            return f"{len(results.passed)} of {len(tests)} passed, {len(results.failed)} failed"

        title = f"Running {len(tests)} jit-tests"
        status = progress.run(title, command, log, cwd=folder, env=env, detail=count)
        output = log.read_text(errors="replace")
        results = _parse(output)
        is_whole = _FINISHED.search(output) and _INTERRUPTED not in output
        if not is_whole or status != (2 if results.failed else 0):
            raise UserError(
                f"Upstream's test runner gave no complete result:\n{progress.tail(log)}",
                "Check that the shell runs, and that not all the chosen tests are marked slow.",
            )
    return results


def _failures_of_unpatched(
    unpatched: Product,
    version: str,
    flags: Sequence[str],
    failing: Sequence[str],
    *,
    once: bool,
    limit: int,
) -> dict[str, str]:
    """Those of `failing` that fail in upstream's own shell too, with the reason."""
    if unpatched.version != version:
        raise UserError(
            f"The patched tree is Firefox {version}, and the other {unpatched.version}.",
            "Bring both up to date: `specmonkey build shell`, and again with --unpatched.",
        )
    shared = sorted(set(failing) & set(all_tests(unpatched.source)))
    if not shared:
        return {}
    failed = run(unpatched.source, unpatched.path, flags, shared, once=once, limit=limit).failed
    return {test: f"the unpatched shell fails too: {message}" for test, message in failed.items()}


def _named(tests: list[str], name: str) -> list[str]:
    wanted = PurePosixPath(name).as_posix().rpartition("jit-test/tests/")[2]
    found = [t for t in tests if t in (wanted, f"{wanted}.js") or t.startswith(f"{wanted}/")]
    if not found:
        folders = {test.rpartition("/")[0] for test in tests}
        nearest = get_close_matches(wanted, [*tests, *folders], n=1)
        raise UserError(
            f"No jit-test is named {name}.",
            f"Did you mean {nearest[0]}?" if nearest else f"Name a file or folder in {TESTS}.",
        )
    return found


def _parse(output: str) -> RunnerResults:
    """A test runs once for each of its variants, and passes only if they all do."""
    lines = _RESULT.findall(output)
    failed = {test: message for verdict, test, message in lines if verdict != "PASS"}
    return RunnerResults(frozenset(test for _, test, _ in lines if test not in failed), failed)
