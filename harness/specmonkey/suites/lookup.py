"""Turns what the user typed into workloads to run. It builds and downloads nothing."""

import dataclasses
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from specmonkey import names
from specmonkey.errors import UserError
from specmonkey.printable import is_utf8, readable
from specmonkey.projects import package_json
from specmonkey.records import Venue
from specmonkey.suites.description import Description, bundled_suites, read_description

DEFAULT_SUITES = ("octane", "speedometer-3.1")
MAX_TESTS = 200
MAX_FILE_MIB = 256

_SCRIPTS_OF_THE_WEB = (".js", ".mjs")
_PAGES = (".html", ".htm")
_MAIN_PAGE = "index.html"
_MAIN_SCRIPTS = [stem + suffix for stem in ("index", "main") for suffix in package_json.SUFFIXES]


@dataclass(frozen=True)
class WorkloadSpec:
    """A workload that the user named, before its files are fetched or read."""

    name: str
    kind: Literal["suite", "script", "page", "command"]
    # Where it can run, the default first. After `look_up`, the one where it will.
    venues: tuple[Venue, ...]
    tests: tuple[str, ...]
    suite: Description | None = None
    # The user's file, folder or program.
    path: Path | None = None
    command: tuple[str, ...] = ()


def look_up(
    typed: Sequence[str],
    command: Sequence[str],
    venues: Sequence[Venue],
    tests: Sequence[str],
    folder: Path,
    max_tests: int = MAX_TESTS,
) -> list[WorkloadSpec]:
    """One spec for each workload and venue. Relative paths start from `folder`."""
    named = bool(typed or command)
    found = [_find(word, folder, max_tests) for word in (typed if named else DEFAULT_SUITES)]
    known = list(dict.fromkeys(test for spec in found for test in spec.tests))
    for test in tests:
        if not names.matching(test, known):
            raise names.unknown(test, known, "test")
    specs: list[WorkloadSpec] = []
    for spec in found:
        # A native suite, like a command, needs no engine.
        is_placed = venues and "command" not in spec.venues
        places = [v for v in venues if v in spec.venues] if is_placed else spec.venues[:1]
        wanted = {match for test in tests for match in names.matching(test, spec.tests)}
        its_tests = tuple(test for test in spec.tests if test in wanted or not tests)
        if named and not places:
            as_page = " Or bundle it for the browser, and give its page."
            raise UserError(
                f"{spec.name} does not run in {' or '.join(venues)}.",
                f"Use --in {' or --in '.join(spec.venues)}."
                + (as_page if spec.kind == "script" else ""),
            )
        if named and not its_tests:
            raise UserError(
                f"--tests names no test of {spec.name}.",
                f"Leave that workload out, or add one of: {', '.join(spec.tests)}.",
            )
        for venue in places if its_tests else ():
            placed = dataclasses.replace(spec, venues=(venue,), tests=its_tests)
            if placed not in specs:
                specs.append(placed)
    if command:
        specs.append(_command(command, folder))
    if not specs:
        raise UserError("--in and --tests leave nothing to run.", "Name the workload as well.")
    return specs


def _find(word: str, folder: Path, max_tests: int) -> WorkloadSpec:
    suites = bundled_suites()
    path = folder / Path(word).expanduser()
    # A suite's name wins over a file of that name, which `./name` still reaches.
    if not names.matching(word, suites):
        if path.exists():
            return _own_files(Path(os.path.normpath(path)), max_tests)
        if "/" in word or path.suffix.lower() in (*package_json.SUFFIXES, *_PAGES):
            raise UserError(f"There is no file or folder {word}.", "Check the path.")
    return _suite(suites[names.resolve(word, suites, "suite")])


def _suite(suite: Description) -> WorkloadSpec:
    tests = tuple(dict.fromkeys(suite.tests))
    return WorkloadSpec(suite.name, "suite", tuple(suite.venues), tests, suite=suite)


def _own_files(path: Path, max_tests: int) -> WorkloadSpec:
    if (path / "suite.toml").exists():
        return _suite(read_description(path))
    files = _tests_in(path, max_tests) if path.is_dir() else [path]
    for file in files:
        if not is_utf8(file.name):
            raise UserError(
                f"The name {readable(file.name)} is not UTF-8, so no engine can load that file.",
                "Rename it.",
            )
        if file.stat().st_size > MAX_FILE_MIB * 2**20:
            raise UserError(
                f"{file} is larger than {MAX_FILE_MIB} MiB, the limit for a script or a page.",
                "Move its data to a file that it reads.",
            )
    tests = tuple(os.path.relpath(file, path) if file != path else file.name for file in files)
    if files and all(file.suffix.lower() in _PAGES for file in files):
        return WorkloadSpec(readable(path.name), "page", ("firefox",), tests, path=path)
    if files and all(map(package_json.is_script, files)):
        is_plain = all(file.suffix.lower() in _SCRIPTS_OF_THE_WEB for file in files)
        venues: tuple[Venue, ...] = ("shell", "firefox") if is_plain else ("shell",)
        return WorkloadSpec(readable(path.name), "script", venues, tests, path=path)
    raise UserError(
        f"{path} is not a script, a page, or a folder of them.",
        "Give a .js, .mjs, .ts or .html file. To measure a program, put `--` before it.",
    )


def entry_script(folder: Path) -> Path | None:
    """The one that its package.json names; failing that, its `index` or `main`."""
    usual = (folder / name for name in _MAIN_SCRIPTS)
    return package_json.entry_point(folder) or next(filter(Path.is_file, usual), None)


def _tests_in(folder: Path, max_tests: int) -> list[Path]:
    """A folder's entry point; failing that its pages; failing that its scripts."""
    files = sorted(f for f in folder.iterdir() if f.is_file() and not f.name.startswith("."))
    tests = (
        [file for file in files if file.name == _MAIN_PAGE]
        or ([entry] if (entry := entry_script(folder)) else [])
        or [file for file in files if file.suffix.lower() in _PAGES]
        or [file for file in files if package_json.is_script(file)]
    )
    if len(tests) > max_tests:
        raise UserError(
            f"{folder} holds {len(tests)} tests, and the limit is {max_tests}.",
            "Give a smaller folder.",
        )
    return tests


def _command(command: Sequence[str], folder: Path) -> WorkloadSpec:
    word = command[0]
    program = shutil.which(folder / word if "/" in word else word)
    if not program:
        raise UserError(
            f"There is no program '{word}' to run.",
            "Give each word of the command apart; for shell syntax use `-- sh -c '...'`.",
        )
    name = readable(Path(word).name)
    return WorkloadSpec(
        name, "command", ("command",), (name,), path=Path(program), command=(*command,)
    )
