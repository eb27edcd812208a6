"""Chooses the source archive: a cached one, else Debian's, else Mozilla's."""

from pathlib import Path

from specmonkey.build import debian, mozilla, packages, progress, release, resources
from specmonkey.build.locking import locked
from specmonkey.paths import cache_dir


def ensure_archive() -> Path:
    downloads = cache_dir() / "downloads"
    with locked(downloads):
        # A download gets its name only after its hash has been checked.
        cached = [path for path in downloads.iterdir() if release.is_supported_archive(path.name)]
        if cached:
            return max(cached, key=lambda path: release.version_in_name(path.name))
        needed = resources.DISK_FOR_ARCHIVE + resources.DISK_FOR_SOURCE
        resources.require_disk(downloads, needed, "Firefox's source")
        if packages.has_apt():
            if offer := debian.locate(cache_dir() / "apt"):
                return debian.download(offer, downloads)
            progress.say(f"apt found no Firefox {release.MAJOR} source, so Mozilla's is next.")
        return mozilla.download(downloads)
