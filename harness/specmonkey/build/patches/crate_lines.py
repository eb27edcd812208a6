"""The lines that a Rust project still lacks to use the patched crate, and where each goes."""

import json
from dataclasses import dataclass
from pathlib import Path

from specmonkey.build.cargo import MANIFEST, RustProject, read_toml
from specmonkey.build.patches.crate import NAME

_FEATURE = "specmonkey"


@dataclass(frozen=True)
class Lines:
    text: str
    by_hand: str | None = None
    """Where they go, unless they can be appended to the Cargo.toml that the user is at."""


def lacking(version: str, folder: Path, project: RustProject | None) -> list[Lines]:
    return [*_patch(folder, project), *_guard(version, project)]


def _patch(folder: Path, project: RustProject | None) -> list[Lines]:
    path = folder
    if project and folder.is_relative_to(project.root):
        path = folder.relative_to(project.root)
    entry = f"path = {json.dumps(str(path), ensure_ascii=False)}"
    text = f"[patch.crates-io]\n{NAME} = {{ {entry} }}\n"
    if not project:
        return [Lines(text)]
    manifest = project.root / MANIFEST
    patched = read_toml(manifest).get("patch", {}).get("crates-io")
    if present := (patched or {}).get(NAME):
        if "path" in present and (project.root / present["path"]).resolve() == folder:
            return []
        return [Lines(text, f"in {manifest}, in place of its patch of {NAME}")]
    # A table cannot be opened twice, but can be given another below it.
    if patched is not None:
        text = f"[patch.crates-io.{NAME}]\n{entry}\n"
    return [Lines(text, None if project.package == project.root else f"at the end of {manifest}")]


def _guard(version: str, project: RustProject | None) -> list[Lines]:
    text = (
        "# Only the patched crate has this feature, so cargo stops rather than take a stock one.\n"
        f'[dependencies.{NAME}]\nversion = "={version}"\nfeatures = ["{_FEATURE}"]\n'
    )
    if not project:
        return [Lines(text)]
    manifest = project.package / MANIFEST
    content = read_toml(manifest)
    if "package" not in content:
        return [Lines(text, f"in the {MANIFEST} of the member that uses mozjs, if it lacks them")]
    present = content.get("dependencies", {}).get(NAME)
    if isinstance(present, dict) and _FEATURE in present.get("features", ()):
        return []
    return [Lines(text, present and f"in {manifest}, in place of its dependency on {NAME}")]
