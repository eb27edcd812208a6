"""Gives a tree the newest release that can be had and that the patches fit, never an older one.

The edits made in a tree are carried over to its next release.
"""

import shutil
from pathlib import Path

from specmonkey import files
from specmonkey.build import progress, release
from specmonkey.build.locking import locked, without_readers
from specmonkey.build.patches import applying, diffs
from specmonkey.build.patches.module import Module
from specmonkey.build.source import archives, unpacking
from specmonkey.build.source.archives import Archive
from specmonkey.build.tree import Tree
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

_WAITING = "edits-waiting"


def fill(tree: Tree, module: Module) -> None:
    """For a tree that has no source yet."""
    with locked(tree.folder / "updating"):
        if tree.is_ready():
            return
        floor = archives.history().used
        found = _look()
        if not (usable := [archive for archive in found if archive.version >= floor]):
            raise UserError(
                f"The newest Firefox that can be had is {release.spell(found[0].version)}, and "
                f"{release.spell(floor)} was in use here. The older one lacks security fixes."
                if found
                else f"No source of Firefox {release.MAJOR} can be had.",
                release.DOWNLOAD_REMEDY,
            )
        if not any(_try(tree, archive, module) for archive in usable[:-1]):
            # The last is taken as it is, so that there is a tree in which to mend the patches.
            _take(tree, usable[-1], Module())


def update(tree: Tree, module: Module) -> None:
    with locked(tree.folder / "updating"):
        held = release.parse(tree.provenance().version)
        for archive in _look():
            if archive.version > held and _try(tree, archive, module):
                return


def _look() -> list[Archive]:
    survey = archives.survey()
    if shortfall := survey.shortfall():
        progress.say(f"warning: {shortfall}")
    return survey.archives


def _try(tree: Tree, archive: Archive, module: Module) -> bool:
    try:
        _take(tree, archive, module)
    except UserError as error:
        version = release.spell(archive.version)
        progress.say(f"warning: Firefox {version} cannot be used. {error.cause}\n{error.remedy}")
        return False
    return True


def _take(tree: Tree, archive: Archive, module: Module) -> None:
    # Finding out takes minutes, so each build is spared that until the patches change.
    misfit = tree.folder / "updating" / f"{archive.name}-{module.engine_digest()[:16]}.misfit"
    if misfit.exists():
        raise UserError(*misfit.read_text(encoding="utf-8").split("\0"))
    fetched = archive.fetch()
    with unpacking.staged(tree, fetched, "") as copy:
        version = copy.provenance().version
        if release.parse(version) < archive.version:
            raise UserError(f"{fetched} holds Firefox {version}.", "Delete it.")
        try:
            if module.patches:
                applying.stages(copy.upstream, module)
        except UserError as error:
            files.write(misfit, f"{error.cause}\0{error.remedy}".encode())
            raise
        with without_readers(tree.folder), locked(tree.folder):
            before = tree.provenance() if tree.is_ready() else None
            if before:
                _take_out_edits(tree, module)
                tree.note_earlier(before.version)
                progress.say(f"Moving from Firefox {before.version} to {version}.")
            unpacking.adopt(tree, copy)
    archives.update_history()
    if before:
        _drop_if_unused(Path(before.origin), tree)


def _drop_if_unused(archive: Path, tree: Tree) -> None:
    """A tree needs its archive, which has upstream's version of any file that is edited."""
    trees = (Tree(folder) for folder in tree.folder.parent.iterdir())
    is_used = any(each.provenance().origin == str(archive) for each in trees if each.is_ready())
    # A tree that was copied from another cache names an archive of that one.
    if not is_used and archive.parent == cache_dir() / "downloads":
        archive.unlink(missing_ok=True)


def _take_out_edits(tree: Tree, module: Module) -> None:
    """Saves each edited file, and what it was before the edit."""
    if not (edits := tree.edits()):
        return
    waiting = tree.folder / _WAITING
    if waiting.exists():
        _keep_for_good(waiting)
    unedited = tree.upstream(edits)
    ours = tree.applied().file_digests
    if ours.keys() & edits:
        unedited |= {**applying.stages(tree.upstream, module)[-1], **module.overlay}
    for path, content in edits.items():
        files.write(waiting / "edited" / path, content)
        # If the project has changed the file since, what the edit was cannot be told.
        if path not in ours or ours[path] == files.digest(unedited[path]):
            files.write(waiting / "unedited" / path, unedited[path])
    progress.say(f"Your edits wait in {waiting}, and return to the tree after the build.")


def put_back_edits(tree: Tree) -> None:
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
    return waiting.rename(files.folder_for_edits(waiting.parent))
