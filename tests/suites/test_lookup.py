import pytest

from specmonkey.errors import UserError
from specmonkey.suites.lookup import MAX_TESTS, look_up


def chosen(folder, *typed, venues=(), tests=(), command=()):
    return [
        (c.name, *c.venues, len(c.tests)) for c in look_up(typed, command, venues, tests, folder)
    ]


def test_the_default_is_octane_in_the_shell_and_speedometer_in_firefox(tmp_path):
    assert chosen(tmp_path) == [("octane", "shell", 15), ("speedometer-3.1", "firefox", 20)]
    assert chosen(tmp_path, venues=["shell"]) == [("octane", "shell", 15)]
    assert chosen(tmp_path, tests=["Navier_Stokes"]) == [("octane", "shell", 1)]


def test_a_tests_name_is_matched_in_each_suites_spelling(tmp_path):
    choices = look_up(["octane", "jetstream"], [], [], ["box2d", "deltablue"], tmp_path)
    assert [c.tests for c in choices] == [("deltablue", "box2d"), ("delta-blue", "Box2D")]


def test_a_suite_runs_once_in_each_venue_however_it_is_spelled(tmp_path):
    assert chosen(tmp_path, "JetStream2", "jetstream", venues=["shell", "firefox"]) == [
        ("jetstream-2", "shell", 64),
        ("jetstream-2", "firefox", 64),
    ]


@pytest.mark.parametrize(
    ("files", "kind", "tests"),
    [
        (["index.html", "other.html", "main.js"], "page", ("index.html",)),
        (["main.js", "library.js"], "script", ("main.js",)),
        (["b.html", "a.HTM", "library.js"], "page", ("a.HTM", "b.html")),
        (["b.js", "a.mjs", "notes.txt", "._b.js"], "script", ("a.mjs", "b.js")),
    ],
)
def test_a_folders_tests(tmp_path, files, kind, tests):
    for name in files:
        (tmp_path / name).touch()
    (choice,) = look_up(["."], [], [], [], tmp_path)
    assert (choice.name, choice.kind, choice.tests) == (tmp_path.name, kind, tests)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"typed": ["octan"]}, "Did you mean 'octane'"),
        ({"typed": ["missing.js"]}, "no file or folder missing.js"),
        ({"typed": ["."]}, "not a script, a page"),
        ({"typed": ["octane"], "tests": ["richard"]}, "Did you mean 'richards'"),
        ({"typed": ["speedometer"], "venues": ["shell"]}, "Use --in firefox"),
        ({"typed": ["octane", "speedometer"], "tests": ["zlib"]}, "no test of speedometer"),
        ({"command": ["ls -l"]}, "no program 'ls -l'"),
    ],
)
def test_refusals(tmp_path, arguments, message):
    with pytest.raises(UserError, match=message):
        chosen(tmp_path, *arguments.pop("typed", []), **arguments)


def test_typescript_runs_only_in_the_shell(tmp_path):
    (tmp_path / "main.ts").touch()
    assert chosen(tmp_path, ".") == [(tmp_path.name, "shell", 1)]
    with pytest.raises(UserError, match="bundle it for the browser"):
        chosen(tmp_path, ".", venues=["firefox"])


def test_too_many_tests_are_refused(tmp_path):
    for number in range(MAX_TESTS + 1):
        (tmp_path / f"{number}.js").touch()
    with pytest.raises(UserError, match=f"limit is {MAX_TESTS}"):
        chosen(tmp_path, ".")


def test_too_large_a_script_is_refused(tmp_path):
    with (tmp_path / "huge.js").open("wb") as file:
        file.truncate(256 * 2**20 + 1)
    with pytest.raises(UserError, match="larger than 256 MiB"):
        look_up(["huge.js"], [], [], [], tmp_path)
