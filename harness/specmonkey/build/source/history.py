"""What this cache has seen of Firefox's releases. It outlasts the trees and the archives."""

import time
from pathlib import Path

from pydantic import BaseModel, ValidationError

from specmonkey.build import files, release
from specmonkey.build.locking import locked
from specmonkey.build.release import Version
from specmonkey.build.site import build_dir
from specmonkey.build.tree import Tree
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

FOLDER = "releases"


class History(BaseModel):
    # The newest that a patched tree has held, and the newest that was ever on offer.
    used: Version = ()
    offered: Version = ()
    # When a mirror last answered, in seconds since the epoch.
    looked: float = 0


def load() -> History:
    try:
        history = History.model_validate_json(files.read(_file()) or b"{}")
    except ValidationError as error:
        raise UserError(f"{_file()} is damaged.", "Delete it.") from error
    trees = (Tree(build_dir() / "trees" / name) for name in ("patched", "browser"))
    held = [release.parse(tree.provenance().version) for tree in trees if tree.is_ready()]
    history.used = max([history.used, *held])
    return history


def note_look(newest: Version, *, is_news: bool) -> None:
    with locked(_file().parent):
        history = load()
        history.offered = max(history.offered, newest)
        history.looked = time.time() if is_news else history.looked
        files.write(_file(), history.model_dump_json().encode())


def note_trees() -> None:
    if load().used:
        with locked(_file().parent):
            files.write(_file(), load().model_dump_json().encode())


def _file() -> Path:
    return cache_dir() / FOLDER / "history.json"
