"""Brings a tree to the state that a module describes, or only checks that it could.

The whole result is worked out in memory first, so a patch that fails leaves the tree as it was.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from specmonkey import files
from specmonkey.build import packages, progress
from specmonkey.build.locking import locked
from specmonkey.build.patches import diffs
from specmonkey.build.patches.module import CRATE_FOLDER, PATCH_FOLDER, Module, Patch
from specmonkey.build.tree import Applied, Tree
from specmonkey.errors import UserError
from specmonkey.files import Files


def stages(
    upstream: Callable[[set[str]], Files], module: Module, also: Iterable[str] = ()
) -> list[Files]:
    """The files that the module touches, and `also`: upstream's, then after each patch."""
    packages.ensure([packages.GIT])
    patched = {change.path for patch in module.patches for change in diffs.changes(patch)}
    result: list[Files] = [upstream({*patched, *module.overlay, *also})]
    for path in module.overlay:
        if result[0][path] is not None or path in patched:
            raise UserError(
                f"{path} is one of our own files, and upstream or a patch has it too.",
                "Change upstream's files with patches, and our own in place. "
                "The source must not be patched already.",
            )
    for patch in module.patches:
        result.append(diffs.apply(patch, result[-1]))
    return result


def ensure_applied(tree: Tree, module: Module) -> None:
    if not tree.is_as_applied(module.digest()):
        apply(tree, module)


def apply(tree: Tree, module: Module, *, force: bool = False) -> list[str]:
    """Returns the files that changed. With `force`, edits made in the tree are set aside."""
    with locked(tree.folder):
        edits = tree.edits()
        upstream, *after = stages(
            tree.upstream, module, also={*tree.applied().file_digests, *edits}
        )
        wanted = {**(after[-1] if after else upstream), **module.overlay}
        at_risk = {
            path: content
            for path, content in edits.items()
            if content not in (wanted[path], upstream[path])
        }
        if at_risk and not force:
            raise UserError(
                f"{tree.source} has edits that the project lacks: {', '.join(at_risk)}.",
                "Keep them with `specmonkey patches refresh`, or set them aside with "
                "`specmonkey patches apply --force`."
                if module.overlay
                else f"This tree must stay as upstream's: undo them, or delete {tree.folder}.",
            )
        if at_risk:
            set_aside(at_risk, tree.folder)
        changed = sorted(path for path, content in wanted.items() if tree.read(path) != content)
        for path in changed:
            files.write(tree.source / path, wanted[path])
        ours = {path: files.digest(data) for path, data in wanted.items() if data != upstream[path]}
        tree.record(Applied(module.digest(), ours))
        return changed


def set_aside(edits: Files, parent: Path) -> None:
    folder = files.folder_for_edits(parent)
    files.write_all(folder, edits)
    progress.say(f"The edited files are saved in {folder}")


def check(tree: Tree, project: Path, module: Module) -> list[diffs.Change]:
    """Refuses a series that is untidy or does not apply. Returns its net change to each file."""
    faults = [*_stray_files(project, module), *_untidy_patches(module)]
    if faults:
        raise UserError(
            "\n".join(faults),
            "Mend these. `specmonkey patches refresh` writes patches in the stable format.",
        )
    with locked(tree.folder):
        states = stages(tree.upstream, module)
    return diffs.changes(Patch("series", b"", diffs.diff(states[0], states[-1])))


def _stray_files(project: Path, module: Module) -> list[str]:
    folder = project / PATCH_FOLDER
    expected = {folder / name for name in ("series", "README.md")}
    expected |= {folder / patch.name for patch in module.patches}
    expected |= set(folder.glob(f"{CRATE_FOLDER}/*.patch"))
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
