"""Lets one process at a time change a folder of the cache, and none while a run reads there."""

import fcntl
import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from specmonkey.build import progress
from specmonkey.errors import UserError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Holds the folder's lock, waiting for it if need be. Calls may nest."""
    lock = filelock.FileLock(folder / "lock", is_singleton=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        progress.say(f"Waiting for another specmonkey that is working in {folder} ...")
        lock.acquire()
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder}: {error.strerror}.",
            "Set SPECMONKEY_CACHE to a folder that you can write to.",
        ) from error
    try:
        yield
    finally:
        lock.release()


def join_readers(folder: Path) -> None:
    """Keeps a tree's source in place until this process ends."""
    fcntl.lockf(_readers_file(folder), fcntl.LOCK_SH)


@contextmanager
def without_readers(folder: Path) -> Iterator[None]:
    """Take this before the tree's lock, which a reader may need before it can finish."""
    descriptor = _readers_file(folder)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        progress.say(f"Waiting for a run that reads its files from {folder / 'source'} ...")
        fcntl.lockf(descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.lockf(descriptor, fcntl.LOCK_UN)


@functools.cache
def _readers_file(folder: Path) -> int:
    return os.open(folder / "readers.lock", os.O_RDWR | os.O_CREAT, 0o666)
