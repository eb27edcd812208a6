"""Joins the stages of one `specmonkey micro`: build, count, time, store."""

import platform
import random
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from specmonkey import build
from specmonkey.build import progress
from specmonkey.errors import UserError
from specmonkey.host import describe_host
from specmonkey.instruments.count.counter_log import COUNTER
from specmonkey.measure import run_folder
from specmonkey.micro import counter, sampling
from specmonkey.micro.bench import Benches, ensure_native_program
from specmonkey.micro.poisons import count_poisons
from specmonkey.micro.uses import uses_on
from specmonkey.records import versioned
from specmonkey.records.micro import MICRO_RUN, MIN_ROUNDS, MicroRun, Sample, all_cases
from specmonkey.runners.child import on_one_cpu
from specmonkey.runners.workspace import open_workspace


@dataclass(frozen=True)
class Request:
    rounds: int
    # Seconds for all but building.
    budget: float
    seed: int
    engine: Path | None = None
    source: Path | None = None
    event: counter.Event = counter.CYCLES


def measure(request: Request, folder: Path) -> None:
    if platform.machine() != "x86_64":
        raise UserError(
            f"The sequences that `micro` prices are for x86-64, and this is {platform.machine()}.",
            "Use `specmonkey measure` here.",
        )
    run_folder.check_unused(folder)
    with open_workspace() as workspace:
        path = request.engine or build.ensure_shell(request.source).path
        benches = Benches(COUNTER.probe(path, workspace), ensure_native_program(), workspace)
        with run_folder.claimed(folder):
            # Another run may have filled it during the build.
            run_folder.check_unused(folder)
            _measure(request, benches, folder)


def _measure(request: Request, benches: Benches, folder: Path) -> None:
    started, began = datetime.now(UTC), time.monotonic()
    host = describe_host()
    uses = uses_on(host)
    with progress.step("Counting the kernels' poisons"):
        poisons = count_poisons(benches, uses)
    shuffler = random.Random(request.seed)
    rounds: list[dict[str, Sample]] = []
    with progress.step("Timing the kernels") as update, on_one_cpu():
        no_counter = counter.why_absent(request.event)
        event = None if no_counter else request.event
        while len(rounds) < request.rounds:
            update(f"round {len(rounds) + 1} of {request.rounds}")
            now = time.monotonic()
            left = began + request.budget - now
            if left <= 0 and len(rounds) >= MIN_ROUNDS:
                break
            deadline = now + left / (request.rounds - len(rounds))
            done = sampling.run_round(benches, all_cases(uses), event, shuffler, deadline)
            rounds.append(done.samples)
            if len(rounds) >= MIN_ROUNDS:
                run = MicroRun(
                    specmonkey_version=version("specmonkey"),
                    started=started,
                    seconds=round(time.monotonic() - began, 1),
                    seed=request.seed,
                    host=host,
                    engine=benches.shell.identity,
                    no_counter=no_counter,
                    uses=uses,
                    states=done.states,
                    poisons=poisons,
                    rounds=rounds,
                )
                versioned.save(folder / MICRO_RUN, run)
