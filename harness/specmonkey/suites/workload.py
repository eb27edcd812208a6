"""A workload that is ready to run: its files, their identity, and how to drive them."""

import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from specmonkey.errors import UserError
from specmonkey.files import digest_files
from specmonkey.printable import readable
from specmonkey.projects import preparation
from specmonkey.projects.program import Program
from specmonkey.records import WorkloadIdentity, store
from specmonkey.suites.lookup import WorkloadSpec

MAX_FILES = 50_000
_CODE = {".js", ".mjs", ".wasm", ".html", ".htm", ".css"}


@dataclass(frozen=True)
class Workload:
    identity: WorkloadIdentity
    # For a script or a page, each test is the name of a file in `root`.
    kind: Literal["suite", "script", "page", "command"]
    # The shell's working folder, and all that the server may serve.
    root: Path
    # A suite's driver, and what it finds in `harness.options`.
    driver: Path | None = None
    options: dict[str, JsonValue] = field(default_factory=dict)
    shell_flags: Sequence[str] = ()
    command: tuple[str, ...] = ()
    # By test, for scripts in the shell.
    programs: dict[str, Program] = field(default_factory=dict)


def prepare_suite(spec: WorkloadSpec, root: Path, *, quick: bool, official: bool) -> Workload:
    suite = spec.suite
    assert suite
    overrides = suite.official if official else suite.quick if quick else {}
    options = {**suite.options, **overrides, "official": official}
    barred = suite.barred(spec.venues[0], root)
    if quick and not official and set(spec.tests) == set(suite.tests):
        barred = dict.fromkeys(suite.slow, "it is too long for --quick") | barred
    tests = [test for test in spec.tests if test not in barred]
    if not tests:
        raise UserError(
            f"None of these tests runs in the {spec.venues[0]}: {barred[spec.tests[0]]}.",
            "Choose other tests, another place with --in, or another copy with --suite-dir.",
        )
    unofficial = [] if official else [suite.unofficial]
    if len(tests) < len(suite.tests):
        unofficial.append(f"It leaves out {len(suite.tests) - len(tests)} of the suite's tests.")
    identity = WorkloadIdentity(
        name=suite.name,
        title=suite.title,
        digest=digest_files(
            [*suite.driver_files(), *_code_in(root)], json.dumps(options), *suite.shell_flags
        ),
        tests=tests,
        skipped={test: barred[test] for test in spec.tests if test in barred},
        unofficial=unofficial,
    )
    return Workload(identity, "suite", root, suite.driver, options, suite.shell_flags)


def prepare_own(spec: WorkloadSpec, working_folder: Path) -> Workload:
    """The user's file, folder or command."""
    assert spec.path
    is_in_shell = spec.venues == ("shell",)
    if spec.command:
        root, files = working_folder, []
    elif spec.path.is_dir():
        # Whatever a script takes from its packages is in its program's digest.
        root, files = spec.path, _code_in(spec.path, with_packages=not is_in_shell)
    else:
        root, files = spec.path.parent, [spec.path]
    scripts = spec.tests if is_in_shell else ()
    programs = dict(
        zip(scripts, preparation.prepare([root / name for name in scripts]), strict=True)
    )
    digests = [program.digest for program in programs.values() if program.digest]
    identity = WorkloadIdentity(
        name=spec.name,
        title=readable(shlex.join(spec.command)) or spec.name,
        digest=digest_files(files, *spec.command, *digests),
        tests=list(spec.tests),
    )
    return Workload(identity, spec.kind, root, command=spec.command, programs=programs)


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
