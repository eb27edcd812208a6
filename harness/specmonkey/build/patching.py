"""Brings a tree to the state that a module describes.

The whole result is worked out in memory first, so a patch that fails leaves the tree as it was.
"""

import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from specmonkey.build import diffs, files, packages, progress
from specmonkey.build.diffs import Files
from specmonkey.build.locking import locked
from specmonkey.build.module import Module
from specmonkey.build.tree import Applied, Tree
from specmonkey.errors import UserError


def stages(tree: Tree, module: Module, also: Iterable[str] = ()) -> list[Files]:
    """The files that the module touches, and `also`: upstream's, then after each patch."""
    packages.ensure([packages.GIT])
    patched = {change.path for patch in module.patches for change in diffs.changes(patch)}
    result: list[Files] = [tree.upstream({*patched, *module.overlay, *also})]
    for path in module.overlay:
        if result[0][path] is not None or path in patched:
            raise UserError(
                f"{path} is one of our own files, and upstream or a patch has it too.",
                "Change upstream's files with patches, and our own in place. "
                "A --source must not be patched already.",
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
        upstream, *after = stages(tree, module, also={*tree.applied().file_digests, *edits})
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
            _set_aside(tree, at_risk)
        changed = sorted(path for path, content in wanted.items() if tree.read(path) != content)
        for path in changed:
            files.write(tree.source / path, wanted[path])
        ours = {path: files.digest(data) for path, data in wanted.items() if data != upstream[path]}
        tree.record(Applied(module.digest(), ours))
        return changed


def _set_aside(tree: Tree, edits: Files) -> None:
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("edits-%Y%m%d-"), dir=tree.folder))
    for path, content in edits.items():
        files.write(folder / path, content)
    progress.say(f"The edited files are saved in {folder}")
