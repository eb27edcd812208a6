import shutil
import subprocess

import pytest

from specmonkey.errors import UserError
from specmonkey.suites.checkout import ensure_checkout
from specmonkey.suites.description import InGit


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A repository whose pinned commit is not its newest."""
    monkeypatch.setenv("SPECMONKEY_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "origin"
    folder.mkdir()

    def git(*words):
        argv = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words]
        return subprocess.check_output(argv, cwd=folder, text=True).strip()

    git("init", "-q")
    for text in ("pinned", "later"):
        (folder / "suite.js").write_text(text)
        git("add", ".")
        git("commit", "-qm", text)
    return InGit(git=str(folder), commit=git("rev-parse", "HEAD~"))


def test_the_pinned_commit_is_cloned_once(origin):
    assert (ensure_checkout("suite", origin) / "suite.js").read_text() == "pinned"
    shutil.rmtree(origin.git)
    assert (ensure_checkout("suite", origin) / "suite.js").read_text() == "pinned"


def test_a_failed_clone_names_the_remedy_and_can_be_tried_again(origin):
    with pytest.raises(UserError, match="--suite-dir"):
        ensure_checkout("suite", origin.model_copy(update={"git": f"{origin.git}-gone"}))
    assert (ensure_checkout("suite", origin) / "suite.js").exists()
