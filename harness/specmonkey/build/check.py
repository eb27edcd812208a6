"""Checks that the series is tidy and applies, and counts what it changes upstream."""

import re
from dataclasses import dataclass
from pathlib import Path

from specmonkey.build import diffs, files, patching
from specmonkey.build.locking import locked
from specmonkey.build.module import PATCH_FOLDER, Module, Patch
from specmonkey.build.tree import Tree
from specmonkey.errors import UserError


@dataclass(frozen=True)
class Footprint:
    patches: int
    changes: list[diffs.Change]
    """The net change to each of upstream's files."""


def check(tree: Tree, project: Path) -> Footprint:
    module = Module.load(project)
    faults = [*_stray_files(project, module), *_untidy_patches(module)]
    if faults:
        raise UserError(
            "\n".join(faults),
            "Mend these. `specmonkey patches refresh` writes patches in the stable format.",
        )
    with locked(tree.folder):
        stages = patching.stages(tree, module)
    whole = Patch("series", b"", diffs.diff(stages[0], stages[-1]))
    return Footprint(len(module.patches), diffs.changes(whole))


def _stray_files(project: Path, module: Module) -> list[str]:
    folder = project / PATCH_FOLDER
    expected = {folder / name for name in ("series", "README.md")}
    expected |= {folder / patch.name for patch in module.patches}
    unlisted = [path for path in folder.rglob("*") if path.is_file() and path not in expected]
    leftovers = [path for path in (project / "js").rglob("*") if files.is_leftover(path.name)]
    return [
        *(f"{path.relative_to(project)} is not in the series." for path in sorted(unlisted)),
        *(f"{path.relative_to(project)} is a leftover." for path in sorted(leftovers)),
    ]


def _untidy_patches(module: Module) -> list[str]:
    return [
        f"{PATCH_FOLDER}/{patch.name} {fault}."
        for patch in module.patches
        for fault, is_found in (
            ("has no header that says why", not patch.header),
            ("changes nothing", not patch.diff),
            ("has `index` lines", re.search(rb"(?m)^index ", patch.diff)),
        )
        if is_found
    ]
