"""Makes one script of each pinned npm library and the workload that drives it.

To write them all out, from `tests/`: `python -m libraries.bundles FOLDER`.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from specmonkey.build import packages

HERE = Path(__file__).parent
NAMES = sorted({path.stem for path in (HERE / "workloads").glob("*.mjs")} - {"common"})


def write(names, folder):
    """Returns the scripts."""
    npm = packages.ensure_tool(packages.NPM)
    with tempfile.TemporaryDirectory() as project:
        shutil.copytree(HERE, project, dirs_exist_ok=True)
        install = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        bundle = [
            "node_modules/.bin/esbuild",
            *(f"workloads/{name}.mjs" for name in names),
            *("--bundle", "--log-level=error", f"--outdir={folder.absolute()}"),
        ]
        for command in (install, bundle):
            subprocess.run(command, cwd=project, check=True)
    return [folder / f"{name}.js" for name in names]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes a script for each library.")
    parser.add_argument("folder", type=Path)
    write(NAMES, parser.parse_args().folder)
