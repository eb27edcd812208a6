"""The release of Firefox that the patches are for."""

import os
import re
from pathlib import Path

from specmonkey.errors import UserError

MAJOR = 153

Version = tuple[int, ...]

VERSION_FILE = "browser/config/version.txt"
DOWNLOAD_REMEDY = "Check the network and run the command again, or give --source."

_ANY_VERSION = "SPECMONKEY_ANY_VERSION"
_ARCHIVE_NAME = re.compile(r"firefox(?:-esr)?[-_](\d+(?:\.\d+)+)(?:esr)?\.(?:orig|source)\.tar\.xz")


def parse(version: str) -> Version:
    """Always three numbers, so that 153.1 equals 153.1.0esr."""
    return (*map(int, re.findall(r"(?:^|\.)(\d+)", version)), 0, 0, 0)[:3]


def spell(version: Version) -> str:
    return ".".join(map(str, version))


def version_in_name(archive: str) -> Version:
    """The version in the name of one of Debian's or Mozilla's archives, or else nothing."""
    match = _ARCHIVE_NAME.fullmatch(archive)
    return parse(match[1]) if match else ()


def is_supported_archive(name: str) -> bool:
    return version_in_name(name)[:1] == (MAJOR,)


def require_supported(version: str, origin: Path) -> None:
    if version.partition(".")[0] != str(MAJOR) and os.environ.get(_ANY_VERSION) != "1":
        raise UserError(
            f"{origin} holds Firefox {version}, and the patches are for {MAJOR}.",
            f"Give the source of any Firefox {MAJOR}.x, or leave out --source to download it. "
            f"To try the patches on it all the same, set {_ANY_VERSION}=1.",
        )


def read_version(folder: Path, origin: Path) -> str:
    """The version of the source in `folder`, which came from `origin`, if it is supported."""
    version = read_any_version(folder, origin)
    require_supported(version, origin)
    return version


def read_any_version(folder: Path, origin: Path) -> str:
    version_file = folder / VERSION_FILE
    if not (version_file.is_file() and (folder / "mach").is_file()):
        raise UserError(
            f"{origin} is not Firefox's source: it lacks mach or {VERSION_FILE}.",
            "Give the folder that holds mach, or a tar archive of that one folder.",
        )
    return version_file.read_text().strip()
