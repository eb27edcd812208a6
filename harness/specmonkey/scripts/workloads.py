"""Makes scripts of the files, folders and suites that the user named."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from specmonkey import build
from specmonkey.errors import UserError
from specmonkey.runners.shell import Shell
from specmonkey.scripts import jit_tests
from specmonkey.scripts.script import Script
from specmonkey.suites import prepare
from specmonkey.suites.choice import Choice, choose

# Each runs once, whereas a measurement runs each in every arm and round.
_MAX_SCRIPTS_IN_FOLDER = 50_000
_REMEDY = "Give a .js or .mjs file, a folder of them, or a suite that runs in the shell."


def choose_workloads(typed: Sequence[str], tests: Sequence[str]) -> list[Choice]:
    """It builds and downloads nothing."""
    for word in typed:
        path = Path(word).expanduser()
        if path.suffix and path.is_file() and path.suffix.lower() not in (".js", ".mjs"):
            raise UserError(f"{word} is not a script.", _REMEDY)
    choices = choose(typed, [], [], tests, Path.cwd(), _MAX_SCRIPTS_IN_FOLDER) if typed else []
    for choice in choices:
        if "shell" not in (choice.suite.venues if choice.suite else choice.venues):
            raise UserError(f"{choice.name} does not run in the shell.", _REMEDY)
    return [replace(choice, venues=("shell",)) for choice in choices]


def scripts_of(
    choice: Choice,
    shell: Shell,
    source: Path | None,
    environment: Mapping[str, str],
    *,
    quick: bool,
) -> list[Script]:
    if choice.suite:
        return _suite_scripts(choice, source, quick)
    assert choice.path
    folder = choice.path if choice.path.is_dir() else choice.path.parent
    files = [folder / test for test in choice.tests]
    modules = shell.modules_among(files, environment)
    return [script for file in files for script in _file_scripts(file, shell, file in modules)]


def _suite_scripts(choice: Choice, source: Path | None, quick: bool) -> list[Script]:
    suite = choice.suite
    assert suite
    root = prepare.suite_folder(suite, lambda: build.ensure_source(source).path)
    options = prepare.prepare_suite(choice, root, quick=quick, official=False).options
    barred = suite.cannot_run.get("shell", {})
    return [
        Script(
            f"{suite.name}/{test}",
            root,
            suite={"driver": str(suite.driver), "tests": [test], "options": options},
            left_out=f"cannot run in the shell: {barred[test]}" if test in barred else None,
        )
        for test in choice.tests
    ]


def _file_scripts(file: Path, shell: Shell, is_module: bool) -> list[Script]:
    if root := jit_tests.tree_of(file):
        return jit_tests.scripts_of(root, file.resolve(), shell.path, even_if_slow=True)
    arguments = ["-m" if is_module else "-f", f"./{file.name}"]
    name = os.path.relpath(file) if file.is_relative_to(Path.cwd()) else str(file)
    return [Script(name, file.parent, arguments, wants_both_wasm_tiers=True)]
