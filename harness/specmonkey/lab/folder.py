"""A lab's folder: a run folder for each host, who measured what, and how to resume."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from specmonkey.files import write_atomically
from specmonkey.host import Host, command_line
from specmonkey.lab.transport.options import ClusterOptions
from specmonkey.measure import pacing
from specmonkey.measure.request import MeasureRequest
from specmonkey.records import Run, load_run, store, versioned

if TYPE_CHECKING:
    from specmonkey.compare.comparison import Comparison

PARTS = "lab.json"
# It holds this machine's paths and the hosts' logins, so it is removed when the run is finished.
REQUEST = "lab-resume.json"
# A host's folder lies among files that end so.
_FILE_ENDING = re.compile(r"\.(csv|html|json|md|svg)$")


class Machine(BaseModel, frozen=True):
    """One host during one boot. Workers that agree in all of this are on the same host."""

    name: str
    machine_id: str | None
    boot_id: str | None


class Borrowed(BaseModel, frozen=True):
    """A round that a like host ran in place of a lost one."""

    job: str
    round: int
    by: str


class Part(BaseModel):
    """One host's share of the lab: the whole plan."""

    label: str
    machine: Machine
    # Who ran its last round.
    last_on: Machine
    borrowed: list[Borrowed] = []


class _Parts(BaseModel):
    parts: list[Part] = []


class LabRequest(BaseModel, frozen=True):
    request: MeasureRequest
    site: ClusterOptions


class LabFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.parts: list[Part] = []
        if (folder / PARTS).exists():
            self.parts = versioned.load(folder / PARTS, _Parts, "Restore it from a copy.").parts

    def save(self) -> None:
        versioned.save(self._folder / PARTS, _Parts(parts=self.parts))

    def part_of(self, machine: Machine, present: Collection[Machine]) -> Part:
        """Its own part, which is new unless it has been here before, in this boot or another."""
        if own := next((part for part in self.parts if part.machine == machine), None):
            return own
        for part in self.parts:
            # Clones of one image have the same name and id, but are present at the same time.
            same = (part.machine.name, part.machine.machine_id) == (
                machine.name,
                machine.machine_id,
            )
            if same and part.machine not in present:
                part.machine = machine
                break
        else:
            part = Part(label=self._new_label(machine.name), machine=machine, last_on=machine)
            self.parts.append(part)
        self.save()
        return part

    def _new_label(self, name: str) -> str:
        stem = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII).strip(".-")[:60] or "host"
        stem = _FILE_ENDING.sub(r"-\1", stem)
        taken = {part.label.lower() for part in self.parts}
        labels = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
        return next(label for label in labels if label.lower() not in taken)

    def folder_of(self, part: Part) -> Path:
        return next(self._folder.glob(f"{part.label}+*"), self._folder / part.label)

    def run_of(self, part: Part) -> Run | None:
        folder = self.folder_of(part)
        return load_run(folder) if (folder / store.MANIFEST).exists() else None

    def hand_over(self, part: Part, machine: Machine) -> None:
        """A round that another machine or boot began is dropped, to be run again whole."""
        if part.last_on != machine and (run := self.run_of(part)):
            begun = {each.job.name: each.first_gap()[0] for each in pacing.standings(run)}
            whole = [m for m in run.measurements if m.round < begun.get(m.job, m.round + 1)]
            lines = [line.model_dump_json(exclude_none=True) for line in (*whole, *run.failures)]
            text = "".join(f"{line}\n" for line in lines)
            write_atomically(self.folder_of(part) / store.SAMPLES, text.encode())
            part.borrowed = [b for b in part.borrowed if b.round < begun.get(b.job, b.round + 1)]
        part.last_on = machine
        self.save()

    def note_borrowed(self, part: Part, borrowed: Borrowed) -> None:
        if borrowed not in part.borrowed:
            part.borrowed.append(borrowed)
            self.save()

    def name_folders(self) -> list[Path]:
        """The folders that hold a run. Each is named for all the hosts that measured for it."""
        named = []
        for part in self.parts:
            if (self.folder_of(part) / store.MANIFEST).exists():
                name = "+".join(dict.fromkeys([part.label, *(each.by for each in part.borrowed)]))
                named.append(self.folder_of(part).rename(self._folder / name[:200]))
        return sorted(named)


def alike(one: Host, other: Host) -> bool:
    """Whether two machines agree in every recorded fact but which machine they are."""

    def facts(host: Host) -> Host:
        settings = " ".join(command_line.settings(host.command_line or ""))
        return host.model_copy(
            update={"machine_id": None, "boot_id": None, "command_line": settings}
        )

    return facts(one) == facts(other)


def load_lab_request(folder: Path) -> LabRequest | None:
    """None if the lab in `folder` is finished."""
    if (folder / PARTS).exists() and not (folder / REQUEST).exists():
        return None
    return versioned.load(
        folder / REQUEST,
        LabRequest,
        f"Give the folder of an interrupted `lab run`: the one that holds {REQUEST}.",
        cause=f"{folder} holds no lab run that can be resumed",
    )


def write_reports(folder: Path, hosts: Sequence[Path]) -> "Comparison":
    """Each host's, and the comparison of all."""
    # SciPy and Altair take seconds to import, which a worker should not pay.
    from specmonkey.analysis import analyse
    from specmonkey.report.compare import compare_folders
    from specmonkey.report.run import compose
    from specmonkey.report.writer import write_report

    for host in hosts:
        run = load_run(host)
        write_report(host, compose(run.manifest, analyse(run)))
    return compare_folders(hosts, folder)
