"""Asks cargo about a user's Rust project, and for the source of a crate."""

import json
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from specmonkey import files
from specmonkey.build import packages, progress
from specmonkey.errors import UserError

CARGO = packages.Tool("cargo", ("cargo-web", "cargo"))
MANIFEST = "Cargo.toml"

_FETCHER = """
[workspace]
[package]
name = "fetcher"
edition = "2021"
version = "0.0.0"
[lib]
path = "lib.rs"
[dependencies]
{name} = "={version}"
"""


@dataclass(frozen=True)
class RustProject:
    package: Path
    """The folder of the Cargo.toml that the user is at."""
    root: Path
    """That of its workspace, which may be the same."""


def find_project(*starts: Path) -> RustProject | None:
    """The first that one of these folders is in."""
    for folder in (folder for start in starts for folder in (start, *start.parents)):
        if (folder / MANIFEST).is_file():
            found = packages.run(
                [packages.ensure_tool(CARGO), "locate-project", "--workspace"],
                f"cargo cannot read the project in {folder}:\n",
                "Mend that, and run the command again.",
                cwd=folder,
            )
            return RustProject(folder, Path(json.loads(found)["root"]).parent)
    return None


def read_toml(file: Path) -> dict[str, Any]:
    """Empty, if there is no such file."""
    try:
        return tomllib.loads((files.read(file) or b"").decode("utf-8-sig"))
    except ValueError as error:
        raise UserError(
            f"{file} is not TOML 1.0: {error}.", "Mend it, and run the command again."
        ) from error


def locked_version(workspace: Path, name: str) -> str | None:
    entries = read_toml(workspace / "Cargo.lock").get("package", [])
    return next((str(entry.get("version")) for entry in entries if entry.get("name") == name), None)


def fetch(name: str, version: str, workspace: Path | None) -> Path:
    """cargo's own checked copy, from crates.io or the mirror that is set for `workspace`."""
    progress.say(f"Asking cargo for {name} {version} ...")
    with tempfile.TemporaryDirectory(prefix="specmonkey-") as scratch:
        manifest = Path(scratch, MANIFEST)
        manifest.write_text(_FETCHER.format(name=name, version=version))
        command = ["metadata", "--format-version=1", f"--manifest-path={manifest}"]
        metadata = packages.run(
            [packages.ensure_tool(CARGO), *command],
            f"cargo could not get {name} {version}:\n",
            "Check the network and cargo's settings, and run the command again.",
            cwd=workspace,
        )
    crate = next(each for each in json.loads(metadata)["packages"] if each["name"] == name)
    return Path(crate["manifest_path"]).parent
