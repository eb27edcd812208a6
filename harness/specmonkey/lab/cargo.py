"""Builds what a request needs, once, and packs it so that no host needs a compiler or a source."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import specmonkey
from specmonkey import build
from specmonkey.build import packages
from specmonkey.errors import UserError
from specmonkey.lab.ledger import LEDGER, UNFINISHED
from specmonkey.lab.messages import JobOrder, SetUp
from specmonkey.lab.parcels import Parcel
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


class Cargo:
    def __init__(self, request: MeasureRequest, engines: KeptEngines | None = None) -> None:
        self._request = request
        self._kept = engines or KeptEngines()
        self._engines = own_engines(request)
        choices = self._choose()
        self.harness = Parcel("the harness", _harness_files())
        self._packed: dict[Path, Parcel] = {}
        self.set_up = SetUp(jobs=[self._order(choice) for choice in choices])
        self.parcels = [self.harness, *self._packed.values()]

    def close(self) -> None:
        for parcel in self.parcels:
            parcel.close()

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
    code = _files_in(Path(specmonkey.__file__).parent, "specmonkey")
    return {
        **{name: path for name, path in code.items() if not name.startswith("specmonkey/data/")},
        **_files_in(project_dir() / "benchmarks", "specmonkey/data/benchmarks"),
    }


def _files_in(root: Path, under: str) -> dict[str, Path]:
    """Less hidden files, which may be private, and runs, which change as we go."""
    found = {}
    seen = 0
    for folder, subfolders, files in os.walk(root, followlinks=True):
        seen += 1 + len(files)
        if seen > MAX_FILES:
            raise UserError(
                f"{root} holds more than {MAX_FILES} files, the most that are sent.",
                "Put the workload in a folder of its own.",
            )
        if folder != str(root) and {store.SAMPLES, LEDGER, UNFINISHED} & set(files):
            subfolders.clear()
            continue
        subfolders[:] = [n for n in subfolders if not n.startswith(".") and n != "__pycache__"]
        for path in (Path(folder, name) for name in files):
            # A hidden script is part of a workload's identity, which must be as under `measure`.
            if path.is_file() and (not path.name.startswith(".") or path.suffix in (".js", ".mjs")):
                found[f"{under}/{path.relative_to(root)}"] = path
    return found
