"""Mozilla's release archives, each checked against its release's SHA256SUMS."""

import hashlib
import os
import re
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from specmonkey.build import progress, release
from specmonkey.build.release import DOWNLOAD_REMEDY
from specmonkey.errors import UserError

NETWORK_ERRORS = (OSError, HTTPException, ValueError)

_RELEASES_URL = "https://archive.mozilla.org/pub/firefox/releases"
_LOOK_SECONDS = 10
_TIMEOUT_SECONDS = 60


def releases_url() -> str:
    return (os.environ.get("SPECMONKEY_RELEASES_URL") or _RELEASES_URL).rstrip("/")


def newest_release() -> str | None:
    """Such as "153.9.0esr", from the listing of all releases."""
    listing = _read(f"{releases_url()}/", _LOOK_SECONDS)
    found: list[str] = re.findall(rf"\b({release.MAJOR}(?:\.\d+)+esr)/", listing)
    if not re.search(r"\desr/", listing):
        raise ValueError("its answer lists no release")
    return max(found, key=release.parse, default=None)


def archive_name(version: str) -> str:
    return f"firefox-{version}.source.tar.xz"


def download(version: str, downloads: Path) -> Path:
    url, name = f"{releases_url()}/{version}", archive_name(version)
    partial = downloads / f"{name}.partial"
    try:
        expected = _published_hash(url, name)
        found = _fetch(url, name, partial)
        if found != expected:
            raise UserError(
                f"{name} arrived with SHA-256 {found}, and Mozilla lists {expected}.",
                DOWNLOAD_REMEDY,
            )
        return partial.replace(downloads / name)
    except NETWORK_ERRORS as error:
        raise UserError(f"The download from {url} failed: {error}.", DOWNLOAD_REMEDY) from error
    finally:
        partial.unlink(missing_ok=True)


def _read(url: str, timeout: float) -> str:
    with urlopen(url, timeout=timeout) as response:
        return str(response.read(), errors="replace")


def _published_hash(url: str, name: str) -> str:
    sums = _read(f"{url}/SHA256SUMS", _TIMEOUT_SECONDS)
    entry = re.search(rf"^([0-9a-f]{{64}}) +source/{re.escape(name)}$", sums, re.M)
    if entry is None:
        raise UserError(f"{url}/SHA256SUMS does not list {name}.", DOWNLOAD_REMEDY)
    return entry[1]


def _fetch(url: str, name: str, target: Path) -> str:
    checksum = hashlib.sha256()
    with (
        progress.step(f"Downloading {name}") as update,
        urlopen(f"{url}/source/{name}", timeout=_TIMEOUT_SECONDS) as response,
        target.open("wb") as output,
    ):
        while chunk := response.read(2**20):
            output.write(chunk)
            checksum.update(chunk)
            update(f"{output.tell() // 10**6} MB")
    return checksum.hexdigest()
