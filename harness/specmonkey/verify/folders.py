"""Sees that each script under a folder is checked, by itself or through one that reaches it."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from specmonkey import projects
from specmonkey.errors import UserError
from specmonkey.runners.shell import Shell
from specmonkey.runners.shell.script import Script
from specmonkey.scripts import workloads
from specmonkey.verify.audit import Audit
from specmonkey.verify.results import Result

_Run = TypeVar("_Run", Result, Audit)


def scripts_under(folder: Path, entries: Sequence[Path], shell: Shell) -> list[Script]:
    """`entries` first, and then the others; but none that another of them imports."""
    limit = workloads.MAX_SCRIPTS_IN_FOLDER
    found = list(itertools.islice(_files_under(folder), limit + 1))
    if len(found) > limit:
        raise UserError(f"{folder} holds more than {limit} scripts.", "Give a smaller folder.")
    scripts = workloads.file_scripts(list(dict.fromkeys([*entries, *found])), shell)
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
        yield from (file for file in files if projects.is_script(file) and file.is_file())


def _refuse(error: OSError) -> None:
    raise error


def less_those_loaded(runs: Sequence[_Run], scripts: Sequence[Script]) -> list[_Run]:
    """A file that another script `load`s is checked there, and need not work by itself."""
    programs = {script.name: script.program for script in scripts if script.program}
    loaded = {
        (run.preset, file)
        for run in runs
        if (program := programs.get(run.script))
        for file in {(program.folder / name).resolve() for name in run.compiled_files}
        if file != program.file.resolve() and not run.failure
    }
    return [
        run
        for run in runs
        if run.findings
        or not run.failure
        or run.script not in programs
        or (run.preset, programs[run.script].file.resolve()) not in loaded
    ]
