"""A cheap stand-in for a folder: copies of its nearest files, and links to everything else."""

import os
import shutil
from collections import deque
from pathlib import Path

MAX_COPIED_ENTRIES = 2000
MAX_COPIED_MIB = 64
_LINKED_WHOLE = {"node_modules", ".git"}


def copy_near(folder: Path, root: Path, *, skipped: Path) -> Path:
    """Gives the copy. It lies as deep under `root` as `folder` under /, so that `..` works."""
    copy = root / folder.relative_to("/")
    copy.mkdir(parents=True)
    for place in (folder, *folder.parents)[:-1]:
        for sibling in _entries(place.parent):
            if sibling != place:
                (root / sibling.relative_to("/")).symlink_to(sibling)

    entries_left, bytes_left = MAX_COPIED_ENTRIES, MAX_COPIED_MIB * 2**20
    waiting = deque(_entries(folder))
    while waiting:
        path = waiting.popleft()
        stand_in = copy / path.relative_to(folder)
        entries_left -= 1
        if path.is_symlink():
            stand_in.symlink_to(path.readlink())
        elif entries_left < 0 or path.name in _LINKED_WHOLE or path == skipped:
            stand_in.symlink_to(path)
        elif path.is_dir() and os.access(path, os.R_OK | os.X_OK):
            stand_in.mkdir()
            waiting += _entries(path)
        elif path.is_file() and os.access(path, os.R_OK) and path.stat().st_size <= bytes_left:
            bytes_left -= path.stat().st_size
            shutil.copy2(path, stand_in)
        else:
            stand_in.symlink_to(path)
    return copy


def _entries(folder: Path) -> list[Path]:
    return sorted(folder.iterdir()) if os.access(folder, os.R_OK) else []
