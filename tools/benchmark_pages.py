"""Times `specmonkey measure PAGE --quick` on a React and a Vue page. It exits with 1 if late.

    python tools/benchmark_pages.py OUT [OPTION OF MEASURE]...

Each page's run folder is left in OUT.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from specmonkey.analysis import analyse
from specmonkey.paths import project_dir
from specmonkey.records import load_run

MAX_SECONDS_TO_ESTIMATE, MAX_SECONDS_TO_ANSWER = 15, 120


def is_in_time(page: Path, folder: Path, options: list[str]) -> bool:
    command = [sys.executable, "-m", "specmonkey", "measure", str(page), "--quick", *options]
    started = time.monotonic()
    to_estimate = float("inf")
    with subprocess.Popen([*command, "--out", folder], stderr=subprocess.PIPE, text=True) as run:
        for line in run.stderr or ():
            print(line, end="", file=sys.stderr)
            if " left: " in line:
                to_estimate = min(to_estimate, time.monotonic() - started)
    to_answer = time.monotonic() - started
    print(f"{page.name}: an estimate after {to_estimate:.0f} s, the end after {to_answer:.0f} s")
    return (
        run.returncode == 0
        and all(job.arms for job in analyse(load_run(folder)).jobs)
        and to_estimate < MAX_SECONDS_TO_ESTIMATE
        and to_answer < MAX_SECONDS_TO_ANSWER
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    out, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        pages = shutil.copytree(project_dir() / "benchmarks/pages", Path(scratch, "pages"))
        subprocess.run(["npm", "install", "--ignore-scripts", "--silent"], cwd=pages, check=True)
        verdicts = [
            is_in_time(page, Path(out, page.stem), options) for page in sorted(pages.glob("*.html"))
        ]
    sys.exit(0 if all(verdicts) else 1)
