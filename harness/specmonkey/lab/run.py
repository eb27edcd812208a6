"""A lab run from start to end: packs the files, connects, measures, and leaves run folders."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from specmonkey.errors import UserError
from specmonkey.lab.assignment import LabListener
from specmonkey.lab.coordinator import Coordinator
from specmonkey.lab.folder import PARTS, REQUEST, LabFolder, LabRequest
from specmonkey.lab.payload import Payload
from specmonkey.lab.transport.cluster import check_cluster, connected
from specmonkey.lab.transport.nodes import run_quietly
from specmonkey.measure import run_folder
from specmonkey.measure.engines import KeptEngines
from specmonkey.records import load_run, store, versioned


@dataclass(frozen=True)
class LabResult:
    # One run folder for each host that began to measure.
    folders: list[Path]
    # The hosts whose part is not done, each with the reason.
    troubles: dict[str, str]
    finished: bool


def run_lab(asked: LabRequest, folder: Path, listener: LabListener, *, resume: bool) -> LabResult:
    if not resume:
        _check_unused(folder)
    check_cluster(asked.site)
    engines = KeptEngines(folder / REQUEST, folder.glob("*/") if resume else [])
    with (
        contextlib.closing(Payload(asked.request, engines)) as payload,
        run_folder.claimed(folder),
    ):
        if not resume:
            _check_unused(folder)
            (folder / PARTS).unlink(missing_ok=True)
        versioned.save(folder / REQUEST, asked)
        lab = LabFolder(folder)
        try:
            troubles = run_quietly(_measure(asked, lab, payload, listener))
        finally:
            folders = lab.name_folders()
        if not folders:
            reasons = "".join(f"\n  {name}: {reason}" for name, reason in troubles.items())
            remedy = asked.site.remedy(is_short_of_hosts="--expect" in troubles)
            raise UserError(f"No host measured anything.{reasons}", remedy)
        finished = not troubles and all(load_run(each).manifest.finished for each in folders)
        if finished:
            (folder / REQUEST).unlink()
        return LabResult(folders, troubles, finished)


async def _measure(
    asked: LabRequest, lab: LabFolder, payload: Payload, listener: LabListener
) -> dict[str, str]:
    if asked.site.scheduler:
        listener.say(f"Looking for hosts at {asked.site.scheduler}")
    async with connected(asked.site, asked.request.working_folder) as cluster:
        return await Coordinator(asked, lab, payload, cluster, listener).run()


def _check_unused(folder: Path) -> None:
    if not (folder / REQUEST).exists():
        run_folder.check_unused(folder)
    # A run in which no host began has nothing to lose.
    elif any(folder.glob(f"*/{store.MANIFEST}")):
        raise UserError(
            f"{folder} holds an unfinished lab run.",
            f"Go on with --resume {folder}, or give --out a new folder.",
        )
