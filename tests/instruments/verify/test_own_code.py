"""`verify` is clean only if it has checked the user's own code, and all of a folder's."""

import json

import pytest

from instruments.examples import HOT
from measuring import write_suite

# Only the engine's built-ins, or the supplied globals, get hot.
COLD = {
    "empty.js": "",
    "built-in.js": "Array.from({ length: 500 }, Math.random).map(String).filter(Boolean);",
    "supplied.js": "new TextDecoder().decode(new TextEncoder().encode('é'.repeat(500)));",
    "pattern.js": "/a+b/.test('a'.repeat(2000));",
    "bundled.ts": "import * as path from 'node:path'; const n: number = Object.keys(path).length;",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def failures(done, kind="results"):
    return {each["script"]: each["failure"] for each in json.loads(done.stdout)[kind]}


@pytest.mark.parametrize(("options", "kind"), [([], "results"), (["--audit"], "audits")])
def test_a_script_with_no_compiled_function_is_not_checked(verify, tmp_path, options, kind):
    write(tmp_path, {**COLD, "hot.js": HOT, "loop.ts": "for (let i: number = 0; i < 99; i++);"})
    suite = write_suite(tmp_path / ".suite", ["a"], COLD["built-in.js"])
    done = verify(".", f"./{suite}", "--json", *options, cwd=tmp_path)
    found = failures(done, kind)
    assert (found.pop("hot.js"), found.pop("loop.ts")) == (None, None)
    assert len(found) == len(COLD) + 1
    assert all("never reached the JIT" in (failure or "") for failure in found.values()), found
    assert done.returncode == 2


def test_every_script_of_a_folder_is_checked_or_reached(verify, tmp_path):
    files = {
        "main.js": f"import './lib/imported.js'; load('loaded.js'); {HOT}",
        "lib/imported.js": "import './cycle.js';",
        "lib/cycle.js": "import './imported.js';",
        "loaded.js": f"assertEq(globalThis.needsMain, true); {HOT}",
        "other.js": HOT,
        "deep/down/é.mjs": HOT,
        "node_modules/unused/index.js": "throw 1;",
        ".hidden/tool.js": "throw 1;",
    }
    files["main.js"] = f"globalThis.needsMain = true; {files['main.js']}"
    write(tmp_path, files)
    done = verify(".", "--json", cwd=tmp_path)
    assert failures(done) == {"main.js": None, "other.js": None, "deep/down/é.mjs": None}
    assert done.returncode == 0


def test_a_script_beside_the_entry_point_that_cannot_be_checked_is_named(verify, tmp_path):
    write(tmp_path, {"index.js": HOT, "unused.js": "function f() {}", "test/a.js": "throw 1;"})
    done = verify(".", cwd=tmp_path)
    assert done.returncode == 2
    assert "unused.js never reached the JIT" in done.stdout
    assert "test/a.js threw 1" in done.stdout


def test_a_finding_in_a_project_names_the_users_file_and_line(verify, tmp_path):
    pick, rest = HOT.split("\n", 1)
    typed = f"type Unused = number;\n\nexport {pick}"
    write(tmp_path, {"main.ts": f"import {{ pick }} from './lib/a';\n{rest}", "lib/a.ts": typed})
    first, second = (verify(".", "--preset=off", cwd=tmp_path) for _ in range(2))
    assert first.returncode == 1
    assert "pick (ion) at ./lib/a.ts:3" in first.stdout
    assert first.stdout == second.stdout


def test_a_script_with_timers_gives_the_same_bytes_again(check):
    timers = """let ticks = 0;
        const interval = setInterval(() => ++ticks > 40 && clearInterval(interval), 1);
        for (let k = 0; k < 40; k++) setTimeout(() => pick(objects, 1), k % 3);"""
    first, second = (check(HOT + timers, "--preset=off", "--json").stdout for _ in range(2))
    assert json.loads(first)["results"][0]["failure"] is None
    assert first == second


def test_a_limit_on_address_space_is_given_as_the_cause(check):
    done = check(HOT, prefix=["prlimit", f"--as={8 * 2**30}"])
    assert done.returncode == 2
    assert "cannot reserve" in done.stdout and "ulimit -v" in done.stdout
