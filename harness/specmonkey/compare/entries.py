"""Boils each run down to one entry for each job, so that no run's samples stay in memory."""

import hashlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path

from specmonkey.analysis import analyse, wording
from specmonkey.analysis.boots import baseline_logs
from specmonkey.analysis.estimates import JobEstimates
from specmonkey.host import Host
from specmonkey.records import Job, Run, load_run
from specmonkey.records.store import NoSamples

_PLACES = {"shell": " in the shell", "firefox": " in Firefox", "command": ""}


@dataclass(frozen=True)
class Entry:
    run: str
    host: Host
    finished: bool
    job: Job
    estimates: JobEstimates
    # The baseline's log time in each round.
    baseline: list[float]
    # The earlier run that holds the very same samples.
    copy_of: str | None

    @property
    def workload(self) -> str:
        """Engines that took turns are matched by name with those of other runs."""
        engine = wording.engine_suffix(self.job) if self.job.group else ""
        return self.job.workload.title + _PLACES[self.job.venue] + engine

    @property
    def inconclusive(self) -> str | None:
        """A job that was run for its time alone has no cost to be unsure of."""
        for_time_alone = self.baseline and not self.job.plan.compares
        if for_time_alone or not self.estimates.inconclusive:
            return None
        return wording.inconclusive(self.estimates)

    @property
    def work(self) -> dict[str, Hashable]:
        """What two entries must share for their times to be of the same work."""
        return {
            "the workload's files or size": self.job.workload.digest,
            "the tests that count": frozenset(self.estimates.tests),
            "the schedule": self.job.schedule,
        }


def load_entries(runs: Mapping[str, Path]) -> list[Entry]:
    entries = []
    originals: dict[bytes, str] = {}
    for label, folder in runs.items():
        run = _load(folder)
        original = originals.setdefault(_fingerprint(run), label)
        entries += [
            Entry(
                run=label,
                host=run.manifest.host,
                finished=run.manifest.finished,
                job=job,
                estimates=estimates,
                baseline=baseline_logs(run, job),
                copy_of=None if original == label else original,
            )
            for job, estimates in zip(run.manifest.jobs, analyse(run).jobs, strict=True)
        ]
    return entries


def _load(folder: Path) -> Run:
    """A host that sent no samples is a gap in the comparison, and must not hide the others."""
    try:
        return load_run(folder)
    except NoSamples as error:
        return Run(error.manifest, [], [])


def _fingerprint(run: Run) -> bytes:
    digest = hashlib.sha256()
    for part in (run.manifest, *run.measurements):
        digest.update(part.model_dump_json().encode())
    return digest.digest()
