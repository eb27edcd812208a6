"""Sets the default schedule against a suite's official one, on the cost of `upstream` in Firefox.

    python tools/benchmark_schedules.py OUT SUITE --rounds N [--turn I O] [--tests A,B]

They take N turns each, so that both meet the same host. A turn is one round, or with `--turn I O`
I interleaved ones and O official ones: give more to the noisier. The two run folders are left in
OUT, and a later call with a larger N adds to them. It exits with 1 if the schedules differ.
"""

import argparse
import contextlib
import sys
from pathlib import Path

from specmonkey.analysis.costs import suite_costs
from specmonkey.analysis.intervals import Quantity, critical_t
from specmonkey.analysis.table import tabulate
from specmonkey.cli.options import seed_or_random
from specmonkey.cli.progress import ProgressBar
from specmonkey.cli.report import draw
from specmonkey.measure import rounds
from specmonkey.measure.request import Limits, MeasureRequest
from specmonkey.records import Run, Schedule, load_run, store

SCHEDULES: tuple[Schedule, Schedule] = ("interleaved", "official")


def extend(folder: Path, request: MeasureRequest) -> None:
    if is_begun := (folder / store.MANIFEST).exists():
        request = request.model_copy(update={"seed": load_run(folder).manifest.jobs[0].plan.seed})
    with contextlib.closing(ProgressBar(request.limits)) as progress:
        rounds.measure(request, folder, progress, resume=is_begun)


def cost_of_upstream(run: Run) -> Quantity:
    """Without the further results that only an official run has, such as Octane's latencies."""
    (job,) = run.manifest.jobs
    table = tabulate(run, job)
    logs = table.log_times()[:, [table.tests.index(test) for test in job.workload.tests]]
    return suite_costs(job.plan, table.blocks, logs).arms["upstream"]


def difference(first: Quantity, second: Quantity) -> tuple[float, float]:
    """In points, with the half-width of Welch's interval."""
    variance = sum(cost.error[0] ** 2 for cost in (first, second))
    df = variance**2 / sum(cost.error[0] ** 4 / cost.df[0] for cost in (first, second))
    return first.value[0] - second.value[0], float(critical_t(df) * variance**0.5)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("suite")
    parser.add_argument("--rounds", type=int, required=True, choices=range(2, 1001), metavar="N")
    parser.add_argument("--turn", type=int, nargs=2, default=[1, 1], choices=range(1, 11))
    parser.add_argument("--tests", type=lambda typed: typed.split(","), default=[])
    parser.add_argument("--engine", type=Path)
    parser.add_argument("--suite-dir", type=Path)
    return parser.parse_args()


if __name__ == "__main__":
    given = parse_arguments()
    for number in range(1, given.rounds + 1):
        for schedule, per_turn in zip(SCHEDULES, given.turn, strict=True):
            request = MeasureRequest(
                working_folder=Path.cwd(),
                seed=seed_or_random(None),
                workloads=[given.suite],
                venues=["firefox"],
                tests=given.tests,
                mitigations=[],
                schedule=schedule,
                profile=False,
                engines=[given.engine.absolute()] if given.engine else [],
                suite_dir=given.suite_dir and given.suite_dir.absolute(),
                limits=Limits(rounds=number * per_turn),
            )
            extend(given.out / schedule, request)
    costs = []
    for schedule in SCHEDULES:
        run = load_run(given.out / schedule)
        draw(given.out / schedule, run)
        costs.append(cost := cost_of_upstream(run))
        print(f"{schedule}: {cost.value[0]:+.1f} ({cost.low[0]:.1f} to {cost.high[0]:.1f})")
    points, margin = difference(*costs)
    print(f"difference: {points:+.1f} ({points - margin:.1f} to {points + margin:.1f})")
    sys.exit(1 if abs(points) > margin else 0)
