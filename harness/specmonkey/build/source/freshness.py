"""Whether a product is behind Firefox's point releases, by what this machine knows."""

import configparser
import time

from specmonkey.build import packages, release
from specmonkey.build.release import Version
from specmonkey.build.source import history, offers
from specmonkey.build.tree import Tree

_DAY_SECONDS = 24 * 3600
# Mozilla ships a point release every four weeks.
_DAYS_BETWEEN_RELEASES = 28


def lag(version: str, tree: Tree) -> str | None:
    """Why a product of that version, from that tree, may lack security fixes. Needs no network."""
    seen = history.load()
    cached = (offer.version for offer in offers.cached())
    newest = max(seen.used, seen.offered, _installed(), *cached)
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
