"""Content hashes, by which a resumed run knows its engine and workload again."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest_files(files: Iterable[Path], *texts: str) -> str:
    """SHA-256 over the names and contents of `files`, in their order, and over `texts`."""
    total = hashlib.sha256("\0".join(texts).encode(errors="surrogateescape"))
    for path in files:
        with path.open("rb") as file:
            total.update(bytes(Path(path.name)) + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
