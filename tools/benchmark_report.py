"""Times `specmonkey report` at the limit on rounds, and exits with 1 if it takes too much.

    python tools/benchmark_report.py results/jetstream-firefox

The first round of each given run is repeated, with fresh noise, until every job is at the limit.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from specmonkey.measure.pacing import MAX_ROUNDS
from specmonkey.records import Run, load_run, store

MAX_SECONDS, MAX_MIB = 30, 1024


def lengthened(run: Run) -> Iterator[dict[str, Any]]:
    noise = random.Random(0)
    yield from (failure.model_dump() for failure in run.failures)
    for job in run.manifest.jobs:
        first = [line for line in run.measurements if (line.job, line.round) == (job.name, 0)]
        for number in range(MAX_ROUNDS):
            for line in first:
                fields = {**line.model_dump(exclude_none=True), "round": number}
                for sample in fields["samples"].values():
                    sample["time"] *= noise.lognormvariate(0, 0.03)
                yield fields


def is_within_limits(source: Path, folder: Path) -> bool:
    run = load_run(source)
    lines = 0
    with (folder / store.SAMPLES).open("w") as log:
        for fields in lengthened(run):
            log.write(json.dumps(fields, separators=(",", ":")) + "\n")
            lines += 1
    store.write_manifest(folder, run.manifest.model_copy(update={"lines": lines}))

    started = time.monotonic()
    command = [sys.executable, "-m", "specmonkey", "report", str(folder)]
    report = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(report.pid, 0)
    seconds, mib = time.monotonic() - started, usage.ru_maxrss / 1024
    print(
        f"{source}, {MAX_ROUNDS:,} rounds, {lines:,} lines: {seconds:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU), {mib:.0f} MiB at the peak"
    )
    return status == 0 and seconds < MAX_SECONDS and mib < MAX_MIB


if __name__ == "__main__":
    verdicts = []
    for given in sys.argv[1:] or ["results/jetstream-firefox"]:
        with tempfile.TemporaryDirectory() as scratch:
            verdicts.append(is_within_limits(Path(given), Path(scratch)))
    sys.exit(0 if all(verdicts) else 1)
