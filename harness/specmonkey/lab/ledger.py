"""A lab's folder: a run folder for each host, and a ledger of who measured what."""

import re
from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel

from specmonkey.errors import UserError
from specmonkey.host import Host, command_line
from specmonkey.lab.site import Site
from specmonkey.measure import pacing
from specmonkey.measure.request import MeasureRequest
from specmonkey.records import Run, load_run, store, versioned

LEDGER = "lab.json"
# It holds this machine's paths and the hosts' logins, so it is removed when the run is finished.
UNFINISHED = "lab-resume.json"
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


class _Entries(BaseModel):
    parts: list[Part] = []


class Undertaking(BaseModel, frozen=True):
    request: MeasureRequest
    site: Site


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        path = folder / LEDGER
        try:
            self._entries = _Entries.model_validate_json(
                path.read_bytes() if path.exists() else "{}"
            )
        except ValueError as error:
            raise UserError(f"{path} is damaged: {error}", "Restore it from a copy.") from error
        self.parts = self._entries.parts

    def save(self) -> None:
        versioned.write_atomically(
            self._folder / LEDGER, self._entries.model_dump_json(indent=1) + "\n"
        )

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
            versioned.write_atomically(
                self.folder_of(part) / store.SAMPLES, "".join(f"{line}\n" for line in lines)
            )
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


def save_undertaking(folder: Path, undertaking: Undertaking) -> None:
    versioned.write_atomically(folder / UNFINISHED, undertaking.model_dump_json(indent=1))


def load_undertaking(folder: Path) -> Undertaking | None:
    """None if the lab in `folder` is finished."""
    if (folder / LEDGER).exists() and not (folder / UNFINISHED).exists():
        return None
    try:
        return Undertaking.model_validate_json((folder / UNFINISHED).read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(
            f"{folder} holds no lab run that can be resumed: {error}",
            f"Give the folder of an interrupted `lab run`: the one that holds {UNFINISHED}.",
        ) from error
