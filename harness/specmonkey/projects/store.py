"""Keeps bundles in the cache, each at a path that is named for its content.

The path lies in the script's heap, so it must be the same in every run for `verify` to repeat.
"""

import hashlib
import time
from pathlib import Path

from specmonkey.build.locking import locked
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

# Longer than any run. Each edit of a project leaves a bundle behind.
_KEPT_SECONDS = 14 * 24 * 3600


def keep(code: str) -> Path:
    content = code.encode()
    folder = cache_dir() / "programs" / "bundles"
    bundle = folder / f"{hashlib.sha256(content).hexdigest()[:24]}.mjs"
    with locked(folder):
        for other in folder.glob("*.mjs"):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()
        partial = folder / "partial"
        try:
            # The user's code may be private.
            partial.touch(mode=0o600)
            partial.write_bytes(content)
        except OSError as error:
            raise UserError(
                f"Cannot write a bundle to {folder}: {error.strerror}.", "Free some space there."
            ) from error
        partial.replace(bundle)
    return bundle
