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


@contextlib.contextmanager
def own_view(folder: Path, workspace: Workspace) -> Iterator[View]:
    """What is written in it is dropped at its end. The workspace's scratch folder is shared."""
    folder, scratch = folder.resolve(), workspace.scratch.resolve()
    with tempfile.TemporaryDirectory(prefix="view-", dir=scratch) as name:
        store = Path(name)
        if namespace := overlay.cover(folder, store, shared=scratch):
            with contextlib.closing(namespace):
                yield View(folder, [*namespace.covered, scratch], namespace)
        else:
            copy = mirror.copy_near(folder, store / "copy", skipped=scratch)
            (store / "tmp").mkdir()
            variables = {"PWD": str(copy), "TMPDIR": str(store / "tmp")}
            yield View(copy, [scratch], environment=variables)
