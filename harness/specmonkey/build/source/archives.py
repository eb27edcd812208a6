"""Which releases can be had, from the cache, Debian or Mozilla, and whether a product is behind."""

import configparser
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ValidationError

from specmonkey import files
from specmonkey.build import packages, release, resources
from specmonkey.build.locking import locked
from specmonkey.build.release import Version
from specmonkey.build.source import debian, mozilla
from specmonkey.build.tree import Tree, build_dir
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

HISTORY_FOLDER = "releases"
_DAY_SECONDS = 24 * 3600
# Mozilla ships a point release every four weeks.
_DAYS_BETWEEN_RELEASES = 28


@dataclass(frozen=True)
class Archive:
    name: str
    download: Callable[[Path], Path] | None = None

    @property
    def version(self) -> Version:
        return release.version_in_name(self.name)

    def fetch(self) -> Path:
        downloads = cache_dir() / "downloads"
        with locked(downloads):
            if self.download and not (downloads / self.name).exists():
                needed = resources.DISK_FOR_ARCHIVE + resources.DISK_FOR_SOURCE
                resources.require_disk(downloads, needed, "Firefox's source")
                return self.download(downloads)
        return downloads / self.name


@dataclass(frozen=True)
class Survey:
    archives: list[Archive]
    """The newest first. Among equals the cache's, then Debian's."""
    unanswered: list[str]
    """The places that could not be asked, each with the reason."""

    def shortfall(self) -> str | None:
        if not self.unanswered:
            return None
        return f"Could not look for a newer Firefox in {', or in '.join(self.unanswered)}."


def cached() -> list[Archive]:
    # A download gets its name only after its hash has been checked.
    names = (path.name for path in cache_dir().glob("downloads/*"))
    return _newest_first([Archive(name) for name in names if release.is_supported_archive(name)])


def cached_path(version: Version) -> Path:
    """Where that release's archive is, or would be."""
    names = (archive.name for archive in cached() if archive.version == version)
    name = next(names, mozilla.archive_name(f"{release.spell(version)}esr"))
    return cache_dir() / "downloads" / name


def survey() -> Survey:
    remote, unanswered = [], []
    if packages.has_apt():
        with locked(cache_dir() / "apt"):
            found, trouble = debian.locate(cache_dir() / "apt")
        if found:
            remote.append(Archive(found[1], partial(debian.download, *found)))
        if trouble:
            unanswered.append(f"apt's sources ({trouble})")
    try:
        if newest := mozilla.newest_release():
            remote.append(Archive(mozilla.archive_name(newest), partial(mozilla.download, newest)))
    except mozilla.NETWORK_ERRORS as error:
        unanswered.append(f"{mozilla.releases_url()} ({error})")
    # apt that cannot reach its mirrors still offers what they had before.
    was_answered = len(unanswered) < 1 + packages.has_apt()
    if remote:
        update_history(offered=max(archive.version for archive in remote), is_news=was_answered)
    return Survey(_newest_first([*cached()[:1], *remote]), unanswered)


def _newest_first(archives: list[Archive]) -> list[Archive]:
    return sorted(archives, key=lambda archive: archive.version, reverse=True)


class History(BaseModel):
    """What this cache has seen of the releases. It outlasts the trees and the archives."""

    # The newest that a patched tree has held, and the newest that was ever on offer.
    used: Version = ()
    offered: Version = ()
    # When a mirror last answered, in seconds since the epoch.
    looked: float = 0


def history() -> History:
    try:
        seen = History.model_validate_json(files.read(_history_file()) or b"{}")
    except ValidationError as error:
        raise UserError(f"{_history_file()} is damaged.", "Delete it.") from error
    trees = (Tree(build_dir() / "trees" / name) for name in ("patched", "browser"))
    held = [release.parse(tree.provenance().version) for tree in trees if tree.is_ready()]
    seen.used = max([seen.used, *held])
    return seen


def update_history(*, offered: Version = (), is_news: bool = False) -> None:
    """Keeps what the trees hold now, and what a look at the mirrors found."""
    if offered or history().used:
        with locked(_history_file().parent):
            seen = history()
            seen.offered = max(seen.offered, offered)
            seen.looked = time.time() if is_news else seen.looked
            files.write(_history_file(), seen.model_dump_json().encode())


def _history_file() -> Path:
    return cache_dir() / HISTORY_FOLDER / "history.json"


def lag(version: str, tree: Tree) -> str | None:
    """Why a product of that version, from that tree, may lack security fixes. Needs no network."""
    seen = history()
    newest = max(seen.used, seen.offered, _installed(), *(archive.version for archive in cached()))
    if newest > release.parse(version):
        return f"is of Firefox {version}, and {release.spell(newest)} is out"
    looked = seen.looked or tree.provenance().copied_ns / 1e9
    days = int(time.time() - looked) // _DAY_SECONDS
    if days > _DAYS_BETWEEN_RELEASES:
        return f"is of Firefox {version}, and the last news of a release is {days} days old"
    return None


def _installed() -> Version:
    """The distribution's Firefox follows the releases with the system's updates."""
    description = configparser.ConfigParser(interpolation=None)
    if program := packages.FIREFOX.find():
        description.read(program.resolve().with_name("application.ini"), encoding="utf-8")
    version = release.parse(description.get("App", "Version", fallback="0"))
    return version if version[0] == release.MAJOR else ()
