"""Writes a copy of the crate mozjs_sys that builds the hardened engine."""

import json
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from specmonkey import files
from specmonkey.build import cargo, progress
from specmonkey.build.patches import applying, diffs
from specmonkey.build.patches.module import CRATE_FOLDER, PATCH_FOLDER, Module, Patch
from specmonkey.errors import UserError
from specmonkey.files import Files

NAME = "mozjs_sys"
EXAMPLE = "embedding.rs"

# The crate's copy of Firefox's tree, and what that leaves out.
_ENGINE = "mozjs"
_NOT_IN_CRATE = ("browser/", "security/", "toolkit/content/", "js/src/jit-test/")
# They describe the registry's copy.
_CARGOS_OWN = (".cargo-ok", ".cargo-checksum.json", ".cargo_vcs_info.json")


def supported(project: Path) -> list[str]:
    """The versions that have a patch, oldest first."""
    versions = (path.stem for path in (project / PATCH_FOLDER / CRATE_FOLDER).glob("*.patch"))
    return sorted(versions, key=lambda version: [*map(int, re.findall(r"\d+", version))])


def choose_version(project: Path, workspace: Path | None) -> str:
    versions = supported(project)
    locked = cargo.locked_version(workspace, NAME) if workspace else None
    if locked and locked not in versions:
        raise UserError(
            f"Cargo.lock in {workspace} names {NAME} {locked}, and the patches are for "
            f"{', '.join(versions)}.",
            f'Put `{NAME} = "={versions[-1]}"` among your dependencies, with a release of mozjs '
            "that uses it, and run `cargo update mozjs`.",
        )
    return locked or versions[-1]


def write(project: Path, version: str, folder: Path, workspace: Path | None) -> None:
    """`folder` gets the whole crate or nothing. cargo runs with the settings of `workspace`."""
    if files.is_in_use(folder):
        raise UserError(
            f"{folder} exists, and is not an empty folder.",
            "Name a new one. To renew a crate that this command wrote, delete it first.",
        )
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=f".{NAME}-", dir=folder.parent)
    except OSError as error:
        raise UserError(
            f"Cannot write {folder}: {error.strerror}.", "Name a folder that you can write to."
        ) from error
    with scratch:
        stock = cargo.fetch(NAME, version, workspace)
        progress.say(f"Patching {NAME} {version} ...")
        changed = _changed_files(project, version, stock)
        draft = Path(scratch.name, NAME)
        # With new times, so that make rebuilds what an earlier copy in this place had patched.
        ignore = shutil.ignore_patterns(*_CARGOS_OWN)
        shutil.copytree(stock, draft, ignore=ignore, copy_function=shutil.copy)
        files.write_all(draft, changed)
        draft.replace(folder)


def manifest_lines(version: str, folder: Path, workspace: Path | None) -> str:
    path = folder
    if workspace and folder.is_relative_to(workspace):
        path = folder.relative_to(workspace)
    return f"""
[patch.crates-io]
{NAME} = {{ path = {json.dumps(str(path), ensure_ascii=False)} }}

# Only the patched crate has this feature, so cargo stops rather than take a stock one.
[dependencies.{NAME}]
version = "={version}"
features = ["specmonkey"]
"""


def _changed_files(project: Path, version: str, stock: Path) -> Files:
    module = _for_crate(Module.load(project))
    *_, patched = applying.stages(
        lambda paths: {path: files.read(stock / _ENGINE / path) for path in paths}, module
    )
    changed = {f"{_ENGINE}/{path}": data for path, data in {**patched, **module.overlay}.items()}
    changed[EXAMPLE] = (project / "examples" / EXAMPLE).read_bytes()
    name = f"{CRATE_FOLDER}/{version}.patch"
    patch = Patch.parse(name, (project / PATCH_FOLDER / name).read_bytes())
    originals = {change.path: files.read(stock / change.path) for change in diffs.changes(patch)}
    return diffs.apply(patch, originals | changed)


def _for_crate(module: Module) -> Module:
    absent = tuple(f"diff --git a/{folder}".encode() for folder in _NOT_IN_CRATE)

    def trimmed(patch: Patch) -> Patch:
        by_file = re.split(rb"(?m)^(?=diff --git )", patch.diff)
        return replace(patch, diff=b"".join(d for d in by_file if not d.startswith(absent)))

    overlay = {p: data for p, data in module.overlay.items() if not p.startswith(_NOT_IN_CRATE)}
    return Module(overlay, tuple(map(trimmed, module.patches)))
