"""Runs rounds until the limits are met, writing each result to disk as it comes."""

import contextlib
import errno
import os
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from specmonkey.catalogue import Prefs
from specmonkey.host import describe_host
from specmonkey.measure import folder as run_folder
from specmonkey.measure import pacing
from specmonkey.measure.request import Request
from specmonkey.measure.setup import ReadyJob, set_up
from specmonkey.records import Failure, Manifest, Measurement, Run, load_run, store
from specmonkey.runners import janitor
from specmonkey.scheduler import Block

# Told of the run so far, and of the line just written; at the start there is none.
Listener = Callable[[Run, Measurement | Failure | None], None]

_FULL_DISK_BYTES = 32 * 2**20


def measure(request: Request, folder: Path, listener: Listener, *, resume: bool = False) -> None:
    if not resume:
        run_folder.check_unused(folder)
    with janitor.workspace() as workspace:
        ready = set_up(request, workspace)
        with run_folder.claimed(folder):
            if not resume:
                run_folder.check_unused(folder)
                (folder / store.MANIFEST).unlink(missing_ok=True)
            run = _open_run(folder, request, ready)
            _Session(request, folder, run, ready, workspace.scratch, listener).run_rounds()


def _open_run(folder: Path, request: Request, ready: list[ReadyJob]) -> Run:
    host, jobs = describe_host(), [each.job for each in ready]
    if (folder / store.MANIFEST).exists():
        manifest = load_run(folder).manifest
        run_folder.check_same_setting(manifest, host, jobs)
    else:
        manifest = Manifest(
            specmonkey_version=version("specmonkey"),
            started=datetime.now(UTC).replace(microsecond=0),
            host=host,
            jobs=jobs,
        )
    run_folder.save_request(folder, request)
    store.write_manifest(
        folder, manifest.model_copy(update={"precision": request.limits.precision})
    )
    store.drop_torn_line(folder)
    return load_run(folder)


class _Session:
    def __init__(
        self,
        request: Request,
        folder: Path,
        run: Run,
        ready: list[ReadyJob],
        scratch: Path,
        listener: Listener,
    ) -> None:
        self._request = request
        self._folder = folder
        self._run = run
        self._runners = {each.job.name: each.runner for each in ready}
        self._scratch = scratch
        self._listener = listener

    def run_rounds(self) -> None:
        self._listener(self._run, None)
        while standing := pacing.next_round(self._run, self._request.limits):
            if self._over_budget():
                return
            self._run_one_block(standing)
        self._save(self._run.manifest.model_copy(update={"finished": True}))
        (self._folder / run_folder.REQUEST).unlink()

    def _over_budget(self) -> bool:
        budget = self._request.limits.budget
        return budget is not None and pacing.seconds_spent(self._run) >= budget

    def _run_one_block(self, standing: pacing.Standing) -> None:
        job = standing.job
        number, index, tests = standing.first_gap()
        block = Block(
            job,
            self._runners[job.name],
            number,
            index,
            self._request.timeout,
            on_state=lambda arm, state: self._note_state(job.name, arm, state),
        )
        with contextlib.closing(block.run(tests)) as lines:
            for line in lines:
                self._record(line)
                # Under the other schedules, a block's lines all come at its end.
                if job.schedule == "interleaved" and self._over_budget():
                    return

    def _record(self, line: Measurement | Failure) -> None:
        if isinstance(line, Failure):
            # A test that met a full disk has not failed: it is run again on resume.
            if shutil.disk_usage(self._scratch).free < _FULL_DISK_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self._scratch))
            self._run.failures.append(line)
        else:
            self._run.measurements.append(line)
        store.append(self._folder, line)
        self._listener(self._run, line)

    def _note_state(self, job_name: str, arm: str, state: Prefs) -> None:
        manifest = self._run.manifest
        jobs = [
            job.model_copy(update={"states": {**job.states, arm: state}})
            if job.name == job_name and arm not in job.states
            else job
            for job in manifest.jobs
        ]
        if jobs != manifest.jobs:
            self._save(manifest.model_copy(update={"jobs": jobs}))

    def _save(self, manifest: Manifest) -> None:
        store.write_manifest(self._folder, manifest)
        self._run = Run(manifest, self._run.measurements, self._run.failures)
