"""Runs rounds until the limits are met, writing each result to disk as it comes."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from specmonkey.host import describe_host
from specmonkey.measure import pacing, run_folder
from specmonkey.measure.engines import KeptEngines
from specmonkey.measure.jobs import set_up
from specmonkey.measure.request import MeasureRequest
from specmonkey.measure.run_folder import Journal
from specmonkey.measure.scheduler import Block
from specmonkey.records import Failure, Measurement, Run, store
from specmonkey.runners.protocol import Runner
from specmonkey.runners.workspace import check_disk_space, open_workspace

# Told of the run so far, and of the line just written; at the start there is none.
Listener = Callable[[Run, Measurement | Failure | None], None]


def measure(
    request: MeasureRequest, folder: Path, listener: Listener, *, resume: bool = False
) -> None:
    if not resume:
        run_folder.check_unused(folder)
    with open_workspace() as workspace:
        engines = KeptEngines(folder / run_folder.REQUEST, [folder] if resume else [])
        ready = set_up(request, workspace, engines)
        with run_folder.claimed(folder):
            if not resume:
                run_folder.check_unused(folder)
                (folder / store.MANIFEST).unlink(missing_ok=True)
                # Without it, a folder that has a manifest could be neither resumed nor used again.
                run_folder.save_request(folder, request)
            jobs = [each.job for each in ready]
            journal = Journal(folder, describe_host(), jobs, request.limits.precision)
            run_folder.save_request(folder, request)
            runners = {each.job.name: each.runner for each in ready}
            _Rounds(request, folder, journal, runners, workspace.scratch, listener).run()


@dataclass
class _Rounds:
    request: MeasureRequest
    folder: Path
    journal: Journal
    runners: dict[str, Runner]
    scratch: Path
    listener: Listener

    def run(self) -> None:
        self.listener(self.journal.run, None)
        while standing := pacing.next_round(self.journal.run, self.request.limits):
            if self._over_budget():
                return
            self._run_one_block(standing)
        self.journal.finish()
        (self.folder / run_folder.REQUEST).unlink()

    def _over_budget(self) -> bool:
        return pacing.over_budget(self.journal.run, self.request.limits)

    def _run_one_block(self, standing: pacing.Standing) -> None:
        job = standing.job
        number, index, tests = standing.first_gap()
        block = Block(
            job,
            self.runners[job.name],
            number,
            index,
            self.request.timeout,
            on_state=functools.partial(self.journal.note_state, job.name),
        )
        with contextlib.closing(block.run(tests)) as lines:
            for line in lines:
                if isinstance(line, Failure):
                    check_disk_space(self.scratch, line.reason)
                self.journal.record(line)
                self.listener(self.journal.run, line)
                # Under the other schedules, a block's lines all come at its end.
                if job.schedule == "interleaved" and self._over_budget():
                    return
