"""Gives a process its own view of the user's files: it reads them, and its writes stay its own.

A view is an overlay where the kernel allows one. Elsewhere it is a copy of the nearest files, with
links to everything else.
"""

import contextlib
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey.runners.view import landlock, overlay
from specmonkey.runners.workspace import Workspace

MAX_COPIED_ENTRIES = 2000
MAX_COPIED_MIB = 64
_LINKED_WHOLE = {"node_modules", ".git"}
# Not the user's files, and a program expects to write to /dev/null or /dev/stdout.
_DEVICES = (Path("/dev"), Path("/proc"))


@dataclass(frozen=True)
class View:
    # What stands for the user's folder.
    folder: Path
    writable: Sequence[Path]
    namespace: overlay.Namespace | None = None
    environment: Mapping[str, str] = field(default_factory=dict)

    def enter(self) -> None:
        """Puts the calling process in it for good. It is for a child, between fork and exec."""
        if self.namespace:
            self.namespace.join()
        os.chdir(self.folder)
        landlock.write_only_beneath([*self.writable, *_DEVICES])


class ReusableView:
    """A view and its store. Most scripts write nothing, and leave it as good as new."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = folder
        with contextlib.ExitStack() as parts:
            name = parts.enter_context(tempfile.TemporaryDirectory(prefix="view-", dir=scratch))
            self._store = store = Path(name)
            if namespace := overlay.cover(folder, store, shared=scratch):
                parts.callback(namespace.close)
                self.view = View(folder, [*namespace.covered, scratch], namespace)
            else:
                copy = copy_near(folder, store / "copy", skipped=scratch)
                (store / "tmp").mkdir()
                variables = {"PWD": str(copy), "TMPDIR": str(store / "tmp")}
                self.view = View(copy, [scratch], environment=variables)
            self._when_new = self._contents()
            self.close = parts.pop_all().close

    def is_as_new(self) -> bool:
        return self._contents() == self._when_new

    def _contents(self) -> dict[Path, tuple[int, int, int]]:
        walk = os.walk(self._store)
        paths = (Path(parent, name) for parent, folders, files in walk for name in folders + files)
        statuses = {path: path.lstat() for path in paths}
        return {path: (s.st_mtime_ns, s.st_size, s.st_mode) for path, s in statuses.items()}


@contextlib.contextmanager
def own_view(folder: Path, workspace: Workspace) -> Iterator[View]:
    """What is written in it is dropped at its end. The workspace's scratch folder is shared."""
    folder, spares = folder.resolve(), workspace.spare_views
    while spares and spares[-1].folder != folder:
        spares.pop().close()
    lent = spares.pop() if spares else ReusableView(folder, workspace.scratch.resolve())
    with contextlib.ExitStack() as if_spent:
        if_spent.callback(lent.close)
        yield lent.view
        with contextlib.suppress(OSError):
            if lent.is_as_new():
                spares.append(lent)
                if_spent.pop_all()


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
