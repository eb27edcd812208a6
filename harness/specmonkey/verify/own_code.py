"""Tells the user's own code, in a log, from the engine's and the harness's."""

from collections.abc import Iterable, Sequence

from specmonkey import projects
from specmonkey.runners.shell.script import WASM_FLAGS, Script
from specmonkey.scripts.site import Site

# The file and first line of each script that Baseline or Ion compiled. An earlier shell gives none.
Compiled = Sequence[tuple[str, int]] | None

NONE_COMPILED = "never reached the JIT: none of its functions was compiled"
# Code that has no file, the engine's built-ins, and host.js.
_OTHERS_FILES = {"", "self-hosted", "-e"}


def is_users(file: str) -> bool:
    return file not in _OTHERS_FILES and not projects.is_supplied(file)


def files_among(compiled: Compiled, script: Script) -> frozenset[str]:
    places = compiled or ()
    if program := script.program:
        files = {_from_folder(program.locate(file, line).file, script) for file, line in places}
        # A bundle begins with the bundler's lines, but the loops at its top level are the user's.
        if (program.path, 1) in places:
            files.add(f"./{program.file.name}")
    else:
        files = {file for file, _ in places}
    return frozenset(filter(is_users, files))


def is_missing(compiled: Compiled, script: Script, tiers: Iterable[str]) -> bool:
    """`tiers` are those in which any code was looked at."""
    if compiled is None or WASM_FLAGS.keys() & tiers:
        return False
    return not files_among(compiled, script)


def located(site: Site, script: Script) -> Site:
    """In the user's file, where the shell ran a bundle."""
    if not script.program or site.tier in WASM_FLAGS:
        return site
    position = script.program.locate(site.file, site.line, site.column)
    file = _from_folder(position.file, script)
    return site.model_copy(update={"file": file, "line": position.line})


def _from_folder(file: str, script: Script) -> str:
    """The script may have run in a copy of its folder, whose path ends in that folder's."""
    _, folder, rest = file.partition(f"{script.folder.resolve()}/")
    return f"./{rest.removeprefix('./')}" if folder else file
