"""Writes programs to a folder for `specmonkey verify`, many to a file to spare its fixed cost.

From `tests/`: `python -m generated.batches FOLDER COUNT`.
"""

import argparse
from pathlib import Path

from generated import programs
from generated.programs import seed_range

SIZE = 25


def write(folder, seeds, size=SIZE):
    """Returns the seeds in each file, by its name."""
    folder.mkdir(parents=True, exist_ok=True)
    # A file with wasm runs once for each wasm tier, so such programs keep to themselves.
    kinds = {"js": [], "wasm": []}
    for seed in seeds:
        kinds["wasm" if "wasm" in programs.Writer(seed).topics else "js"].append(seed)
    files = {}
    for kind, members in kinds.items():
        for start in range(0, len(members), size):
            part = members[start : start + size]
            name = f"{kind}-{part[0]}-{part[-1]}.js" if size > 1 else f"seed-{part[0]}.js"
            (folder / name).write_text(
                programs.batch({seed: programs.program(seed) for seed in part})
            )
            files[name] = part
    return files


def main():
    parser = argparse.ArgumentParser(description="Writes programs for `specmonkey verify FOLDER`.")
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    parser.add_argument("seeds", type=seed_range, help="a count, or seeds as FIRST:END")
    parser.add_argument("--size", type=int, default=SIZE, help=f"programs to a file ({SIZE})")
    arguments = parser.parse_args()
    folder = arguments.folder
    if arguments.size < 1:
        parser.error("--size is 1 or more")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        parser.error(f"{folder} is not an empty folder")
    files = write(folder, arguments.seeds, arguments.size)
    print(f"Wrote {len(arguments.seeds)} programs to {len(files)} files in {folder}")


if __name__ == "__main__":
    main()
