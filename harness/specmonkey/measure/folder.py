"""A run folder while it is being written: claimed by one process, and able to be resumed."""

import contextlib
import fcntl
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from specmonkey.errors import UserError
from specmonkey.host import Host
from specmonkey.measure.request import Request
from specmonkey.records import Job, Manifest, store, versioned

# It holds this machine's paths, so it is removed when the run is finished.
REQUEST = "resume.json"


def check_unused(folder: Path) -> None:
    if (folder / REQUEST).exists():
        # A run that was refused before its first sample has nothing to lose.
        if not (folder / store.SAMPLES).exists() or not (folder / store.SAMPLES).stat().st_size:
            return
        raise UserError(
            f"{folder} holds an unfinished run.",
            f"Go on with --resume {folder}, or give --out a new folder.",
        )
    if folder.exists() and not (folder.is_dir() and not any(folder.glob("[!.]*"))):
        raise UserError(f"{folder} is in use already.", "Give --out a new or empty folder.")


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UserError(
                f"Another specmonkey is writing to {folder}.", "Wait for it to end, or stop it."
            ) from error
        yield
    finally:
        os.close(descriptor)


def save_request(folder: Path, request: Request) -> None:
    versioned.write_atomically(folder / REQUEST, request.model_dump_json(indent=1))


def load_request(folder: Path) -> Request:
    try:
        return Request.model_validate_json((folder / REQUEST).read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(
            f"{folder} holds no run that can be resumed: {error}",
            "Give the folder of an interrupted run, or measure again.",
        ) from error


def check_same_setting(manifest: Manifest, host: Host, jobs: Sequence[Job]) -> None:
    """Refuses to add samples from a setting other than that of the earlier ones."""
    changed = [
        f"the host's {field} (was {getattr(manifest.host, field)})"
        for field in host.changes_since(manifest.host)
    ]
    if [job.name for job in jobs] != [job.name for job in manifest.jobs]:
        changed.append("the list of workloads")
    for before, now in zip(manifest.jobs, jobs, strict=False):
        changed += [
            f"the {part} of {before.name}"
            for part in ("engine", "workload", "plan")
            if getattr(before, part) != getattr(now, part)
        ]
    if changed:
        raise UserError(
            f"This has changed since the run began: {'; '.join(changed)}.",
            "Put it back and resume, or start a new run. `specmonkey report` still draws this one.",
        )
