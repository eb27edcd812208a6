"""A user's git checkout of Firefox.

Files are read from git's objects and written to them, where no filter or line ending applies.
"""

import io
import os
import re
import subprocess
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from specmonkey import files
from specmonkey.build import packages, progress
from specmonkey.build.tree import NOT_SOURCE
from specmonkey.errors import UserError
from specmonkey.files import Content, Files

NAME, EMAIL = "specmonkey", "specmonkey@specmonkey.invalid"
PLAIN_FILE = "100644"

# A hook or an alias sets these, and they would turn git to another repository.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_UNFINISHED = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


@dataclass(frozen=True)
class Commit:
    id: str
    is_merge: bool
    message: bytes

    @property
    def subject(self) -> str:
        return self.message.partition(b"\n")[0].decode(errors="replace")

    def __str__(self) -> str:
        return f"{self.id[:12]} ({self.subject!r})"


class Checkout:
    def __init__(self, folder: Path) -> None:
        packages.ensure([packages.GIT])
        self.folder = folder.expanduser().resolve()

    def git(self, *arguments: str, may_fail: bool = False) -> str:
        return os.fsdecode(self._run(*arguments, may_fail=may_fail)).removesuffix("\n")

    def exists(self) -> bool:
        return os.path.lexists(self.folder / ".git")

    def git_folder(self) -> Path:
        return Path(self.git("rev-parse", "--absolute-git-dir"))

    def resolve(self, revision: str) -> str:
        """The commit's id, or nothing."""
        query = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return self.git(*query, may_fail=True)

    def create(self, message: str) -> None:
        """Makes a repository of a plain folder, with one commit of all that is source."""
        progress.say(f"Making {self.folder} a git repository, which takes some minutes ...")
        left_out = [f":(exclude){pattern}{end}" for pattern in NOT_SOURCE for end in ("", "/*")]
        try:
            self.git("init")
            self.git("config", "core.autocrlf", "false")
            # Firefox ships files that its own .gitignore names.
            self.git("add", "--force", "--", ".", *left_out)
            identity = ("-c", f"user.name={NAME}", "-c", f"user.email={EMAIL}")
            self.git(*identity, "commit", "--quiet", "--no-gpg-sign", "--message", message)
        except BaseException:
            files.remove(self.folder / ".git")
            raise

    def require_all_committed(self) -> None:
        if not self.exists() or self.git("rev-parse", "--show-prefix"):
            raise UserError(
                f"{self.folder} is not the top of a git checkout.",
                "Give the folder that holds mach and .git.",
            )
        git_folder = self.git_folder()
        for marker, command in _UNFINISHED.items():
            if (git_folder / marker).exists():
                raise UserError(
                    f"{self.folder} is in the middle of `git {command}`.",
                    f"End it there with `git {command} --continue` or `git {command} --abort`.",
                )
        if not self.resolve("HEAD"):
            raise UserError(f"{self.folder} has no commit yet.", "Commit Firefox's source there.")
        if changes := self.git("status", "--porcelain", "--untracked-files=no").splitlines():
            raise UserError(
                f"{self.folder} has changes that are not committed, such as {changes[0][3:]}.",
                "Commit or stash them. Nothing was changed.",
            )

    def history(self, most: int) -> list[Commit]:
        """HEAD and its first parents, newest first."""
        lines = self.git("rev-list", "--first-parent", "--parents", f"-{most}", "HEAD", "--")
        ids = [line.split() for line in lines.splitlines()]
        return [
            Commit(own, len(parents) > 1, text.partition(b"\n\n")[2])
            for (own, *parents), text in zip(ids, self._objects(i[0] for i in ids), strict=True)
        ]

    def changes(self, commit: Commit) -> dict[str, tuple[str, str]]:
        """Each changed file's mode before and after. One that does not exist has none."""
        listing = self.git("diff-tree", "-r", "-z", "--no-renames", f"{commit.id}^", commit.id)
        rows = re.findall(r":(\d+) (\d+) [^\0]+\0([^\0]+)\0", listing)
        return {path: (old.lstrip("0"), new.lstrip("0")) for old, new, path in rows}

    def read(self, commit: str, paths: Collection[str]) -> dict[str, Content]:
        entries = self._entries(commit, paths)
        contents = self._objects(blob for _, blob in entries.values())
        return dict.fromkeys(paths) | dict(zip(entries, contents, strict=True))

    def commit_all(self, parent: str, commits: list[tuple[bytes, Files]]) -> str:
        """Stores a chain of messages and changed files on no branch, and returns its last id."""
        entries = self._entries(parent, {path for _, changed in commits for path in changed})
        ref = b"refs/specmonkey/importing"
        committer = f"committer {NAME} <{EMAIL}> {int(time.time())} +0000\n".encode()
        stream = [b"reset %s\nfrom %s\n" % (ref, parent.encode())]
        for message, changed in commits:
            stream += [b"commit %s\nmark :1\n" % ref, committer, _data(message)]
            for path, content in changed.items():
                quoted = b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
                mode = entries[path][0] if path in entries else PLAIN_FILE
                if content is None:
                    stream.append(b"D %s\n" % quoted)
                else:
                    stream += [b"M %s inline %s\n" % (mode.encode(), quoted), _data(content)]
        # A ref that is reset to nothing is never written.
        stream.append(b"reset %s\n\nget-mark :1\ndone\n" % ref)
        return self._run("fast-import", "--quiet", "--done", stdin=b"".join(stream)).decode()[:-1]

    def switch_to_new_branch(self, branch: str, commit: str) -> None:
        # `switch --create` may change the files before it finds that it cannot have the name.
        self.git("branch", "--", branch, commit)
        try:
            self.git("switch", "--no-overwrite-ignore", branch)
        except UserError:
            self.git("branch", "--delete", "--force", branch)
            raise

    def _entries(self, commit: str, paths: Collection[str]) -> dict[str, tuple[str, str]]:
        """The mode and the id of each file that exists."""
        listing = self.git("ls-tree", "-z", commit, "--", *paths) if paths else ""
        rows = re.findall(r"(\d+) (\w+) (\w+)\t([^\0]+)\0", listing)
        return {
            path: (mode, blob)
            for mode, kind, blob, path in rows
            if kind == "blob" and path in paths
        }

    def _objects(self, ids: Iterable[str]) -> list[bytes]:
        wanted = "".join(f"{each}\n" for each in ids).encode()
        stream = io.BytesIO(self._run("cat-file", "--batch=%(objectsize)", stdin=wanted))
        return [stream.read(int(size) + 1)[:-1] for size in iter(stream.readline, b"")]

    def _run(self, *arguments: str, stdin: bytes = b"", may_fail: bool = False) -> bytes:
        env = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
        command = ["git", "-C", str(self.folder), "-c", f"core.hooksPath={os.devnull}", *arguments]
        if may_fail:
            return subprocess.run(command, env=env, input=stdin, capture_output=True).stdout
        remedy = "Mend what it names, and run the command again."
        return packages.run(
            command, f"git failed in {self.folder}:\n", remedy, env=env, input=stdin
        )


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
