"""Makes scripts of the files, folders and suites that the user named."""

import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from specmonkey.errors import UserError
from specmonkey.instruments import jit_tests
from specmonkey.printable import readable
from specmonkey.projects import package_json, preparation
from specmonkey.runners.shell.engine import Shell
from specmonkey.runners.shell.script import Driver, Script
from specmonkey.suites.checkout import suite_folder
from specmonkey.suites.lookup import WorkloadSpec, look_up
from specmonkey.suites.workload import prepare_suite

# Each runs once, whereas a measurement runs each in every arm and round.
_MAX_IN_FOLDER = 50_000
_REMEDY = "Give a .js, .mjs or .ts file, a folder of them, or a suite that runs in the shell."


def choose_workloads(typed: Sequence[str], tests: Sequence[str]) -> list[WorkloadSpec]:
    """It builds and downloads nothing."""
    for word in typed:
        path = Path(word).expanduser()
        if path.suffix and path.is_file() and not package_json.is_script(path):
            raise UserError(f"{word} is not a script.", _REMEDY)
    choices = look_up(typed, [], [], tests, Path.cwd(), _MAX_IN_FOLDER) if typed else []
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
    return _file_scripts([folder / test for test in choice.tests], shell)


def scripts_under(folder: Path, entries: Sequence[Path], shell: Shell) -> list[Script]:
    """`entries` first, and then the others; but none that another of them imports."""
    found = list(itertools.islice(_files_under(folder), _MAX_IN_FOLDER + 1))
    if len(found) > _MAX_IN_FOLDER:
        raise UserError(
            f"{folder} holds more than {_MAX_IN_FOLDER} scripts.", "Give a smaller folder."
        )
    scripts = _file_scripts(list(dict.fromkeys([*entries, *found])), shell)
    reached: set[Path] = set()
    is_imported = set()
    # A script reaches more than any that it imports, unless they import each other.
    for script in sorted(scripts, key=lambda each: -len(_inputs(each))):
        if script.program and script.program.file.resolve() in reached:
            is_imported.add(script.name)
        reached.update(file.resolve() for file in _inputs(script))
    return [script for script in scripts if script.name not in is_imported]


def _inputs(script: Script) -> Sequence[Path]:
    return script.program.inputs if script.program and not script.refusal else ()


def _files_under(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root, onerror=_refuse):
        subfolders[:] = sorted(n for n in subfolders if n[0] != "." and n != "node_modules")
        files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in files if package_json.is_script(file) and file.is_file())


def _refuse(error: OSError) -> None:
    raise error


def name_of(file: Path) -> str:
    """From the working folder, if it lies there."""
    return readable(os.path.relpath(file) if file.is_relative_to(Path.cwd()) else str(file))


def _file_scripts(files: Sequence[Path], shell: Shell) -> list[Script]:
    trees = {file: jit_tests.tree_of(file) for file in files}
    users = [file for file, tree in trees.items() if not tree]
    programs = dict(zip(users, preparation.prepare(users), strict=True))
    scripts = []
    for file, tree in trees.items():
        if tree:
            scripts += jit_tests.scripts_of(tree, file.resolve(), shell.path, even_if_slow=True)
        else:
            name, program = name_of(file), programs[file]
            scripts.append(
                Script(name, program.folder, program=program, wants_both_wasm_tiers=True)
            )
    return scripts


def _suite_scripts(choice: WorkloadSpec, source: Path | None, quick: bool) -> list[Script]:
    suite = choice.suite
    assert suite
    root = suite_folder(suite, source)
    options = prepare_suite(choice, root, quick=quick, official=False).options
    barred = suite.barred("shell", root)
    return [
        Script(
            f"{suite.name}/{test}",
            root,
            suite.shell_flags,
            driver=Driver(suite.driver, [test], options),
            left_out=f"cannot run in the shell: {barred[test]}" if test in barred else None,
        )
        for test in choice.tests
    ]
