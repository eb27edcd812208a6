"""The process that measures on a host. It runs the blocks that it is told to, and keeps nothing."""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from specmonkey import files
from specmonkey.build import ensure_stock_firefox
from specmonkey.build.locking import locked
from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.host import describe_host, libc
from specmonkey.lab import messages
from specmonkey.lab.agent import received_dir
from specmonkey.measure.jobs import ReadyJob, set_up
from specmonkey.measure.request import MeasureRequest
from specmonkey.measure.scheduler import Block
from specmonkey.paths import cache_dir
from specmonkey.records import Failure
from specmonkey.runners.workspace import check_disk_space, open_workspace

# Not under TMPDIR or the cache: every user and every worker of a machine must meet at one place.
MACHINE_LOCK = Path("/tmp/specmonkey-lab.lock")
_DOUBT_SECONDS = 1

Say = Callable[[messages.Answer], None]


def main() -> None:
    # An orphan would go on measuring beside its successor.
    libc.die_with_parent()
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as answers:
        os.dup2(2, 1)

        def say(answer: messages.Answer) -> None:
            print(answer.model_dump_json(), file=answers, flush=True)

        try:
            _serve(say)
        except UserError as error:
            say(messages.Refusal(cause=error.cause, remedy=error.remedy))
        except OSError as error:
            say(messages.Refusal(cause=str(error), remedy="Check its permissions and free space."))


def _serve(say: Say) -> None:
    orders = messages.SetUp.model_validate_json(sys.stdin.buffer.readline()).jobs
    with open_workspace() as workspace:
        ready: dict[str, ReadyJob] = {}
        for order in orders:
            (each,) = set_up(_with_own_paths(order), workspace)
            name = each.job.name
            name = f"{name} {len(ready) + 1}" if name in ready else name
            ready[name] = ReadyJob(each.job.model_copy(update={"name": name}), each.runner)
        say(messages.Ready(host=describe_host(), jobs=[each.job for each in ready.values()]))
        for line in sys.stdin.buffer:
            block = messages.RunBlock.model_validate_json(line)
            with _machine_alone(say):
                _run(block, ready[block.job], orders[0].request.timeout, workspace.scratch, say)
            say(messages.BlockDone())


def _with_own_paths(order: messages.JobOrder) -> MeasureRequest:
    for place, shipped in order.programs.items():
        program = cache_dir() / place
        with locked(program.parent):
            if not program.exists():
                files.write_atomically(program, (received_dir() / shipped).read_bytes(), 0o755)
    own = [str(received_dir() / order.workload)] if order.workload else order.request.workloads
    engines = [received_dir() / order.engine] if order.engine else []
    if order.request.venues == ["firefox"] and not engines:
        engines = [ensure_stock_firefox()]
    return order.request.model_copy(
        update={
            "working_folder": Path.cwd(),
            "workloads": own,
            "suite_dir": order.suite_dir and received_dir() / order.suite_dir,
            "engines": engines,
        }
    )


def _machine_alone(say: Say) -> contextlib.AbstractContextManager[None]:
    """One coordinator keeps its own jobs apart. This keeps out those of another."""
    # A folder, since the kernel may refuse to open another user's file in /tmp for creation.
    with contextlib.suppress(FileExistsError):
        MACHINE_LOCK.mkdir()
        MACHINE_LOCK.chmod(0o755)
    return files.held_alone(MACHINE_LOCK, lambda: say(messages.Queued()))


def _run(
    order: messages.RunBlock, ready: ReadyJob, timeout: float, scratch: Path, say: Say
) -> None:
    states: dict[str, Prefs] = {}
    block = Block(ready.job, ready.runner, order.round, order.index, timeout, states.__setitem__)
    with contextlib.closing(block.run(order.tests)) as lines:
        # Under the other schedules, a block's lines all come at its end, and none may come alone.
        streams = ready.job.schedule == "interleaved"
        for batch in ([line] for line in lines) if streams else [list(lines)]:
            if reasons := [line.reason for line in batch if isinstance(line, Failure)]:
                check_disk_space(scratch, "\n".join(reasons))
                # A shutdown may end the workload a moment before us. To report that as a failure
                # would drop the test from all the finished rounds.
                time.sleep(_DOUBT_SECONDS)
            say(messages.Results(lines=batch, states=states))
