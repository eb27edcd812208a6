"""Downloads Mozilla's release archive, checked against the release's SHA256SUMS."""

import hashlib
import re
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from specmonkey.build import progress
from specmonkey.build.release import MOZILLA_VERSION
from specmonkey.errors import UserError

RELEASE_URL = f"https://archive.mozilla.org/pub/firefox/releases/{MOZILLA_VERSION}"
ARCHIVE = f"firefox-{MOZILLA_VERSION}.source.tar.xz"

_TIMEOUT_SECONDS = 60
_REMEDY = "Check the network and run the command again, or give --source."


def download(downloads: Path) -> Path:
    partial = downloads / f"{ARCHIVE}.partial"
    try:
        expected = _published_hash()
        found = _fetch(partial)
        if found != expected:
            raise UserError(
                f"{ARCHIVE} arrived with SHA-256 {found}, and Mozilla lists {expected}.", _REMEDY
            )
        return partial.replace(downloads / ARCHIVE)
    except (OSError, HTTPException) as error:
        raise UserError(f"The download from {RELEASE_URL} failed: {error}.", _REMEDY) from error
    finally:
        partial.unlink(missing_ok=True)


def _published_hash() -> str:
    with urlopen(f"{RELEASE_URL}/SHA256SUMS", timeout=_TIMEOUT_SECONDS) as response:
        sums: str = response.read().decode(errors="replace")
    entry = re.search(rf"^([0-9a-f]{{64}}) +source/{re.escape(ARCHIVE)}$", sums, re.M)
    if entry is None:
        raise UserError(f"{RELEASE_URL}/SHA256SUMS does not list {ARCHIVE}.", _REMEDY)
    return entry[1]


def _fetch(target: Path) -> str:
    checksum = hashlib.sha256()
    with (
        progress.step(f"Downloading {ARCHIVE}") as update,
        urlopen(f"{RELEASE_URL}/source/{ARCHIVE}", timeout=_TIMEOUT_SECONDS) as response,
        target.open("wb") as output,
    ):
        while chunk := response.read(2**20):
            output.write(chunk)
            checksum.update(chunk)
            update(f"{output.tell() // 10**6} MB")
    return checksum.hexdigest()
