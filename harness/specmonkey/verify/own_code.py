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
    files = {script.locate(file, line).file for file, line in places}
    # A bundle begins with the bundler's lines, but the loops at its top level are the user's.
    if (program := script.program) and (program.path, 1) in places:
        files.add(f"./{program.file.relative_to(program.folder)}")
    return frozenset(filter(is_users, files))


def is_missing(compiled: Compiled, script: Script, tiers: Iterable[str]) -> bool:
    """`tiers` are those in which any code was looked at."""
    if compiled is None or WASM_FLAGS.keys() & tiers:
        return False
    return not files_among(compiled, script)


def located(site: Site, script: Script) -> Site:
    """In the user's file, where the shell ran a bundle."""
    if site.tier in WASM_FLAGS:
        return site
    file, line, _ = script.locate(site.file, site.line, site.column)
    return site.model_copy(update={"file": file, "line": line})
