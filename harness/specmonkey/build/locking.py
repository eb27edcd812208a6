"""Lets one process at a time change a folder of the cache."""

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
