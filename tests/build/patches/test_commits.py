"""`patches import`, git's own commands on its branch, and taking the commits back."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from specmonkey import files
from specmonkey.build import ensure_shell, ensure_source
from specmonkey.build.patches import commits, diffs
from specmonkey.build.patches.checkout import Checkout
from specmonkey.build.patches.module import Module, Patch
from specmonkey.errors import UserError

ION, WASM, POLICY = "js/src/Ion.cpp", "js/src/Wasm.cpp", "js/src/jit/spectre/Policy.h"
HOOK, SECOND = "jit-patches/gaps/hook.patch", "jit-patches/tools/second.patch"
SERIES = "# In order\ngaps/hook.patch\n\n# Tools\ntools/second.patch  # last\n"
COMMIT = "git add -A; git commit -qm"


def sh(folder, script, check=True):
    """The user's commands. Only these have an identity."""
    identity = {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"))
    }
    env = os.environ | identity | {"GIT_EDITOR": "true"}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout.decode(errors="replace")


def rebase(todo):
    """An interactive rebase, whose list is our own files, then the hook, then the second."""
    return f"GIT_SEQUENCE_EDITOR=\"sed -i '{todo}'\" git rebase -i esr"


def contents(folder):
    return {path.relative_to(folder): files.read(path) for path in folder.rglob("*")}


@pytest.fixture
def plain(empty, tmp_path, monkeypatch):
    settings = tmp_path / "gitconfig"
    settings.write_text("[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = esr\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    hook = (empty.project / "jit-patches/hook.patch").read_text()
    (empty.project / "jit-patches/hook.patch").unlink()
    second = hook.replace("Ion", "Wasm").replace("+hook", "+second")
    empty.write_project({"jit-patches/series": SERIES, HOOK: hook, SECOND: second})
    return empty


@pytest.fixture
def repository(plain):
    sh(plain.firefox, f"git init; {COMMIT} Upstream")
    return plain


@pytest.fixture
def imported(repository):
    do_import(repository)
    return repository


def do_import(box, branch="specmonkey"):
    commits.import_module(Module.load(box.project), Checkout(box.firefox), branch)


def take_back(box, *base, **options):
    changed = commits.take_back(Checkout(box.firefox), box.project, *base, **options)
    return [str(path.relative_to(box.project)) for path in changed]


def test_the_documented_rebase_over_a_conflict(repository, tmp_path, monkeypatch):
    box, firefox = repository, str(repository.firefox)
    next_release = f"""git switch -c next; echo 166.0 > browser/config/version.txt
        sed -i 's/^6$/six/' {ION}; sed -i '1i moved' {WASM}; {COMMIT} Next; git switch esr"""
    sh(firefox, next_release)
    said = box.run("patches", "import", firefox).stdout
    assert sh(firefox, "git log --format=%s esr..").splitlines() == [
        "Hook into Wasm.",
        "Hook into Ion.",
        "Add specmonkey's own files",
    ]

    move = said.splitlines()[1].partition(":")[2].replace("NEW_RELEASE", "next")
    assert f"Merge conflict in {ION}" in sh(tmp_path, move, check=False)
    early = box.run("patches", "refresh", "--from", firefox)
    assert (early.returncode, "git rebase --continue" in early.stderr) == (2, True)
    sh(firefox, f"git checkout next {ION}; sed -i '/six/i hook' {ION}; git add {ION}")
    sh(firefox, "git rebase --continue")

    assert box.run("patches", "export", str(tmp_path / "out"), "--from", firefox).returncode == 0
    assert box.run("patches", "refresh", "--from", firefox).stdout == f"Updated {HOOK}\n"
    assert (box.project / HOOK).read_text().startswith("Hook into Ion.\n\ndiff --git")
    sh(firefox, "git switch --detach next; git am ../out/*.patch; git diff --exit-code specmonkey")

    sh(firefox, "git switch --detach next")
    monkeypatch.setenv("SPECMONKEY_ANY_VERSION", "1")
    assert "166.0 with no fuzz" in box.run("patches", "check", "--source", firefox).stdout
    assert "5\nhook\nsix\n" in ensure_shell(box.firefox).path.read_text()


PIECES = [b"a\n", b"b\n", b"\n", b"\r\n", b"$Id$\n", b"-- x\n", b"\xff\n", b"no newline"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=10).map(b"".join)
UPSTREAM = ["js/one.h", 'two "é".h', "dom/[new].h"]
LINES = [b"Why", b"", b"# if", b"space ", b"caf\xe9\r", b"---", b"Specmonkey-Patch: x.patch"]
HEADER = st.lists(st.sampled_from(LINES), max_size=4).map(lambda lines: b"\n".join(lines).strip())


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    upstream=st.tuples(TEXT, TEXT, st.none()),
    own=st.dictionaries(st.sampled_from(["js/a b.js", "js/x/ignored.o"]), TEXT | st.binary()),
    steps=st.lists(
        st.tuples(HEADER, st.dictionaries(st.sampled_from(UPSTREAM), st.none() | TEXT)), max_size=4
    ),
    autocrlf=st.sampled_from(["false", "input", "true"]),
)
def test_import_and_taking_back_is_the_identity(plain, tmp_path, upstream, own, steps, autocrlf):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    firefox, project, blank = (
        shutil.copytree(plain.firefox, folder / "f"),
        folder / "p",
        folder / "b",
    )
    state = dict(zip(UPSTREAM, upstream, strict=True))
    files.write_all(firefox, state | {".gitignore": b"*.o\n"})
    sh(firefox, f"git init; {COMMIT} Upstream; git config core.autocrlf {autocrlf}")
    sh(firefox, "git rm -qrf .; git reset --hard")
    names = [f"{'gaps/' * (number % 2)}{number}.patch" for number in range(len(steps))]
    for name, (header, edits) in zip(names, steps, strict=True):
        patch = Patch(name, header, diffs.diff(state, state := state | edits))
        files.write(project / "jit-patches" / name, patch.text())
    series = "".join(f"{name}\n" for name in names).encode()
    files.write_all(project, own | {"moz.configure": b"\r\n", "jit-patches/series": series})
    before = contents(project)

    commits.import_module(Module.load(project), Checkout(firefox), "ours")
    assert commits.take_back(Checkout(firefox), project) == []
    assert contents(project) == before

    # The commits alone hold it all, but for a header that quotes our own last line.
    if not any(b"Specmonkey-Patch" in header for header, _ in steps):
        files.write_all(blank, {"moz.configure": b"", "jit-patches/series": b""})
        commits.take_back(Checkout(firefox), blank, force=True)
        assert contents(blank) == before


def test_files_as_people_write_them_come_back_untouched(repository):
    box = repository
    box.edit(box.project / HOOK, "@@ -3,6 +3,7 @@", "@@ -9,6 +9,7 @@ moved")
    box.edit(box.project / SECOND, "\n\ndiff", "\n\n\n\ndiff")
    new_file = "--- /dev/null\n+++ b/js/New.h\n@@ -0,0 +1 @@\n+new\n"
    box.write_project({"jit-patches/new.patch": f"A patch that adds a file\n{new_file}"})
    series = "\ufeff" + f"{SERIES}new.patch".replace("\n", "\r\n")
    (box.project / "jit-patches/series").write_bytes(series.encode())
    before = box.snapshot(box.project)
    do_import(box)
    assert (take_back(box), box.snapshot(box.project)) == ([], before)


def test_no_setting_hook_or_variable_gets_in_the_way(repository, monkeypatch, tmp_path):
    box = repository
    for hook in ("pre-commit", "commit-msg", "post-checkout", "reference-transaction"):
        box.write_firefox({f".git/hooks/{hook}": "#!/bin/sh\ntouch hook-ran; exit 1\n"})
        (box.firefox / ".git/hooks" / hook).chmod(0o755)
    for setting in ("commit.gpgSign", "diff.noprefix", "core.autocrlf"):
        sh(box.firefox, f"git config {setting} true")
    box.write_firefox({"notes.txt": "mine"})
    with monkeypatch.context() as inside_a_hook:
        inside_a_hook.setenv("GIT_DIR", str(tmp_path / "another"))
        do_import(box)
        assert take_back(box) == []
    assert b"5\r\nhook\r\n" in (box.firefox / ION).read_bytes()
    assert sh(box.firefox, "git status --porcelain") == "?? notes.txt\n"
    refs = sh(box.firefox, "git for-each-ref --format='%(refname)'").split()
    assert refs == ["refs/heads/esr", "refs/heads/specmonkey"]


def test_a_plain_folder_becomes_a_repository_of_its_source(plain, tmp_path):
    sh(tmp_path, "git init")
    extra = {".gitignore": "*.cpp\n", "obj-x/a.o": "", "a/__pycache__/b": "", ".hg/store": ""}
    plain.write_firefox(extra)
    do_import(plain)
    tracked = sh(plain.firefox, "git ls-tree -r --name-only esr").split()
    assert tracked == [".gitignore", "browser/config/version.txt", ION, WASM, "mach"]
    assert sh(plain.firefox, "git log --format=%s esr") == "Firefox 153.2.0\n"
    assert take_back(plain) == []


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (f"echo mine >> {WASM}", f"not committed, such as {WASM}"),
        ("echo mine > new; git add new", "not committed, such as new"),
        (f"mkdir -p js/src/jit/spectre; echo mine > {POLICY}", "would be overwritten"),
        (
            f"mkdir -p js/src/jit/spectre; echo mine > {POLICY}; echo '*.h' > .git/info/exclude",
            "would be overwritten",
        ),
        ("git branch specmonkey", "already has a branch specmonkey"),
        ("git branch specmonkey/mine", "specmonkey/mine"),
        (
            f"touch new; {COMMIT} New; GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -i @^",
            "middle",
        ),
        (f"sed -i s/^5$/five/ {ION}; {COMMIT} Five", "gaps/hook.patch does not apply"),
        (f"rm -rf .git; sed -i s/^5$/five/ {ION}", "gaps/hook.patch does not apply"),
        (f"echo 166.0 > browser/config/version.txt; {COMMIT} Next", "holds Firefox 166.0"),
        ("rm mach", "is not Firefox's source"),
        ("rm -rf .git; git init", "has no commit yet"),
        ("rm -rf .git; git init ..; git add mach", "not the top of a git checkout"),
    ],
)
def test_an_import_that_is_refused_changes_nothing(repository, script, cause):
    def state():
        tree = {p: c for p, c in contents(repository.firefox).items() if ".git" not in p.parts[:-1]}
        return tree, sh(repository.firefox, "git for-each-ref; git status", check=False)

    sh(repository.firefox, script)
    before = state()
    with pytest.raises(UserError, match=cause):
        do_import(repository)
    assert state() == before


def test_the_caches_own_tree_is_refused(box):
    with pytest.raises(UserError, match="is in the cache"):
        commits.import_module(Module.load(box.project), Checkout(ensure_source().path), "ours")


NEW = f"sed -i s/^30$/thirty/ {WASM}; {COMMIT}"


@pytest.mark.parametrize(
    ("script", "names"),
    [
        (f"{NEW} 'Spell 30, at last'", ["gaps/hook", "tools/second", "tools/spell-30-at-last"]),
        (f"{NEW} Second", ["gaps/hook", "tools/second", "tools/second-2"]),
        (f"{NEW} Unlisted", ["gaps/hook", "tools/second", "tools/unlisted-2"]),
        (f"{NEW} A -m 'Specmonkey-Patch: heavy/a.patch'", ["gaps/hook", "tools/second", "heavy/a"]),
        (rebase("2d"), ["tools/second"]),
        (rebase("2{h;d};3G"), ["tools/second", "gaps/hook"]),
        (rebase("1{h;d};3G"), ["gaps/hook", "tools/second"]),
        (rebase("3s/pick/squash/"), ["gaps/hook"]),
        (rebase("2s/pick/fixup/"), ["gaps/hook", "tools/second"]),
        (rebase("1a exec git commit --amend -m Ours"), ["gaps/hook", "tools/second"]),
        ("git commit --amend -m 'Other words'", ["gaps/hook", "tools/second"]),
        (f"git reset esr; {COMMIT} All", ["all"]),
        (f"echo more >> {POLICY}; git commit -a --amend --no-edit", ["gaps/hook", "tools/second"]),
        (
            f"rm {POLICY}; mkdir {POLICY}; echo new > {POLICY}/a.h; {COMMIT} Ours",
            ["gaps/hook", "tools/second"],
        ),
        (f"git rm {ION}; {COMMIT} Gone", ["gaps/hook", "tools/second", "tools/gone"]),
    ],
)
def test_the_project_becomes_what_the_commits_are(imported, script, names):
    box = imported
    box.write_project({"jit-patches/tools/unlisted.patch": "mine"})
    sh(box.firefox, script)
    take_back(box)
    patches = Module.load(box.project).patches
    assert [patch.name for patch in patches] == [f"{name}.patch" for name in names]
    assert all(patch.header and b"Specmonkey-Patch" not in patch.header for patch in patches)
    assert (box.project / "jit-patches/tools/unlisted.patch").read_text() == "mine"
    assert len(list(box.project.rglob("*.patch"))) == len(names) + 1
    assert take_back(box) == []
    sh(box.firefox, "git switch esr")
    do_import(box, "again")
    assert sh(box.firefox, "git diff specmonkey again") == ""


def test_messages_become_headers_and_the_series_keeps_its_comments(imported):
    sh(imported.firefox, f"git commit --amend -m Other -m words; {rebase('2{h;d};3G')}")
    assert take_back(imported) == ["jit-patches/series", SECOND]
    assert (imported.project / SECOND).read_text().startswith("Other\n\nwords\n\ndiff --git")
    series = (imported.project / "jit-patches/series").read_text()
    assert series == "# In order\n\n# Tools\ntools/second.patch  # last\ngaps/hook.patch\n"


def test_what_a_merge_tool_leaves_is_not_taken(imported):
    sh(imported.firefox, f"echo '<<<<<<< a' > {ION}.orig; {COMMIT} Oops; touch {POLICY}~")
    assert take_back(imported) == []


@pytest.mark.parametrize(
    ("script", "base", "cause"),
    [
        (f"echo mine >> {POLICY}", None, "not committed"),
        ("touch js/New.h", None, r"js/New\.h is in no commit"),
        ("git switch esr", None, "lacks our js/src/jit/spectre/moz.configure"),
        (rebase("1d"), None, "lacks our js/src/jit/spectre/moz.configure"),
        ("rm -rf .git", None, "not the top of a git checkout"),
        (f"git switch esr; touch a; {COMMIT} A; git switch -; git merge esr", None, "is a merge"),
        (f"{NEW} 'fixup! Hook into Wasm.'", None, "yet to be squashed"),
        (f"chmod +x {ION}; {COMMIT} Mode", None, "changes its mode"),
        (f"ln -s Ion.cpp js/src/Link.h; {COMMIT} Link", None, "as a link"),
        (f"printf 'a\\000' > {ION}; {COMMIT} Binary", None, "is not text"),
        (f"echo '>>>>>>> theirs' >> {ION}; {COMMIT} Oops", None, "markers of a conflict"),
        (f"{NEW} A -m 'diff --git a b'", None, "start of a diff"),
        (f"{NEW} A -m 'Specmonkey-Patch: ../a.patch'", None, "names its patch '../a.patch'"),
        (f"{NEW} Mine; {rebase('1{h;d};2,3{H;d};4G')}", None, "may be yours"),
        ("true", "nonsense", "nonsense is not a commit below ours"),
        ("true", "HEAD^", "is not a commit below ours that lacks our files"),
        (
            f"git switch -c next esr; echo 166.0 > browser/config/version.txt; {COMMIT} Next;"
            "git rebase next specmonkey",
            "esr",
            "so it is upstream's",
        ),
    ],
)
def test_commits_that_are_refused_change_nothing(imported, script, base, cause):
    sh(imported.firefox, script)
    before = imported.snapshot(imported.project)
    with pytest.raises(UserError, match=cause):
        take_back(imported, base)
    assert imported.snapshot(imported.project) == before


def test_base_takes_in_a_commit_below_ours(imported):
    sh(imported.firefox, f"{NEW} Mine; {rebase('1{h;d};2,3{H;d};4G')}")
    assert take_back(imported, "esr") == ["jit-patches/mine.patch", "jit-patches/series"]


@pytest.mark.parametrize("path", [POLICY, "js/Added.h", SECOND])
def test_work_in_the_project_is_kept_unless_forced_and_then_saved(imported, path):
    for word in ("once", "twice"):
        sh(imported.firefox, f"echo {word} >> {POLICY}; {COMMIT} Ours")
        assert take_back(imported) == [POLICY]
    mine = b"Mine\n" + (files.read(imported.project / path) or b"")
    files.write(imported.project / path, mine)
    with pytest.raises(UserError, match="may hold work that specmonkey lacks"):
        take_back(imported)
    assert files.read(imported.project / path) == mine
    assert take_back(imported, force=True) == [path]
    assert [saved.read_bytes() for saved in imported.firefox.glob(f".git/edits-*/{path}")] == [mine]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("refresh --force", "--force has no meaning without --from"),
        ("refresh --from . --into hook", "--into has no meaning with --from"),
        ("export out --base esr", "--base has no meaning without --from"),
        ("refresh --from absent", "not the top of a git checkout"),
    ],
)
def test_bad_options_are_named(empty, arguments, cause):
    result = empty.run("patches", *arguments.split())
    assert (result.returncode, cause in result.stderr) == (2, True)
