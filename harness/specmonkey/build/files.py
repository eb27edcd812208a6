"""Reads and writes a file's content, where `None` stands for a file that does not exist."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

Content = bytes | None
Files = Mapping[str, Content]


def read(path: Path) -> Content:
    return path.read_bytes() if path.is_file() else None


def write(path: Path, content: Content) -> None:
    """Replaces the file in one step. A file that already has this content keeps its time."""
    if read(path) == content:
        return
    if content is None:
        path.unlink()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + "~")
    partial.write_bytes(content)
    if path.exists():
        partial.chmod(path.stat().st_mode)
    partial.replace(path)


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


def is_leftover(name: str) -> bool:
    """Whether an editor or a patch tool left this file behind."""
    return name.endswith(("~", ".orig", ".rej", ".swp"))


def find(folder: Path, *expression: str) -> list[str]:
    """Runs find(1), which walks Firefox's tree in a second or two. Entries must end in NUL."""
    output = subprocess.run(["find", ".", *expression], cwd=folder, stdout=subprocess.PIPE).stdout
    return os.fsdecode(output).split("\0")[:-1]
