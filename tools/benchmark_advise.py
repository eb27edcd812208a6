"""Times `specmonkey advise` on an npm project. It exits with 1 if that is late, or fails.

    python tools/benchmark_advise.py OUT [OPTION OF ADVISE]...

The run folder is OUT. Build the shell first, or the build is timed too.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from specmonkey.paths import project_dir

MAX_SECONDS = 300

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    out, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(project_dir() / "benchmarks/project", Path(scratch, "site"))
        subprocess.run(["npm", "install", "--ignore-scripts", "--silent"], cwd=project, check=True)
        command = [sys.executable, "-m", "specmonkey", "advise", str(project), "--out", out]
        started = time.monotonic()
        status = subprocess.run([*command, *options]).returncode
        seconds = time.monotonic() - started
    print(f"advise exited with {status} after {seconds:.0f} s")
    sys.exit(0 if status == 0 and seconds < MAX_SECONDS else 1)
