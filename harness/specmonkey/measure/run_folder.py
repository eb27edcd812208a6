"""A run folder while it is being written: claimed by one process, and able to be resumed."""

import contextlib
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from specmonkey import files
from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.host import Host
from specmonkey.measure.request import MeasureRequest
from specmonkey.records import Failure, Job, Manifest, Measurement, Run, load_run, store, versioned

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
    if files.is_in_use(folder, "[!.]*"):
        raise UserError(f"{folder} is in use already.", "Give --out a new or empty folder.")


def claimed(folder: Path) -> contextlib.AbstractContextManager[None]:
    def refuse() -> None:
        raise UserError(
            f"Another specmonkey is writing to {folder}.", "Wait for it to end, or stop it."
        )

    folder.mkdir(parents=True, exist_ok=True)
    return files.held_alone(folder, refuse)


def load_request(folder: Path) -> MeasureRequest:
    cause = f"{folder} holds no run that can be resumed"
    remedy = "Give the folder of an interrupted run, or measure again."
    return versioned.load(folder / REQUEST, MeasureRequest, remedy, cause=cause)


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


class Journal:
    """A run that is being added to: its records in memory, and the same on disk."""

    def __init__(
        self, folder: Path, host: Host, jobs: Sequence[Job], precision: float | None
    ) -> None:
        """Begins a run in `folder`, or takes up the one there if its setting is the same."""
        if (folder / store.MANIFEST).exists():
            manifest = load_run(folder).manifest
            check_same_setting(manifest, host, jobs)
        else:
            manifest = Manifest(
                specmonkey_version=version("specmonkey"),
                started=datetime.now(UTC).replace(microsecond=0),
                host=host,
                jobs=list(jobs),
            )
        reopened = {"precision": precision, "finished": False, "lines": None}
        store.write_manifest(folder, manifest.model_copy(update=reopened))
        store.drop_torn_line(folder)
        self._folder = folder
        self.run = load_run(folder)

    def record(self, line: Measurement | Failure) -> None:
        store.append(self._folder, line)
        if isinstance(line, Failure):
            self.run.failures.append(line)
        else:
            self.run.measurements.append(line)

    def note_state(self, job_name: str, arm: str, state: Prefs) -> None:
        manifest = self.run.manifest
        jobs = [
            job.model_copy(update={"states": {**job.states, arm: state}})
            if job.name == job_name and arm not in job.states
            else job
            for job in manifest.jobs
        ]
        if jobs != manifest.jobs:
            self._save(manifest.model_copy(update={"jobs": jobs}))

    def finish(self) -> None:
        lines = len(self.run.measurements) + len(self.run.failures)
        self._save(self.run.manifest.model_copy(update={"finished": True, "lines": lines}))

    def _save(self, manifest: Manifest) -> None:
        store.write_manifest(self._folder, manifest)
        self.run = Run(manifest, self.run.measurements, self.run.failures)
