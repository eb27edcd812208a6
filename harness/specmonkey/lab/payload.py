"""Builds what a request needs, once, and packs it so that no host needs a compiler or a source."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

import specmonkey
from specmonkey import build
from specmonkey.build import packages
from specmonkey.errors import UserError
from specmonkey.lab.folder import PARTS, REQUEST
from specmonkey.lab.messages import JobOrder, SetUp
from specmonkey.measure.engines import KeptEngines, own_engines
from specmonkey.measure.jobs import choose_workloads
from specmonkey.measure.planning import plan_job
from specmonkey.measure.request import MeasureRequest
from specmonkey.paths import cache_dir, project_dir
from specmonkey.records import Venue, store
from specmonkey.suites.checkout import suite_folder
from specmonkey.suites.description import Description
from specmonkey.suites.lookup import WorkloadSpec
from specmonkey.suites.workload import MAX_FILES

MAX_GIB = 4
_FILES_OF_A_RUN = (store.SAMPLES, PARTS, REQUEST)


class Parcel:
    """A snapshot named for its content, so that a host that joins late gets the same files."""

    def __init__(self, title: str, files: Mapping[str, Path]) -> None:
        """`files` are by their path in the archive."""
        if sum(path.stat().st_size for path in files.values()) > MAX_GIB * 2**30:
            raise UserError(
                f"{title} is larger than {MAX_GIB} GiB, the most that is sent to a host.",
                "Put the workload in a folder of its own.",
            )
        self.title = title
        # It has no name, so nothing is left of it however this process ends.
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        with zipfile.ZipFile(self._file, "w") as archive:
            for name, path in sorted(files.items()):
                _add(archive, name, path)
        self.size = self._file.tell()
        self._file.seek(0)
        self.digest = hashlib.file_digest(self._file, "sha256").hexdigest()

    def read(self, offset: int, size: int) -> bytes:
        return os.pread(self._file.fileno(), size, offset)

    def close(self) -> None:
        self._file.close()


def _add(archive: zipfile.ZipFile, name: str, path: Path) -> None:
    """Keeps no time and no owner, so that equal files give an equal hash."""
    if name != name.encode(errors="replace").decode():
        raise UserError(f"The name of {str(path)!a} is not UTF-8.", "Rename that file.")
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644) << 16
    with path.open("rb") as source, archive.open(entry, "w", force_zip64=True) as target:
        shutil.copyfileobj(source, target)


class Payload:
    """All that a host is sent for one request."""

    def __init__(self, request: MeasureRequest, engines: KeptEngines | None = None) -> None:
        self._request = request
        self._kept = engines or KeptEngines()
        if any(request.engine_names):
            raise UserError(
                "A lab runs one engine of each kind, and takes no name for it.",
                "Give --engine a path alone. To compare engines, use `specmonkey measure`.",
            )
        self._engines = {venue: alike[""] for venue, alike in own_engines(request).items()}
        choices = self._choose()
        self.harness = Parcel("the harness", _harness_files())
        self._packed: dict[Path, Parcel] = {}
        self.set_up = SetUp(jobs=[self._order(choice) for choice in choices])
        self.archives = [self.harness, *self._packed.values()]

    def close(self) -> None:
        for archive in self.archives:
            archive.close()

    def _choose(self) -> list[WorkloadSpec]:
        """Refuses, before any build, what every host would refuse."""
        request = self._request
        # Each host finds a command's program for itself, so this machine need not have it.
        command = [sys.executable] if request.command else []
        choices = choose_workloads(request.model_copy(update={"command": command}), self._engines)
        # Whether an arm can be had is for each host to say.
        armless = request.model_copy(update={"arms": {}})
        for choice in choices:
            plan_job(armless, choice.venues[0], patched=True, max_live_arms=8)
        return choices

    def _order(self, choice: WorkloadSpec) -> JobOrder:
        (venue,) = choice.venues
        suite = choice.suite
        narrowed = {
            "working_folder": Path(),
            "workloads": [suite.name] if suite else [],
            "command": self._request.command if choice.kind == "command" else [],
            "venues": [] if venue == "command" else [venue],
            "tests": [] if choice.kind == "command" else list(choice.tests),
            "engines": [],
            "engine_names": [],
            "source": None,
            "suite_dir": None,
        }
        return JobOrder(
            request=self._request.model_copy(update=narrowed),
            workload=self._workload(choice),
            suite_dir=self._suite_files(suite) if suite else None,
            engine=self._engine(venue),
            programs=self._programs(suite) if suite and suite.is_native else {},
        )

    def _workload(self, choice: WorkloadSpec) -> str | None:
        if choice.kind == "command":
            return None
        if choice.suite:
            folder = choice.suite.driver.parent
            return None if folder.parent == project_dir() / "benchmarks" else self._pack(folder)
        # A page that lacked its scripts would load all the same, and sooner.
        if choice.path and choice.kind == "page" and choice.path.is_file():
            return f"{self._pack(choice.path.parent)}/{choice.path.name}"
        return self._pack(choice.path) if choice.path else None

    def _suite_files(self, suite: Description) -> str | None:
        request = self._request
        root = request.suite_dir or suite_folder(suite, request.source)
        return None if root == suite.driver.parent else self._pack(root, suite.title)

    def _engine(self, venue: Venue) -> str | None:
        own, source = self._engines.get(venue), self._request.source
        earlier = self._kept.earlier.get(venue)
        if venue == "shell":
            shell = own or earlier or build.ensure_shell(source).path
            return self._pack(self._kept.keep(shell), "the shell")
        if venue == "firefox" and not own:
            # Until ours is built, each host uses its distribution's.
            own = earlier or build.find_browser(source)
            own = own if own != packages.FIREFOX.find() else None
        if not own:
            return None
        self._kept.keep(own)
        return f"{self._pack(own.resolve().parent, 'Firefox')}/{own.resolve().name}"

    def _programs(self, suite: Description) -> dict[str, str]:
        program = build.ensure_program(suite.name, suite.driver_files())
        shipped = self._pack(program, f"the program of {suite.name}")
        return {str(program.relative_to(cache_dir())): shipped}

    def _pack(self, path: Path, title: str | None = None) -> str:
        """Where a host will find that file or folder, under the name that it has here."""
        name = path.name or "root"
        if path not in self._packed:
            files = _files_in(path, name) if path.is_dir() else {name: path}
            self._packed[path] = Parcel(title or name, files)
        return f"{self._packed[path].digest}/{name}"


def _harness_files() -> Mapping[str, Path]:
    """Laid out as in a wheel, whose data is mostly for building."""
    # An installer may have made each a link into its hidden cache.
    code = _files_in(Path(specmonkey.__file__).parent, "specmonkey", trusts_links=True)
    return {
        **{name: path for name, path in code.items() if not name.startswith("specmonkey/data/")},
        **_files_in(project_dir() / "benchmarks", "specmonkey/data/benchmarks", trusts_links=True),
    }


def _files_in(root: Path, under: str, *, trusts_links: bool = False) -> dict[str, Path]:
    """Less what is withheld, under its own name or a link's."""
    real_root = root.resolve()

    def is_sent(path: Path) -> bool:
        if _is_withheld(path):
            return False
        return trusts_links or not (path.is_symlink() and _leads_to_withheld(path, real_root))

    found = {}
    seen = 0
    for folder, subfolders, files in os.walk(root, followlinks=True):
        seen += 1 + len(files)
        if seen > MAX_FILES:
            raise UserError(
                f"{root} holds more than {MAX_FILES} files, the most that are sent.",
                "Put the workload in a folder of its own.",
            )
        subfolders[:] = [name for name in subfolders if is_sent(Path(folder, name))]
        for path in (Path(folder, name) for name in files):
            if path.is_file() and is_sent(path):
                found[f"{under}/{path.relative_to(root)}"] = path
    return found


def _is_withheld(path: Path) -> bool:
    """Hidden files may be private, and runs change as we go."""
    is_hidden = path.name.startswith(".")
    if not path.is_dir():
        # A hidden script is part of a workload's identity, which must be as under `measure`.
        return is_hidden and path.suffix not in (".js", ".mjs")
    is_a_run = any(os.access(path / name, os.F_OK) for name in _FILES_OF_A_RUN)
    return is_hidden or is_a_run or path.name == "__pycache__"


def _leads_to_withheld(link: Path, root: Path) -> bool:
    """The user chose `root`, so the folders that hold it do not count."""
    target = link.resolve()
    return any(
        # pnpm's packages are links into a hidden folder.
        _is_withheld(place) and not place.match("node_modules/.pnpm")
        for place in (target, *target.parents)
        if not root.is_relative_to(place)
    )
