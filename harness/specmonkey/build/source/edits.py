"""Carries the edits made in a tree over to its next release."""

import shutil
import tempfile
import time
from pathlib import Path

from specmonkey.build import diffs, files, patching, progress
from specmonkey.build.module import Module
from specmonkey.build.tree import Tree

_WAITING = "edits-waiting"


def take_out(tree: Tree, module: Module) -> None:
    """Saves each edited file, and what it was before the edit."""
    if not (edits := tree.edits()):
        return
    waiting = tree.folder / _WAITING
    if waiting.exists():
        _keep_for_good(waiting)
    unedited = tree.upstream(edits)
    ours = tree.applied().file_digests
    if ours.keys() & edits:
        unedited |= {**patching.stages(tree, module)[-1], **module.overlay}
    for path, content in edits.items():
        files.write(waiting / "edited" / path, content)
        # If the project has changed the file since, what the edit was cannot be told.
        if path not in ours or ours[path] == files.digest(unedited[path]):
            files.write(waiting / "unedited" / path, unedited[path])
    progress.say(f"Your edits wait in {waiting}, and return to the tree after the build.")


def put_back(tree: Tree) -> None:
    """After the build, since no build takes a tree with edits."""
    waiting = tree.folder / _WAITING
    saved = (path.relative_to(waiting) for path in waiting.rglob("*") if path.is_file())
    if not (paths := sorted({"/".join(path.parts[1:]) for path in saved})):
        return
    tree.upstream(paths)
    clashes = []
    for path in paths:
        unedited, edited = (files.read(waiting / side / path) for side in ("unedited", "edited"))
        is_clean, merged = diffs.merge(unedited, tree.read(path), edited)
        if is_clean:
            files.write(tree.source / path, merged)
        else:
            clashes.append(path)
    if restored := [path for path in paths if path not in clashes]:
        progress.say(
            f"Your edits of {', '.join(restored)} are back in {tree.source}. "
            "To build them, run `specmonkey patches refresh` first."
        )
    if clashes:
        progress.say(
            f"warning: your edits of {', '.join(clashes)} do not fit Firefox "
            f"{tree.provenance().version}. They are saved in {_keep_for_good(waiting)}"
        )
    else:
        shutil.rmtree(waiting)


def _keep_for_good(waiting: Path) -> Path:
    name = tempfile.mkdtemp(prefix=time.strftime("edits-%Y%m%d-"), dir=waiting.parent)
    return waiting.rename(name)
