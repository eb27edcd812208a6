"""Finds a chosen workload's files, and takes their identity."""

import json
import os
import shlex
from collections.abc import Callable
from pathlib import Path

from specmonkey import projects
from specmonkey.digests import digest_files
from specmonkey.errors import UserError
from specmonkey.printable import readable
from specmonkey.records import WorkloadIdentity, store
from specmonkey.suites.checkout import ensure_checkout
from specmonkey.suites.choice import Choice
from specmonkey.suites.description import Description, InGit, InTree
from specmonkey.suites.workload import Workload

MAX_FILES = 50_000
_CODE = {".js", ".mjs", ".wasm", ".html", ".htm", ".css"}


def check_copy(suite: Description, folder: Path) -> None:
    if not (folder / (suite.landmark or "")).exists():
        raise UserError(
            f"{folder} is not a copy of {suite.title}.",
            f"Give --suite-dir the folder that holds {suite.landmark or 'its files'}.",
        )


def suite_folder(suite: Description, firefox_tree: Callable[[], Path]) -> Path:
    match suite.source:
        case InTree(tree=tree):
            return firefox_tree() / tree
        case InGit():
            return ensure_checkout(suite.name, suite.source)
        case None:
            return suite.driver.parent


def prepare_suite(choice: Choice, root: Path, *, quick: bool, official: bool) -> Workload:
    suite = choice.suite
    assert suite
    overrides = suite.official if official else suite.quick if quick else {}
    options = {**suite.options, **overrides, "official": official}
    barred = suite.cannot_run.get(choice.venues[0], {})
    if quick and not official and set(choice.tests) == set(suite.tests):
        barred = {**barred, **dict.fromkeys(suite.slow, "it is too long for --quick")}
    tests = [test for test in choice.tests if test not in barred]
    if not tests:
        raise UserError(
            f"None of these tests runs in the {choice.venues[0]}: {barred[choice.tests[0]]}.",
            "Choose other tests, or another place with --in.",
        )
    unofficial = [] if official else [suite.unofficial]
    if len(tests) < len(suite.tests):
        unofficial.append(f"It leaves out {len(suite.tests) - len(tests)} of the suite's tests.")
    identity = WorkloadIdentity(
        name=suite.name,
        title=suite.title,
        digest=digest_files([*suite.driver_files(), *_code_in(root)], json.dumps(options)),
        tests=tests,
        skipped={test: barred[test] for test in choice.tests if test in barred},
        unofficial=unofficial,
    )
    return Workload(identity, "suite", root, suite.driver, options)


def prepare_own(choice: Choice, working_folder: Path) -> Workload:
    """The user's file, folder or command."""
    assert choice.path
    is_in_shell = choice.venues == ("shell",)
    if choice.command:
        root, files = working_folder, []
    elif choice.path.is_dir():
        # Whatever a script takes from its packages is in its program's digest.
        root, files = choice.path, _code_in(choice.path, with_packages=not is_in_shell)
    else:
        root, files = choice.path.parent, [choice.path]
    scripts = choice.tests if is_in_shell else ()
    programs = dict(zip(scripts, projects.prepare([root / name for name in scripts]), strict=True))
    digests = [program.digest for program in programs.values() if program.digest]
    identity = WorkloadIdentity(
        name=choice.name,
        title=readable(shlex.join(choice.command)) or choice.name,
        digest=digest_files(files, *choice.command, *digests),
        tests=list(choice.tests),
    )
    return Workload(identity, choice.kind, root, command=choice.command, programs=programs)


def _code_in(root: Path, *, with_packages: bool = True) -> list[Path]:
    found: list[Path] = []
    seen = 0
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and (with_packages or name != "node_modules")
        )
        seen += len(files)
        if seen > MAX_FILES:
            raise UserError(
                f"{root} holds more than {MAX_FILES} files.",
                "Give the file to run, or a smaller folder.",
            )
        # A run folder inside the workload's is not part of the workload.
        if store.SAMPLES not in files:
            paths = (Path(folder, name) for name in sorted(files))
            found += [path for path in paths if path.suffix.lower() in _CODE and path.is_file()]
    return found
