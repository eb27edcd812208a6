"""An npm project of the pinned libraries, with a workload that drives each."""

import shutil
import subprocess
from pathlib import Path

from needs import need_tool
from specmonkey.build import packages

HERE = Path(__file__).parent
NAMES = sorted({path.stem for path in (HERE / "workloads").glob("*.mjs")} - {"common"})


def install(folder):
    shutil.copytree(HERE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py", "__*"))
    options = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"]
    subprocess.run([need_tool(packages.NPM), "ci", *options], cwd=folder, check=True)
    return folder
