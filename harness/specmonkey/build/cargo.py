"""Asks cargo about a user's Rust project, and for the source of a crate."""

import json
import tempfile
import tomllib
from pathlib import Path

from specmonkey import files
from specmonkey.build import packages, progress
from specmonkey.errors import UserError

CARGO = packages.Tool("cargo", ("cargo-web", "cargo"))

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


def find_workspace(*starts: Path) -> Path | None:
    """The root of the first project that one of these folders is in."""
    for folder in (folder for start in starts for folder in (start, *start.parents)):
        if (folder / "Cargo.toml").is_file():
            found = packages.run(
                [packages.ensure_tool(CARGO), "locate-project", "--workspace"],
                f"cargo cannot read the project in {folder}:\n",
                "Mend that, and run the command again.",
                cwd=folder,
            )
            return Path(json.loads(found)["root"]).parent
    return None


def locked_version(workspace: Path, name: str) -> str | None:
    lock = workspace / "Cargo.lock"
    try:
        entries = tomllib.loads((files.read(lock) or b"").decode("utf-8-sig")).get("package", [])
        return next((str(entry["version"]) for entry in entries if entry["name"] == name), None)
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{lock} is not a lock file of cargo's: {error}.",
            "Restore it, or write it again with `cargo generate-lockfile`.",
        ) from error


def fetch(name: str, version: str, workspace: Path | None) -> Path:
    """cargo's own checked copy, from crates.io or the mirror that is set for `workspace`."""
    progress.say(f"Asking cargo for {name} {version} ...")
    with tempfile.TemporaryDirectory(prefix="specmonkey-") as scratch:
        manifest = Path(scratch, "Cargo.toml")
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
