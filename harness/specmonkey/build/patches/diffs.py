"""Applies, makes and merges diffs of files held in memory, with git in a scratch folder."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from specmonkey import files
from specmonkey.build.patches.module import PATCH_FOLDER, Patch
from specmonkey.errors import UserError
from specmonkey.files import Content, Files


@dataclass(frozen=True)
class Change:
    path: str
    added: int
    removed: int


def changes(patch: Patch) -> list[Change]:
    if not patch.diff:
        return []
    with _scratch({}) as folder:
        listing = _git(folder, "apply", "--numstat", "-z", stdin=patch.diff)
    rows = re.findall(r"(\d+)\t(\d+)\t([^\0]+)\0", os.fsdecode(listing.stdout))
    escapes = any(path.startswith("/") or ".." in PurePosixPath(path).parts for *_, path in rows)
    if listing.returncode or escapes or len(rows) != listing.stdout.count(b"\0"):
        raise UserError(
            f"{PATCH_FOLDER}/{patch.name} is not a diff of text files in the tree. "
            + listing.stderr.decode(errors="replace").strip(),
            "Write it as `git diff` does in the folder that holds mach.",
        )
    return [Change(path, int(added), int(removed)) for added, removed, path in rows]


def apply(patch: Patch, before: Files) -> Files:
    """git lets a hunk move, as it will between point releases, but allows no fuzz."""
    touched = {change.path: before[change.path] for change in changes(patch)}
    if not touched:
        return before
    with _scratch(touched) as folder:
        result = _git(folder, "apply", "--whitespace=nowarn", stdin=patch.diff)
        if result.returncode:
            raise UserError(
                f"{PATCH_FOLDER}/{patch.name} does not apply:\n"
                + result.stderr.decode(errors="replace").strip(),
                "Bring its context lines up to date with this source, or run "
                "`specmonkey patches import` on a release that it fits, and rebase. "
                "The tree was not changed.",
            )
        return {**before, **{path: files.read(folder / path) for path in touched}}


def apply_what_fits(patch: Patch, before: Files) -> tuple[Files, list[str]]:
    """As `apply`, but leaves out each hunk that fails, and says for each file what failed."""
    touched = {change.path: before[change.path] for change in changes(patch)}
    if not touched:
        return before, []
    with _scratch(touched) as folder:
        result = _git(folder, "apply", "--reject", "--whitespace=nowarn", stdin=patch.diff)
        said = result.stderr.decode(errors="replace")
        faults = []
        for path in touched:
            if rejected := files.read(folder / f"{path}.rej"):
                lines = re.findall(r"^@@ -(\d+)", rejected.decode(errors="replace"), re.M)
                hunks = "hunk at line" if len(lines) == 1 else "hunks at lines"
                faults.append(f"{path}: no place for the {hunks} {', '.join(lines)}")
            else:
                faults += re.findall(rf"^error: ({re.escape(path)}: .*)", said, re.M)
        if result.returncode and not faults:
            faults = [said.strip()]
        return {**before, **{path: files.read(folder / path) for path in touched}}, faults


def diff(before: Files, after: Files) -> bytes:
    """`git diff` less its `index` lines, which change with each unrelated edit of the file."""
    changed = [path for path in before if before[path] != after[path]]
    with _scratch({path: before[path] for path in changed}) as folder:
        _git(folder, "init", "--template=").check_returncode()
        _git(folder, "add", "--all", "--force").check_returncode()
        for path in changed:
            files.write(folder / path, after[path])
        _git(folder, "add", "--intent-to-add", "--ignore-removal", "--force", ".")
        result = _git(folder, "diff", "--no-renames")
        result.check_returncode()
    return re.sub(rb"(?m)^index .*\n", b"", result.stdout)


def merge(base: Content, one: Content, other: Content) -> tuple[bool, Content]:
    """Whether the two changes to `base` are independent, and if so their sum."""
    if one in (base, other):
        return True, other
    if None in (base, one, other):
        return False, None
    with _scratch({"base": base, "one": one, "other": other}) as folder:
        result = _git(folder, "merge-file", "--stdout", "one", "base", "other")
    return result.returncode == 0, result.stdout


@contextmanager
def _scratch(content: Files) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="specmonkey-") as name:
        folder = Path(name).resolve()
        files.write_all(folder, content)
        yield folder


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    # Neither the user's settings nor a repository around the folder may change the result.
    env = {
        "PATH": os.environ.get("PATH", os.defpath),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(folder.parent),
    }
    command = ["git", *arguments]
    return subprocess.run(command, cwd=folder, env=env, input=stdin, capture_output=True)
