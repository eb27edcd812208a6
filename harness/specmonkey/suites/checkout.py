"""Where a suite's files are: beside its description, in Firefox's source, or in a pinned clone."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from specmonkey import build
from specmonkey.build import packages
from specmonkey.build.locking import locked
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir
from specmonkey.suites.description import Description, InGit, InTree

_CLONE_SECONDS = 1800


def check_copy(suite: Description, folder: Path) -> None:
    if not (folder / (suite.landmark or "")).exists():
        raise UserError(
            f"{folder} is not a copy of {suite.title}.",
            f"Give --suite-dir the folder that holds {suite.landmark or 'its files'}.",
        )


def suite_folder(suite: Description, firefox_source: Path | None) -> Path:
    match suite.source:
        case InTree(tree=tree):
            return build.ensure_source(firefox_source).path / tree
        case InGit():
            return ensure_checkout(suite.name, suite.source)
        case None:
            return suite.driver.parent


def checkout_folder(name: str, source: InGit) -> Path:
    return cache_dir() / "suites" / f"{name}-{source.commit[:12]}"


def ensure_checkout(name: str, source: InGit) -> Path:
    folder = checkout_folder(name, source)
    with locked(folder.parent):
        if not folder.exists():
            print(f"Cloning {source.git}", file=sys.stderr)
            draft = Path(f"{folder}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            _clone(source, draft)
            draft.rename(folder)
    return folder


def _clone(source: InGit, folder: Path) -> None:
    remedy = f"Check out {source.commit} of it yourself, and give that folder with --suite-dir."
    failure, env = f"Cannot clone {source.git}: ", {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    folder.mkdir()
    for step in (
        ["init"],
        ["fetch", "--depth=1", source.git, source.commit],
        ["-c", "core.autocrlf=false", "checkout", source.commit],
    ):
        try:
            packages.run(
                ["git", *step], failure, remedy, cwd=folder, env=env, timeout=_CLONE_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"{failure}{error}", remedy) from error
