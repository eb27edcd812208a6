"""A lab run from start to end: packs the files, connects, measures, and leaves run folders."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from specmonkey.errors import UserError
from specmonkey.lab import cluster, nodes
from specmonkey.lab.cargo import Cargo
from specmonkey.lab.coordinator import Coordinator
from specmonkey.lab.ledger import LEDGER, UNFINISHED, Ledger, Undertaking, save_undertaking
from specmonkey.lab.shift import Listener
from specmonkey.measure import run_folder
from specmonkey.measure.engines import KeptEngines
from specmonkey.records import load_run, store


@dataclass(frozen=True)
class Outcome:
    # One run folder for each host that began to measure.
    folders: list[Path]
    # The hosts whose part is not done, each with the reason.
    troubles: dict[str, str]
    finished: bool


def run_lab(undertaking: Undertaking, folder: Path, listener: Listener, *, resume: bool) -> Outcome:
    if not resume:
        _check_unused(folder)
    cluster.check_site(undertaking.site)
    engines = KeptEngines(folder / UNFINISHED, folder.glob("*/") if resume else [])
    with (
        contextlib.closing(Cargo(undertaking.request, engines)) as cargo,
        run_folder.claimed(folder),
    ):
        if not resume:
            _check_unused(folder)
            (folder / LEDGER).unlink(missing_ok=True)
        save_undertaking(folder, undertaking)
        ledger = Ledger(folder)
        try:
            troubles = nodes.run_quietly(_measure(undertaking, ledger, cargo, listener))
        finally:
            folders = ledger.name_folders()
        if not folders:
            raise _nothing_measured(troubles, undertaking)
        finished = not troubles and all(load_run(each).manifest.finished for each in folders)
        if finished:
            (folder / UNFINISHED).unlink()
        return Outcome(folders, troubles, finished)


async def _measure(
    undertaking: Undertaking, ledger: Ledger, cargo: Cargo, listener: Listener
) -> dict[str, str]:
    site = undertaking.site
    if site.scheduler:
        listener.say(f"Looking for hosts at {site.scheduler}")
    async with cluster.connected(site, undertaking.request.working_folder) as connected:
        return await Coordinator(undertaking, ledger, cargo, connected, listener).run()


def _check_unused(folder: Path) -> None:
    if not (folder / UNFINISHED).exists():
        run_folder.check_unused(folder)
    # A run in which no host began has nothing to lose.
    elif any(folder.glob(f"*/{store.MANIFEST}")):
        raise UserError(
            f"{folder} holds an unfinished lab run.",
            f"Go on with --resume {folder}, or give --out a new folder.",
        )


def _nothing_measured(troubles: dict[str, str], undertaking: Undertaking) -> UserError:
    site, remedy = undertaking.site, "Mend that, and run the command again."
    if site.hosts:
        remedy = (
            "Each host needs an SSH login without a prompt, and specmonkey with its `lab` extra. "
            "If that is not on the host's PATH, give --remote-program."
        )
    elif "--expect" in troubles:
        remedy = f"On each host, run: specmonkey lab worker {site.scheduler}"
        remedy += " --certs DIR" if site.certs else ""
    reasons = "".join(f"\n  {name}: {reason}" for name, reason in troubles.items())
    return UserError(f"No host measured anything.{reasons}", remedy)
