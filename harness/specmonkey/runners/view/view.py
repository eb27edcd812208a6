"""Makes a view: an overlay where the kernel allows one, and a copy elsewhere."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey.runners.janitor import Workspace
from specmonkey.runners.view import landlock, mirror, overlay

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


class Lendable:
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
                copy = mirror.copy_near(folder, store / "copy", skipped=scratch)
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
    lent = spares.pop() if spares else Lendable(folder, workspace.scratch.resolve())
    with contextlib.ExitStack() as if_spent:
        if_spent.callback(lent.close)
        yield lent.view
        with contextlib.suppress(OSError):
            if lent.is_as_new():
                spares.append(lent)
                if_spent.pop_all()
