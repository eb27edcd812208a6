"""Turns the module into commits on a checkout of Firefox, and commits back into a module.

A line at the end of each message names its patch, and stays with it through a rebase.
"""

import contextlib
import itertools
import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from specmonkey import files
from specmonkey.build import progress, release
from specmonkey.build.patches import applying, diffs
from specmonkey.build.patches.checkout import PLAIN_FILE, Checkout, Commit
from specmonkey.build.patches.module import (
    CONFIGURE_IN_TREE,
    OWN_FILES_HEADER,
    PATCH_FOLDER,
    Module,
    Patch,
    is_passed_over,
)
from specmonkey.build.tree import build_dir
from specmonkey.errors import UserError
from specmonkey.files import Files

_TRAILER = re.compile(rb"^Specmonkey-Patch: *(.*\S)\s*", re.M)
_OWN_FILES = "js/"
_NEW_NAME = re.compile(r"(\w[\w.-]*/)*\w[\w.-]*\.patch")
_CONFLICT_MARKER = re.compile(rb"^(<{7}|>{7}) ", re.M)
# Many times the series' length, and a thousandth of Firefox's history.
_MOST_COMMITS = 1000
_REBASE = "Mend that commit with `git rebase --interactive`. Nothing was changed."


def import_module(module: Module, checkout: Checkout, branch: str) -> str:
    """Commits the module on a new branch and switches to it. Returns the commit that it is on."""
    version = release.read_version(checkout.folder, checkout.folder)
    if checkout.folder.is_relative_to(build_dir().resolve() / "trees"):
        raise UserError(
            f"{checkout.folder} is in the cache, where a build may replace it.",
            "Give a checkout of Firefox, or a folder that you unpacked yourself.",
        )
    if not checkout.exists() and not checkout.git("ls-files", "mach", may_fail=True):
        # Before the slow part, and before the folder is changed.
        applying.stages(lambda paths: {p: files.read(checkout.folder / p) for p in paths}, module)
        checkout.create(f"Firefox {version}")
    checkout.require_all_committed()
    if checkout.resolve(f"refs/heads/{branch}"):
        raise UserError(
            f"{checkout.folder} already has a branch {branch}, which may hold work of yours.",
            "Switch to upstream's commit, and then delete that branch or give another --branch.",
        )
    base = checkout.resolve("HEAD")
    stages = applying.stages(lambda paths: checkout.read(base, paths), module)
    commits: list[tuple[bytes, Files]] = [(_message(_OWN_FILES, OWN_FILES_HEADER), module.overlay)]
    for patch, (before, after) in zip(module.patches, itertools.pairwise(stages), strict=True):
        changed = {path: content for path, content in after.items() if content != before[path]}
        commits.append((_message(patch.name, patch.header), changed))
    checkout.switch_to_new_branch(branch, checkout.commit_all(base, commits))
    checkout.git("config", "--add", _setting(branch), _fingerprint(module))
    return base


def take_back(
    checkout: Checkout, project: Path, base: str | None = None, *, force: bool = False
) -> list[Path]:
    """Makes the project what the commits are, and returns its files that changed.

    The branch's settings list each state of the project that it has held. Any other is work
    that the commits lack.
    """
    known = Module.load(project)
    module = read_module(checkout, project, base)
    updates = module.updates(project, known)
    branch = checkout.git("branch", "--show-current")
    held = checkout.git("config", "--get-all", _setting(branch), may_fail=True).split()
    if updates and _fingerprint(known) not in held:
        if not force:
            raise UserError(
                f"The project may hold work that {branch or 'this detached HEAD'} lacks: it is "
                "not as it was when that was imported or last taken back.",
                "Import it to another --branch and cherry-pick your commits there, or give "
                "--force, which saves the files that it replaces.",
            )
        applying.set_aside({p: files.read(project / p) for p in updates}, checkout.git_folder())
    if branch and _fingerprint(module) not in held:
        checkout.git("config", "--add", _setting(branch), _fingerprint(module))
    # What is removed goes first, as a new file or folder may need its name.
    for path in sorted(updates, key=lambda path: updates[path] is not None):
        files.write(project / path, updates[path])
        with contextlib.suppress(OSError):
            os.removedirs((project / path).parent)
    return [project / path for path in sorted(updates)]


def read_module(checkout: Checkout, project: Path, base: str | None = None) -> Module:
    """What the commits above upstream's hold. The project gives names and line numbers."""
    checkout.require_all_committed()
    upstream, *commits = _branch(checkout, base)
    progress.say(f"Reading {len(commits)} commits on top of upstream's {upstream} ...")
    changes = [_changed_files(checkout, commit) for commit in commits]
    known = Module.load(project).patches
    originals = checkout.read(upstream.id, {path for paths in changes for path in paths})
    results = checkout.read("HEAD", originals)
    _refuse_unfinished_work(checkout, originals, results)
    patched = {change.path for patch in known for change in diffs.changes(patch)}
    new = {path for path, content in originals.items() if content is None and path not in patched}
    own = {path for path in new if path.startswith(_OWN_FILES) or is_passed_over(path)}
    found = []
    for commit, paths in zip(commits, changes, strict=True):
        before, after = (checkout.read(f"{commit.id}{end}", paths - own) for end in ("^", ""))
        if patch := _patch(commit, known, before, after):
            found.append((commit, patch))
    overlay = {
        path: content
        for path in own
        if (content := results[path]) is not None and not is_passed_over(path)
    }
    return Module(overlay, _with_names(found, known, project / PATCH_FOLDER))


def _branch(checkout: Checkout, base: str | None) -> list[Commit]:
    """Upstream's commit and then ours, oldest first."""

    def is_patched(commit: Commit) -> bool:
        return checkout.read(commit.id, [CONFIGURE_IN_TREE])[CONFIGURE_IN_TREE] is not None

    history = checkout.history(_MOST_COMMITS)
    if not is_patched(history[0]):
        raise UserError(
            f"The commit that is checked out in {checkout.folder} lacks our {CONFIGURE_IN_TREE}.",
            "Switch to the branch that `specmonkey patches import` made. "
            "If the commit of our own files was dropped, `git reflog` still has it.",
        )
    if base is None:
        marked = [i for i, commit in enumerate(history) if _TRAILER.search(commit.message)]
        candidates = history[max(marked, default=0) + 1 :]
    else:
        wanted = checkout.resolve(base)
        candidates = [commit for commit in history if commit.id == wanted]
    upstream = next((commit for commit in candidates if not is_patched(commit)), None)
    remedy = "Give --base the commit of upstream's that ours are on."
    if upstream is None:
        named = f"{base} is not a commit" if base else "There is no commit"
        raise UserError(f"{named} below ours that lacks our files.", remedy)
    # A commit that the user put below all of ours would pass for upstream's, and be left out.
    own_branch = checkout.git("branch", "--show-current")
    elsewhere = ("--not", f"--exclude={own_branch}", "--branches", "--tags", "--remotes")
    if base is None and checkout.git("rev-list", "-1", upstream.id, *elsewhere):
        raise UserError(f"{upstream} is on no other branch or tag, so it may be yours.", remedy)
    return history[history.index(upstream) :: -1]


def _changed_files(checkout: Checkout, commit: Commit) -> set[str]:
    if commit.is_merge:
        raise UserError(f"{commit} is a merge.", "Rebase our commits on upstream's instead.")
    if commit.message.startswith((b"fixup! ", b"squash! ", b"amend! ")):
        raise UserError(
            f"{commit} is yet to be squashed.", "Run `git rebase --interactive --autosquash`."
        )
    changes = checkout.changes(commit)
    if release.VERSION_FILE in changes and not _TRAILER.search(commit.message):
        raise UserError(
            f"{commit} changes Firefox's version, so it is upstream's.",
            "Give --base the commit of upstream's that ours are on.",
        )
    for path, (old, new) in changes.items():
        if new not in ("", old or PLAIN_FILE) or not (old or new).startswith("100"):
            raise UserError(
                f"{commit} makes {path} executable, changes its mode or treats it as a link, "
                "and the series holds only the content of files.",
                _REBASE,
            )
    return set(changes)


def _refuse_unfinished_work(checkout: Checkout, originals: Files, results: Files) -> None:
    untracked = checkout.git("ls-files", "-z", "--others", "--exclude-standard", _OWN_FILES)
    for path in untracked.split("\0"):
        if path and not is_passed_over(path):
            raise UserError(
                f"{checkout.folder / path} is in no commit.", "Commit it, or move it away."
            )
    for path, content in results.items():
        had, has = (_CONFLICT_MARKER.search(text or b"") for text in (originals[path], content))
        if has and not had and not is_passed_over(path):
            raise UserError(
                f"{checkout.folder / path} was committed with the markers of a conflict.",
                "Resolve it in the commit that has them, with `git rebase --interactive`.",
            )


def _patch(commit: Commit, known: tuple[Patch, ...], before: Files, after: Files) -> Patch | None:
    """With the name that the commit gives, if any. A commit of our own files alone is no patch."""
    names = (os.fsdecode(name) for name in _TRAILER.findall(commit.message))
    name = next((name for name in names if name != _OWN_FILES), "")
    header = _TRAILER.sub(b"", commit.message).strip()
    for patch in known:
        # Its header may itself quote such a line.
        if _message(patch.name, patch.header) == commit.message:
            name, header = patch.name, patch.header
    if not (before or name):
        return None
    patch = Patch(name, header, diffs.diff(before, after))
    earlier = next((each for each in known if each.name == name), None)
    if earlier and earlier.diff != patch.diff and _makes(earlier, before, after):
        # Its hunks have only moved, which is no reason to touch it.
        patch = replace(patch, diff=earlier.diff)
    if re.search(rb"(?m)^Binary files ", patch.diff):
        raise UserError(f"{commit} changes a file of upstream's that is not text.", _REBASE)
    if Patch.parse(name, patch.text()) != patch:
        raise UserError(f"The message of {commit} holds the start of a diff.", _REBASE)
    if name and not earlier and not _NEW_NAME.fullmatch(name):
        raise UserError(f"{commit} names its patch {name!r}, unlike gaps/NAME.patch.", _REBASE)
    return patch


def _makes(patch: Patch, before: Files, after: Files) -> bool:
    with contextlib.suppress(UserError):
        is_within = {change.path for change in diffs.changes(patch)} <= before.keys()
        return is_within and diffs.apply(patch, before) == after
    return False


def _with_names(
    found: list[tuple[Commit, Patch]], known: tuple[Patch, ...], folder: Path
) -> tuple[Patch, ...]:
    """A commit that lost its last line gets its name back, and a new one joins the one before."""

    def edit(patch: Patch) -> list[bytes]:
        return re.findall(rb"(?m)^[-+].*", patch.diff)

    claimed = {patch.name for _, patch in found}
    listed = {patch.name for patch in known}
    named: dict[str, Patch] = {}
    for commit, patch in found:
        same = (
            each.name for each in known if each.name not in claimed and edit(each) == edit(patch)
        )
        words = "-".join(re.findall(r"[a-z0-9]+", commit.subject.lower()))[:50].strip("-")
        previous = PurePosixPath(next(reversed(named), ""))
        wanted = patch.name or next(same, str(previous.parent / f"{words or 'untitled'}.patch"))
        numbered = (f"{wanted.removesuffix('.patch')}-{n}.patch" for n in itertools.count(2))
        name = next(
            name
            for name in itertools.chain([wanted], numbered)
            if name not in named and (name == patch.name or name not in claimed)
            # A file that the series does not list is not ours to replace.
            if name in listed or not (folder / name).exists()
        )
        named[name] = replace(patch, name=name)
    return tuple(named.values())


def _message(name: str, header: bytes) -> bytes:
    return b"%s\n\nSpecmonkey-Patch: %s\n" % (header, os.fsencode(name))


def _setting(branch: str) -> str:
    return f"branch.{branch}.specmonkeyHeld"


def _fingerprint(module: Module) -> str:
    return files.digest(repr((module.digest(), module.patches)).encode())
