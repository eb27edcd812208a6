"""The newest source archive that each place has: the cache, Debian's mirrors and Mozilla's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from specmonkey.build import debian, mozilla, packages, release, resources
from specmonkey.build.locking import locked
from specmonkey.build.release import Version
from specmonkey.build.source import history
from specmonkey.paths import cache_dir


@dataclass(frozen=True)
class Offer:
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
    offers: list[Offer]
    """The newest first. Among equals the cache's, then Debian's."""
    unanswered: list[str]
    """The places that could not be asked, each with the reason."""

    def shortfall(self) -> str | None:
        if not self.unanswered:
            return None
        return f"Could not look for a newer Firefox in {', or in '.join(self.unanswered)}."


def cached() -> list[Offer]:
    # A download gets its name only after its hash has been checked.
    names = (path.name for path in cache_dir().glob("downloads/*"))
    return _newest_first([Offer(name) for name in names if release.is_supported_archive(name)])


def cached_path(version: Version) -> Path:
    """Where that release's archive is, or would be."""
    names = (offer.name for offer in cached() if offer.version == version)
    name = next(names, mozilla.archive_name(f"{release.spell(version)}esr"))
    return cache_dir() / "downloads" / name


def survey() -> Survey:
    remote, unanswered = [], []
    if packages.has_apt():
        with locked(cache_dir() / "apt"):
            found, trouble = debian.locate(cache_dir() / "apt")
        if found:
            remote.append(Offer(found.name, partial(debian.download, found)))
        if trouble:
            unanswered.append(f"apt's sources ({trouble})")
    try:
        if newest := mozilla.newest_release():
            remote.append(Offer(mozilla.archive_name(newest), partial(mozilla.download, newest)))
    except mozilla.NETWORK_ERRORS as error:
        unanswered.append(f"{mozilla.releases_url()} ({error})")
    # apt that cannot reach its mirrors still offers what they had before.
    was_answered = len(unanswered) < 1 + packages.has_apt()
    if remote:
        history.note_look(max(offer.version for offer in remote), is_news=was_answered)
    return Survey(_newest_first([*cached()[:1], *remote]), unanswered)


def _newest_first(offers: list[Offer]) -> list[Offer]:
    return sorted(offers, key=lambda offer: offer.version, reverse=True)
