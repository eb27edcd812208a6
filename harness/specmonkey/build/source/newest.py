"""Gives a tree the newest release that can be had and that the patches fit, never an older one."""

from pathlib import Path

from specmonkey.build import files, patching, progress, release
from specmonkey.build.locking import locked
from specmonkey.build.module import Module
from specmonkey.build.source import edits, history, offers, readers, staging
from specmonkey.build.source.offers import Offer
from specmonkey.build.tree import Tree
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

_REMEDY = "Check the network and run the command again, or give --source."


def fill(tree: Tree, module: Module) -> None:
    """For a tree that has no source yet."""
    with locked(tree.folder / "updating"):
        if tree.is_ready():
            return
        floor = history.load().used
        found = _look()
        if not (usable := [offer for offer in found if offer.version >= floor]):
            raise UserError(
                f"The newest Firefox that can be had is {release.spell(found[0].version)}, and "
                f"{release.spell(floor)} was in use here. The older one lacks security fixes."
                if found
                else f"No source of Firefox {release.MAJOR} can be had.",
                _REMEDY,
            )
        if not any(_try(tree, offer, module) for offer in usable[:-1]):
            # The last is taken as it is, so that there is a tree in which to mend the patches.
            _take(tree, usable[-1], Module())


def update(tree: Tree, module: Module) -> None:
    with locked(tree.folder / "updating"):
        held = release.parse(tree.provenance().version)
        for offer in _look():
            if offer.version > held and _try(tree, offer, module):
                return


def _look() -> list[Offer]:
    survey = offers.survey()
    if shortfall := survey.shortfall():
        progress.say(f"warning: {shortfall}")
    return survey.offers


def _try(tree: Tree, offer: Offer, module: Module) -> bool:
    try:
        _take(tree, offer, module)
    except UserError as error:
        version = release.spell(offer.version)
        progress.say(f"warning: Firefox {version} cannot be used. {error.cause}\n{error.remedy}")
        return False
    return True


def _take(tree: Tree, offer: Offer, module: Module) -> None:
    # Finding out takes minutes, so each build is spared that until the patches change.
    misfit = tree.folder / "updating" / f"{offer.name}-{module.engine_digest()[:16]}.misfit"
    if misfit.exists():
        raise UserError(*misfit.read_text(encoding="utf-8").split("\0"))
    archive = offer.fetch()
    with staging.staged(tree, archive, "") as copy:
        version = copy.provenance().version
        if release.parse(version) < offer.version:
            raise UserError(f"{archive} holds Firefox {version}.", "Delete it.")
        try:
            if module.patches:
                patching.stages(copy, module)
        except UserError as error:
            files.write(misfit, f"{error.cause}\0{error.remedy}".encode())
            raise
        with readers.kept_out(tree), locked(tree.folder):
            before = tree.provenance() if tree.is_ready() else None
            if before:
                edits.take_out(tree, module)
                tree.note_earlier(before.version)
                progress.say(f"Moving from Firefox {before.version} to {version}.")
            staging.adopt(tree, copy)
    history.note_trees()
    if before:
        _drop_if_unused(Path(before.origin), tree)


def _drop_if_unused(archive: Path, tree: Tree) -> None:
    """A tree needs its archive, which has upstream's version of any file that is edited."""
    trees = (Tree(folder) for folder in tree.folder.parent.iterdir())
    is_used = any(each.provenance().origin == str(archive) for each in trees if each.is_ready())
    # A tree that was copied from another cache names an archive of that one.
    if not is_used and archive.parent == cache_dir() / "downloads":
        archive.unlink(missing_ok=True)
