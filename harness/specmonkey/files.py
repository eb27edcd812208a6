"""Reads, replaces, hashes and locks files. A content of `None` is that of a missing file."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

Content = bytes | None
Files = Mapping[str, Content]


def read(path: Path) -> Content:
    return path.read_bytes() if path.is_file() else None


def write(path: Path, content: Content) -> None:
    """In one step. A file that already has this content keeps its time."""
    if read(path) == content:
        return
    if content is None:
        path.unlink()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content, path.stat().st_mode if path.exists() else None, sync=False)


def write_atomically(
    path: Path, content: bytes, mode: int | None = None, *, sync: bool = True
) -> None:
    # Hidden, and named as a leftover, so that neither a run folder nor a tree minds one.
    draft = path.with_name(f".{path.name}~")
    with draft.open("wb") as file:
        if mode is not None:
            draft.chmod(mode)
        file.write(content)
        if sync:
            file.flush()
            os.fsync(file.fileno())
    draft.replace(path)


@contextlib.contextmanager
def held_alone(folder: Path, if_busy: Callable[[], None]) -> Iterator[None]:
    """Locks the folder itself, and adds no file. It waits its turn, unless `if_busy` raises."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if_busy()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def is_in_use(folder: Path, entries: str = "*") -> bool:
    """Whether it is anything but absent, or a folder without such entries."""
    return folder.exists() and not (folder.is_dir() and not any(folder.glob(entries)))


def write_all(folder: Path, contents: Files) -> None:
    for path, content in contents.items():
        write(folder / path, content)


def remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def folder_for_edits(parent: Path) -> Path:
    """A new one, for work that would otherwise be lost."""
    return Path(tempfile.mkdtemp(prefix=time.strftime("edits-%Y%m%d-"), dir=parent))


def digest(content: Content) -> str:
    return "absent" if content is None else hashlib.sha256(content).hexdigest()


def digest_files(files: Iterable[Path], *texts: str) -> str:
    """SHA-256 over the names and contents of `files`, in their order, and over `texts`."""
    total = hashlib.sha256("\0".join(texts).encode(errors="surrogateescape"))
    for path in files:
        with path.open("rb") as file:
            total.update(bytes(Path(path.name)) + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def is_leftover(name: str) -> bool:
    """Whether an editor or a patch tool left this file behind."""
    return name.endswith(("~", ".orig", ".rej", ".swp"))


def find(folder: Path, *expression: str) -> list[str]:
    """Runs find(1), which walks Firefox's tree in a second or two. Entries must end in NUL."""
    output = subprocess.run(["find", ".", *expression], cwd=folder, stdout=subprocess.PIPE).stdout
    return os.fsdecode(output).split("\0")[:-1]
