"""Writes the module as plain patches, for a downstream that has no use for our tools."""

from collections.abc import Iterator
from pathlib import Path

from specmonkey.build import packages
from specmonkey.build.patches import diffs
from specmonkey.build.patches.checkout import EMAIL, NAME
from specmonkey.build.patches.module import OWN_FILES_HEADER, Module, Patch
from specmonkey.errors import UserError
from specmonkey.files import is_in_use

# `git am` needs a sender. The first line is the fixed one that marks a patch as git's.
_ENVELOPE = (
    "From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001\n"
    f"From: {NAME} <{EMAIL}>\n"
    "Content-Type: text/plain; charset=UTF-8\n"
).encode()


def export(module: Module, folder: Path) -> list[str]:
    """Returns the patches' names, which sort in the order that they apply in."""
    if is_in_use(folder):
        raise UserError(
            f"{folder} exists, and is not an empty folder.",
            "Name a new one, so that no patch of another version is applied with these.",
        )
    packages.ensure([packages.GIT])
    mails = dict(_mails(module))
    folder.mkdir(parents=True, exist_ok=True)
    for name, mail in mails.items():
        (folder / name).write_bytes(mail)
    (folder / "series").write_text("".join(f"{name}\n" for name in mails))
    return list(mails)


def _mails(module: Module) -> Iterator[tuple[str, bytes]]:
    new_files = diffs.diff(dict.fromkeys(module.overlay), module.overlay)
    patches = [Patch("own-files.patch", OWN_FILES_HEADER, new_files), *module.patches]
    for number, patch in enumerate((patch for patch in patches if patch.diff), 1):
        subject, _, body = patch.header.partition(b"\n")
        message = b"Subject: [PATCH] %s\n\n%s\n---\n" % (subject, body.strip())
        yield f"{number:04}-{Path(patch.name).name}", _ENVELOPE + message + patch.diff
