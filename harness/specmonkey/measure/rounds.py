"""Runs rounds until the limits are met, writing each result to disk as it comes."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path

from specmonkey.host import describe_host
from specmonkey.measure import pacing, run_folder
from specmonkey.measure.engines import KeptEngines
from specmonkey.measure.jobs import set_up
from specmonkey.measure.request import Limits, MeasureRequest
from specmonkey.measure.run_folder import Journal
from specmonkey.measure.scheduler import Block
from specmonkey.records import Failure, Measurement, Run, store, versioned
from specmonkey.runners.workspace import check_disk_space, open_workspace

# Told of the run so far, and of the line just written; at the start there is none.
Listener = Callable[[Run, Measurement | Failure | None], None]


def measure(
    request: MeasureRequest, folder: Path, listener: Listener, *, resume: bool = False
) -> None:
    if not resume:
        run_folder.check_unused(folder)
    marker = folder / run_folder.REQUEST
    with open_workspace() as workspace:
        engines = KeptEngines(marker, [folder] if resume else [])
        ready = set_up(request, workspace, engines)
        with run_folder.claimed(folder):
            if not resume:
                run_folder.check_unused(folder)
                (folder / store.MANIFEST).unlink(missing_ok=True)
                # Without it, a folder that has a manifest could be neither resumed nor used again.
                versioned.save(marker, request)
            jobs = [each.job for each in ready]
            journal = Journal(folder, describe_host(), jobs, request.limits.precision)
            versioned.save(marker, request)
            runners = {each.job.name: each.runner for each in ready}
            listener(journal.run, None)
            while standing := pacing.next_round(journal.run, request.limits):
                if pacing.over_budget(journal.run, request.limits):
                    return
                job = standing.job
                number, index, tests = standing.first_gap()
                on_state = functools.partial(journal.note_state, job.name)
                block = Block(job, runners[job.name], number, index, request.timeout, on_state)
                _record_block(block, tests, journal, request.limits, workspace.scratch, listener)
            journal.finish()
            marker.unlink()


def _record_block(
    block: Block, tests: list[str], journal: Journal, limits: Limits, scratch: Path, tell: Listener
) -> None:
    with contextlib.closing(block.run(tests)) as lines:
        for line in lines:
            if isinstance(line, Failure):
                check_disk_space(scratch, line.reason)
            journal.record(line)
            tell(journal.run, line)
            # Under the other schedules, a block's lines all come at its end.
            if block.job.schedule == "interleaved" and pacing.over_budget(journal.run, limits):
                return
