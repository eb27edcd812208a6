"""Takes edits made in the tree back into the project's patches and own files."""

from dataclasses import replace
from pathlib import Path

from specmonkey import files
from specmonkey.build.locking import locked
from specmonkey.build.patches import applying, diffs
from specmonkey.build.patches.module import PATCH_FOLDER, Module, overlay_home
from specmonkey.build.tree import Tree
from specmonkey.errors import UserError
from specmonkey.files import Content

Stages = list[dict[str, Content]]


def refresh(tree: Tree, project: Path, into: str | None = None) -> list[Path]:
    """Rewrites each patch in the stable format, and returns the project's files that changed.

    An edit of upstream's file goes to the patch `into`, or else to the one that touches the file.
    """
    module = Module.load(project)
    names = [patch.name for patch in module.patches]
    chosen = None if into is None else _position(names, into)
    with locked(tree.folder):
        edits = tree.edits()
        stages = [dict(stage) for stage in applying.stages(tree.upstream, module, also=edits)]
        last_applied = tree.applied().file_digests
        updates: dict[Path, Content] = {}
        for path, content in edits.items():
            in_project = module.overlay.get(path, stages[-1][path])
            if content == in_project:
                continue
            if files.digest(in_project) != last_applied.get(path, files.digest(stages[0][path])):
                raise UserError(
                    f"{path} has changed both in the tree and in the project.",
                    "Run `specmonkey patches apply --force`, which saves the tree's version, "
                    "and make the edit again.",
                )
            is_new = stages[0][path] is None and stages[-1][path] is None
            if is_new and path.startswith("js/"):
                updates[project / overlay_home(path)] = content
            else:
                position = _owner(stages, names, path) if chosen is None else chosen
                _fold(stages, position, names, path, content)
        for patch, before, after in zip(module.patches, stages, stages[1:], strict=False):
            refreshed = replace(patch, diff=diffs.diff(before, after))
            diffs.changes(refreshed)  # Refuses a binary file while nothing is written yet.
            updates[project / PATCH_FOLDER / patch.name] = refreshed.text()
        changed = sorted(path for path, content in updates.items() if files.read(path) != content)
        for target in changed:
            files.write(target, updates[target])
        applying.apply(tree, Module.load(project))
    return changed


def _position(names: list[str], patch: str) -> int:
    """`patch` is a path that ends in the patch's name, or else its bare name if that is clear."""
    given = Path(patch.removesuffix(".patch")).parts
    listed = [Path(name.removesuffix(".patch")).parts for name in names]
    if exact := [parts for parts in listed if given[-len(parts) :] == parts]:
        return listed.index(max(exact, key=len))
    is_bare = given[-2:-1] in ((), (PATCH_FOLDER,))
    found = [i for i, parts in enumerate(listed) if is_bare and parts[-1:] == given[-1:]]
    if len(found) > 1:
        raise UserError(
            f"{patch} may be {' or '.join(names[i] for i in found)}.",
            "Give --into its folder too. Nothing was changed.",
        )
    if found:
        return found[0]
    raise UserError(
        f"{patch} is not in {PATCH_FOLDER}/series, which has: {', '.join(names)}.",
        "To start a new patch, write its header in a file and add that file to the series.",
    )


def _owner(stages: Stages, names: list[str], path: str) -> int:
    owners = [i for i in range(len(names)) if stages[i][path] != stages[i + 1][path]]
    if len(owners) != 1:
        touching = " and ".join(names[i] for i in owners) or "no patch"
        raise UserError(
            f"{path} was edited, and it is touched by {touching}.",
            "Name the patch that takes the edit: `specmonkey patches refresh --into PATCH`.",
        )
    return owners[0]


def _fold(stages: Stages, position: int, names: list[str], path: str, edited: Content) -> None:
    """Makes the edit part of the patch at `position`, and so of each later stage."""
    unedited = stages[-1][path]
    for stage in stages[position + 1 :]:
        is_clean, stage[path] = diffs.merge(unedited, stage[path], edited)
        if not is_clean:
            raise UserError(
                f"The edit of {path} meets lines of a patch that comes after {names[position]}.",
                "Give --into that later patch. Nothing was changed.",
            )
