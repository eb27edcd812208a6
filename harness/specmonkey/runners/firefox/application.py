"""An installed Firefox: which one it is, and a private copy of it that carries our probe."""

import configparser
import hashlib
import mmap
import shutil
from dataclasses import dataclass
from pathlib import Path

from specmonkey import targets
from specmonkey.catalogue import BROWSER_PREFIX, UPSTREAM_CODEGEN
from specmonkey.errors import UserError
from specmonkey.records import EngineIdentity

ASSETS = Path(__file__).with_name("assets")
# Firefox runs without these. The first would make itself a daemon, and so escape the freeze. The
# others send pings past our proxy, and Firefox starts the second a minute into every session.
_LEFT_OUT = ("crashhelper", "crashreporter", "pingsender")


@dataclass(frozen=True)
class Application:
    executable: Path
    # Where the copy's links lead.
    installed_folder: Path


def identify(executable: Path) -> EngineIdentity:
    library = executable.with_name("libxul.so")
    description = configparser.ConfigParser(interpolation=None)
    description.read(executable.with_name("application.ini"), encoding="utf-8")
    if not (executable.is_file() and library.is_file() and description.has_section("App")):
        raise UserError(
            f"{executable} is not a Firefox program with libxul.so and application.ini beside it.",
            "Name the program in Firefox's own folder, such as /usr/lib/firefox-esr/firefox-esr. "
            "A wrapper script, a Snap or a Flatpak cannot be measured.",
        )
    app = description["App"]
    return EngineIdentity(
        title=f"{app['Name']} {app['Version']}",
        digest=digest_of(executable),
        patched=is_patched(executable),
    )


def digest_of(executable: Path) -> str:
    """Of the library that holds the JIT. A wrapper script has none."""
    library = executable.resolve().with_name("libxul.so")
    if not library.is_file():
        return ""
    with library.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_patched(executable: Path) -> bool:
    """Whether it has our prefs. The read-back of each arm then shows that they work."""
    library = executable.with_name("libxul.so")
    # On other CPUs the patches leave upstream's code in place.
    if targets.of_host() not in targets.HARDENED or not library.is_file():
        return False
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return content.find(f"{BROWSER_PREFIX}{UPSTREAM_CODEGEN}".encode()) >= 0


def copy_with_probe(executable: Path, folder: Path) -> Application:
    """Fills `folder` with links to the installed files, and adds the AutoConfig files."""
    _link_entries(executable.parent, folder, open_up=("defaults", "pref"))
    for name in _LEFT_OUT:
        (folder / name).unlink(missing_ok=True)
    # Firefox finds its folder from the real path of its program, so that one is a true copy.
    for name in {executable.name, f"{executable.name}-bin"}:
        if executable.with_name(name).exists():
            (folder / name).unlink()
            shutil.copy(executable.with_name(name), folder / name)
    shutil.copy(ASSETS / "enable-autoconfig.js", folder / "defaults/pref/specmonkey.js")
    write_autoconfig(folder, ASSETS / "autoconfig.js")
    (folder / "specmonkey").mkdir()
    for name in ("probe.js", "profiler.js", "watch-workers.js"):
        shutil.copy(ASSETS / name, folder / "specmonkey")
    return Application(folder / executable.name, executable.parent)


def write_autoconfig(folder: Path, script: Path) -> None:
    """Firefox runs one such file, and skips its first line."""
    parts = (ASSETS / "show-key.js", script)
    (folder / "specmonkey.cfg").write_bytes(b"".join(part.read_bytes() for part in parts))


def _link_entries(source: Path, target: Path, open_up: tuple[str, ...]) -> None:
    """Links each entry of `source`, but makes real folders along the path `open_up`."""
    target.mkdir(exist_ok=True)
    for entry in source.glob("*"):
        if entry.name not in open_up[:1]:
            (target / entry.name).symlink_to(entry)
    if open_up:
        _link_entries(source / open_up[0], target / open_up[0], open_up[1:])
