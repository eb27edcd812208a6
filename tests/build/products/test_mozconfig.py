"""Builds under a user's own mozconfig."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specmonkey.build import ensure_shell
from specmonkey.build.products import building, mozconfig, recipes
from specmonkey.build.products.mozconfig import Settings, UserMozconfig

CONFIGURE = """\
for each; do
    case $each in *branding* | *keyfile*) echo "WARNING: Unknown option: ${each%%=*}" >&2;; esac
done
"""
FORK = """\
ac_add_options --enable-application=browser --with-branding=fork/branding
ac_add_options --with-google-safebrowsing-api-keyfile="$(dirname "$MOZCONFIG")/key"
ac_add_options MOZ_PGO=1 --disable-specmonkey --disable-jitspew
mk_add_options MOZ_OBJDIR=@TOPSRCDIR@/obj-fork
mk_add_options AUTOCLOBBER=1
. "$topsrcdir/common"
export CXXFLAGS="$CXXFLAGS -pipe"
"""


@pytest.fixture
def box(empty):
    empty.write_firefox({"js/src/configure": CONFIGURE, "common": "ac_add_options --enable-lto\n"})
    empty.cache_download()
    return empty


@pytest.fixture
def fork(tmp_path):
    (tmp_path / "my fork").mkdir()
    (tmp_path / "my fork/key").write_text("secret")
    path = tmp_path / "my fork/mozconfig"
    path.write_text(FORK)
    return path


def build(fork):
    return building.ensure(recipes.SHELL.under(fork), None)


def test_the_shell_gets_all_that_bears_on_the_engine_and_records_it(box, fork, monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    monkeypatch.setenv("CXXFLAGS", "-O1")
    done = box.run("build", "shell", "--mozconfig", str(fork))
    record = build(fork).folder / "mozconfig"

    assert record.read_text().splitlines() == [
        "export CC=gcc",
        "export CXXFLAGS='-O1 -pipe'",
        "mk_add_options AUTOCLOBBER=1",
        "ac_add_options --disable-bootstrap",
        "ac_add_options --disable-tests",
        "ac_add_options --enable-lto",
        "ac_add_options --enable-project=js",
        "ac_add_options --enable-js-shell",
        "ac_add_options --enable-jitspew",
        "ac_add_options --enable-specmonkey",
    ]
    assert str(record) in done.stdout
    for left_out in ("--with-branding", "MOZ_PGO", "--disable-specmonkey", "MOZ_OBJDIR"):
        assert left_out in done.stderr
    env = dict(line.partition("=")[::2] for line in (box.tree / "mach-env").read_text().split("\n"))
    assert (box.tree / env["MOZCONFIG"]).read_text() == record.read_text()
    assert "CXX" not in env


def test_other_commands_find_that_shell_and_never_build_it(box, fork, monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    script = fork.with_name("app.js")
    script.write_text("1")
    commands = [["path", "shell"], ["js"], ["verify", str(script)]]
    for command in [*commands, ["advise", str(script), "--out", str(fork.with_name("run"))]]:
        done = box.run(*command, "--mozconfig", str(fork))
        assert done.returncode == 2
        assert f"`CC=gcc specmonkey build shell --mozconfig '{fork}'`" in done.stderr
    built = build(fork)
    built.path.write_text("#!/bin/sh\necho the fork")
    path, js, verify = (box.run(*command, "--mozconfig", str(fork)) for command in commands)
    assert (path.stdout, js.stdout) == (f"{built.path}\n", "the fork\n")
    assert f"{built.path} has no checker" in verify.stderr
    assert ensure_shell().path != built.path


@pytest.mark.parametrize("change", ["option", "key", "include", "CC", "CFLAGS"])
def test_each_input_gives_a_new_product_from_new_objects(box, fork, monkeypatch, change):
    included = fork.with_name("more")
    included.touch()
    fork.write_text(f"{FORK}. '{included}'\nac_add_options '--with-profile={fork.parent}/key'\n")
    first = build(fork)
    (objects,) = box.tree.glob("obj-shell-*")
    (objects / "old.o").touch()
    if change.isupper():
        monkeypatch.setenv(change, "other")
    else:
        with {"option": fork, "key": fork.with_name("key"), "include": included}[change].open(
            "a"
        ) as f:
            f.write("ac_add_options --enable-strip\n")
    second = build(fork)
    assert second.path != first.path and first.path.exists()
    assert not (objects / "old.o").exists()
    assert "secret" not in (second.folder / "mozconfig").read_text()


def test_how_the_file_is_saved_and_the_rest_of_path_change_nothing(box, fork, monkeypatch):
    text = f'{FORK}export PATH="/opt/gcc/bin:$PATH"\n'
    fork.write_text(text)
    first = build(fork)
    fork.write_bytes(f"{text}# A comment".replace("\n", "\r\n").encode("utf-8-sig"))
    monkeypatch.setenv("PATH", "/elsewhere", prepend=":")
    monkeypatch.setenv("HOME", str(fork.parent))
    assert box.run("path", "shell", "--mozconfig", "~/mozconfig").stdout == f"{first.path}\n"


def test_a_build_after_a_change_to_the_patches_keeps_its_objects(box, fork):
    build(fork)
    (objects,) = box.tree.glob("obj-shell-*")
    (objects / "done.o").touch()
    box.edit(box.project / "jit-patches/hook.patch", "+hook", "+second")
    assert "second" in build(fork).path.read_text()
    assert (objects / "done.o").exists()


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (None, [], "Cannot read"),
        ("ac_add_options".encode("utf-16"), [], "not text"),
        (b"\nac_add_option --enable-lto", [], "ac_add_option: not found"),
        (b'[ -n "" ] && ac_add_options --with-ccache', [], "a command in it was false"),
        (b"exit 0", [], "exits before its end"),
        (b"", ["--debug"], "--enable-debug"),
    ],
)
def test_a_bad_file_is_refused_before_any_build(box, tmp_path, content, options, words):
    if content is not None:
        (tmp_path / "bad").write_bytes(content)
    done = box.run("build", "shell", "--mozconfig", str(tmp_path / "bad"), *options)
    assert (done.returncode, box.mach_runs()) == (2, 0)
    assert words in done.stderr


def test_the_empty_output_of_path_is_not_taken_for_our_own_shell(box):
    done = box.run("js", "--engine", "", "-e", "1")
    assert (done.returncode, box.mach_runs()) == (2, 0)
    assert "--engine is empty" in done.stderr


def test_our_own_build_says_that_it_ignores_the_compiler(box, monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    assert "Ignoring CC" in box.run("build", "shell").stderr
    assert "CC=gcc" not in (box.tree / "mach-env").read_text()


def test_the_browser_keeps_its_branding_keys_and_pgo(box, fork):
    recipe = replace(recipes.BROWSER, requirements=(), disk=0, largest_job=0)
    built = building.ensure(replace(recipe, collect=lambda *_: None).under(fork), None)
    record = (built.folder / "mozconfig").read_text()
    for kept in ("branding", "keyfile", "MOZ_PGO=1", "--enable-lto", "--enable-specmonkey"):
        assert kept in record
    assert "--disable-specmonkey" not in record


_TEXT = st.text(st.characters(exclude_characters="\0\r", codec="utf-8"), max_size=12)


@settings(max_examples=30)
@given(option=_TEXT, value=_TEXT)
def test_the_plain_list_means_what_it_was_made_from(tmp_path_factory, option, value):
    folder = tmp_path_factory.mktemp("list")
    listed = Settings((f"--with-x={option}",), (f"X={option}",), (f"MOZ_X={value}",))
    assert UserMozconfig(folder / "mozconfig", listed.text(), {}).evaluate(folder) == listed


def test_the_real_configure_tells_the_browsers_options_from_the_engines(source_tree):
    engines = ("--enable-lto=thin", "--enable-optimize=-O2", "--enable-profile-use", "CC=gcc")
    browsers = ("--with-branding=b", "--disable-updater", "--with-mozilla-api-keyfile=/key")
    given = Settings((*browsers, *engines), (), ())
    assert given.without(mozconfig.unknown_to_engine(given, source_tree)).options == engines
