"""Runs rounds until the limits are met, writing each result to disk as it comes."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from specmonkey.host import describe_host
from specmonkey.measure import pacing, run_folder
from specmonkey.measure.engines import KeptEngines
from specmonkey.measure.groups import Group
from specmonkey.measure.jobs import keep_browsers, set_up
from specmonkey.measure.request import MeasureRequest
from specmonkey.measure.run_folder import Journal
from specmonkey.records import Failure, Job, Measurement, Run, store, versioned
from specmonkey.runners.workspace import check_disk_space, open_workspace

# Told of the run so far, and of the line just written; at the start there is none.
Listener = Callable[[Run, Measurement | Failure | None], None]
# Told of the job and the round between a browser's turns, since its lines may be minutes apart.
TurnListener = Callable[[Run, Job, int], None]


def measure(
    request: MeasureRequest,
    folder: Path,
    listener: Listener,
    *,
    resume: bool = False,
    turn_listener: TurnListener | None = None,
) -> None:
    if not resume:
        run_folder.check_unused(folder)
    marker = folder / run_folder.REQUEST
    with open_workspace() as workspace:
        engines = KeptEngines(marker, [folder] if resume else [])
        ready = set_up(request, workspace, engines)
        keep_browsers(ready)
        with run_folder.claimed(folder):
            if not resume:
                run_folder.check_unused(folder)
                (folder / store.MANIFEST).unlink(missing_ok=True)
                # Without it, a folder that has a manifest could be neither resumed nor used again.
                versioned.save(marker, request)
            jobs = [each.job for each in ready]
            journal = Journal(folder, describe_host(), jobs, request.limits.precision)
            versioned.save(marker, request)
            by_name = {each.job.name: each for each in ready}
            listener(journal.run, None)
            while standing := pacing.next_round(journal.run, request.limits):
                if pacing.over_budget(journal.run, request.limits):
                    return
                members = journal.run.manifest.group_of(standing.job)
                group = Group([by_name[job.name] for job in members])
                step = pacing.first_gap_of_group(journal.run, standing.job)
                on_turn = functools.partial(_tell, turn_listener, journal, standing.job, step[0])
                results = group.run_block(step, request.timeout, journal.note_state, on_turn)
                with contextlib.closing(results):
                    for lines in results:
                        _record(lines, journal, workspace.scratch, listener)
                        # Under the other schedules, a block's lines all come at its end.
                        streams = standing.job.schedule == "interleaved"
                        if streams and pacing.over_budget(journal.run, request.limits):
                            break
            journal.finish()
            marker.unlink()


def _tell(listener: TurnListener | None, journal: Journal, job: Job, round: int) -> None:
    # A shell's turns are so short that drawing between them would cool its caches.
    if listener and job.venue == "firefox":
        listener(journal.run, job, round)


def _record(
    lines: Sequence[Measurement | Failure], journal: Journal, scratch: Path, listener: Listener
) -> None:
    for line in lines:
        if isinstance(line, Failure):
            check_disk_space(scratch, line.reason)
        journal.record(line)
        listener(journal.run, line)
