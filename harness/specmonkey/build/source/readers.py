"""Keeps a tree's source in place while a run reads its suites or tests from there."""

import contextlib
import fcntl
import functools
import os
from collections.abc import Iterator
from pathlib import Path

from specmonkey.build import progress
from specmonkey.build.tree import Tree


def join(tree: Tree) -> None:
    """Until this process ends."""
    fcntl.lockf(_descriptor(tree.folder), fcntl.LOCK_SH)


@contextlib.contextmanager
def kept_out(tree: Tree) -> Iterator[None]:
    """Take this before the tree's lock, which a reader may need before it can finish."""
    descriptor = _descriptor(tree.folder)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        progress.say(f"Waiting for a run that reads its files from {tree.source} ...")
        fcntl.lockf(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.lockf(descriptor, fcntl.LOCK_UN)


@functools.cache
def _descriptor(folder: Path) -> int:
    return os.open(folder / "readers.lock", os.O_RDWR | os.O_CREAT, 0o666)
