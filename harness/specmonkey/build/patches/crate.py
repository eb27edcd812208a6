"""Writes a copy of the crate mozjs_sys that builds the hardened engine."""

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
            f"Run `cargo add mozjs@={_mozjs_for(project, versions[-1])}`, and then this again.",
        )
    return locked or versions[-1]


def write(project: Path, version: str, folder: Path, workspace: Path | None) -> None:
    """`folder` gets the whole crate or nothing. cargo runs with the settings of `workspace`."""
    if files.is_in_use(folder):
        raise UserError(
            f"{folder} exists, and is not an empty folder.",
            "Name a new one. To renew a crate that this command wrote, delete it first.",
        )
    if has_space(folder):
        raise UserError(
            f"The engine cannot be built under a path with a space, as {folder} is.",
            "Name a folder elsewhere. It need not be in the project.",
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


def has_space(path: Path) -> bool:
    return len(str(path).split()) > 1


def _patch(project: Path, version: str) -> Patch:
    name = f"{CRATE_FOLDER}/{version}.patch"
    return Patch.parse(name, (project / PATCH_FOLDER / name).read_bytes())


def _mozjs_for(project: Path, version: str) -> str:
    """The release of mozjs that uses it, as its patch's header says."""
    return str(re.findall(r"mozjs (\d[\d.]*\d)", _patch(project, version).header.decode())[0])


def _changed_files(project: Path, version: str, stock: Path) -> Files:
    module = _for_crate(Module.load(project))
    *_, patched = applying.stages(
        lambda paths: {path: files.read(stock / _ENGINE / path) for path in paths}, module
    )
    changed = {f"{_ENGINE}/{path}": data for path, data in {**patched, **module.overlay}.items()}
    changed[EXAMPLE] = (project / "examples" / EXAMPLE).read_bytes()
    changed[".gitignore"] = b"*\n"
    patch = _patch(project, version)
    originals = {change.path: files.read(stock / change.path) for change in diffs.changes(patch)}
    return diffs.apply(patch, originals | changed)


def _for_crate(module: Module) -> Module:
    absent = tuple(f"diff --git a/{folder}".encode() for folder in _NOT_IN_CRATE)

    def trimmed(patch: Patch) -> Patch:
        by_file = re.split(rb"(?m)^(?=diff --git )", patch.diff)
        return replace(patch, diff=b"".join(d for d in by_file if not d.startswith(absent)))

    overlay = {p: data for p, data in module.overlay.items() if not p.startswith(_NOT_IN_CRATE)}
    return Module(overlay, tuple(map(trimmed, module.patches)))
