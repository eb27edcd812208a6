"""Makes scripts of the files, folders and suites that the user named."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from specmonkey import projects
from specmonkey.errors import UserError
from specmonkey.printable import readable
from specmonkey.runners.shell import Shell
from specmonkey.runners.shell.script import Driver, Script
from specmonkey.scripts import jit_tests
from specmonkey.suites.checkout import suite_folder
from specmonkey.suites.lookup import WorkloadSpec, look_up
from specmonkey.suites.workload import prepare_suite

# Each runs once, whereas a measurement runs each in every arm and round.
MAX_SCRIPTS_IN_FOLDER = 50_000
_REMEDY = "Give a .js, .mjs or .ts file, a folder of them, or a suite that runs in the shell."


def choose_workloads(typed: Sequence[str], tests: Sequence[str]) -> list[WorkloadSpec]:
    """It builds and downloads nothing."""
    for word in typed:
        path = Path(word).expanduser()
        if path.suffix and path.is_file() and not projects.is_script(path):
            raise UserError(f"{word} is not a script.", _REMEDY)
    choices = look_up(typed, [], [], tests, Path.cwd(), MAX_SCRIPTS_IN_FOLDER) if typed else []
    for choice in choices:
        if "shell" not in (choice.suite.venues if choice.suite else choice.venues):
            raise UserError(f"{choice.name} does not run in the shell.", _REMEDY)
    return [replace(choice, venues=("shell",)) for choice in choices]


def scripts_of(
    choice: WorkloadSpec, shell: Shell, source: Path | None, *, quick: bool
) -> list[Script]:
    if choice.suite:
        return _suite_scripts(choice, source, quick)
    assert choice.path
    folder = choice.path if choice.path.is_dir() else choice.path.parent
    return file_scripts([folder / test for test in choice.tests], shell)


def file_scripts(files: Sequence[Path], shell: Shell) -> list[Script]:
    trees = {file: jit_tests.tree_of(file) for file in files}
    users = [file for file, tree in trees.items() if not tree]
    programs = dict(zip(users, projects.prepare(users), strict=True))
    scripts = []
    for file, tree in trees.items():
        if tree:
            scripts += jit_tests.scripts_of(tree, file.resolve(), shell.path, even_if_slow=True)
        else:
            name = readable(os.path.relpath(file) if file.is_relative_to(Path.cwd()) else str(file))
            program = programs[file]
            scripts.append(
                Script(name, program.folder, program=program, wants_both_wasm_tiers=True)
            )
    return scripts


def _suite_scripts(choice: WorkloadSpec, source: Path | None, quick: bool) -> list[Script]:
    suite = choice.suite
    assert suite
    root = suite_folder(suite, source)
    options = prepare_suite(choice, root, quick=quick, official=False).options
    barred = suite.cannot_run.get("shell", {})
    return [
        Script(
            f"{suite.name}/{test}",
            root,
            driver=Driver(suite.driver, [test], options),
            left_out=f"cannot run in the shell: {barred[test]}" if test in barred else None,
        )
        for test in choice.tests
    ]
