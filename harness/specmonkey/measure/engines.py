"""Gives an unfinished run the engines that it began with, whatever has been built since."""

from collections.abc import Iterable
from pathlib import Path

from specmonkey import build
from specmonkey.digests import digest_files
from specmonkey.records import Venue, load_run, store
from specmonkey.runners.firefox import application


class Engines:
    def __init__(self, marker: Path | None = None, begun: Iterable[Path] = ()) -> None:
        """`marker` exists while the run is unfinished, and `begun` are its run folders so far."""
        self._marker = marker
        runs = (load_run(folder) for folder in begun if (folder / store.MANIFEST).exists())
        digests = {(job.venue, job.engine.digest) for run in runs for job in run.manifest.jobs}
        self.earlier = {venue: path for venue, digest in digests if (path := _find(venue, digest))}

    def keep(self, engine: Path) -> Path:
        if self._marker:
            build.keep_while(engine, self._marker)
        return engine


def _find(venue: Venue, digest: str) -> Path | None:
    if venue == "shell":
        return next((path for path in build.kept_shells() if digest_files([path]) == digest), None)
    browsers = build.kept_browsers() if venue == "firefox" else []
    return next((path for path in browsers if application.digest_of(path) == digest), None)
