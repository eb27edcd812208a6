"""Installs the pinned esbuild on first use, and asks it how each script is to be run."""

import functools
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from specmonkey.build import packages, progress
from specmonkey.build.locking import locked
from specmonkey.errors import UserError
from specmonkey.files import digest_files
from specmonkey.paths import cache_dir
from specmonkey.projects.bundles import Bundle

BUNDLER = Path(__file__).resolve().with_name("bundler")
_PINS = [BUNDLER / "package.json", BUNDLER / "package-lock.json"]
# The user's settings for Node and esbuild would change the bundle, and leave no trace.
_IGNORED_VARIABLES = ("NODE_OPTIONS", "NODE_PRESERVE_SYMLINKS", "ESBUILD_")


class Examination(BaseModel, frozen=True):
    is_module: bool
    inputs: list[Path]
    # None if the shell can run the files as they are.
    bundle: Bundle | None = None
    failure: str | None = None


@functools.cache
def version() -> str:
    """Of esbuild and of the libraries that a bundle may hold."""
    return digest_files(_PINS)[:16]


def libraries() -> Path:
    return cache_dir().resolve() / "programs" / f"bundler-{version()}" / "node_modules"


def ask(is_module: Mapping[Path, bool]) -> dict[Path, Examination]:
    """Takes each script with whether it is known to be a module."""
    node = packages.ensure_tool(packages.NODE)
    _install()
    kept = {n: value for n, value in os.environ.items() if not n.startswith(_IGNORED_VARIABLES)}
    entries = [{"file": str(file), "isModule": known} for file, known in is_module.items()]
    printed = packages.run(
        [node, "--no-warnings", BUNDLER / "main.cjs"],
        "The bundler failed:\n",
        "Check that it has memory enough. `specmonkey cache clear programs` installs it anew.",
        input=json.dumps(entries).encode(),
        # esbuild does not start in a folder whose name is not UTF-8.
        cwd=BUNDLER,
        env={**kept, "NODE_PATH": str(libraries())},
    )
    answers = TypeAdapter(list[Examination]).validate_python(json.loads(printed))
    return dict(zip(is_module, answers, strict=True))


def _install() -> None:
    folder = libraries().parent
    if libraries().exists():
        return
    with locked(folder):
        if libraries().exists():
            return
        draft, log = folder / "draft", folder / "install.log"
        draft.mkdir(exist_ok=True)
        for pin in _PINS:
            shutil.copyfile(pin, draft / pin.name)
        # esbuild's program is an optional dependency, which a user's settings may leave out.
        options = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"]
        command: list[str | Path] = [packages.ensure_tool(packages.NPM), "ci", *options]
        if progress.run("Installing esbuild", command, log, cwd=draft):
            raise UserError(
                f"npm could not install esbuild:\n{progress.tail(log)}",
                "It is needed once, for scripts that import. Check npm's access to its registry.",
            )
        (draft / "node_modules").rename(libraries())
