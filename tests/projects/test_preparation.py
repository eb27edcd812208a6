"""Scripts of every kind, prepared by the real esbuild and run in the real shell."""

import json
import os

import pytest

from projects import examples
from specmonkey.errors import UserError
from specmonkey.projects import esbuild, package_json, preparation

WAYS_TO_SAVE = {
    "plain": str.encode,
    "sur Windows, 100% à moi #1": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module", params=WAYS_TO_SAVE)
def programs(request, tmp_path_factory, npm):
    folder = tmp_path_factory.mktemp("projects") / request.param
    names = examples.write(folder, WAYS_TO_SAVE[request.param])
    before = contents(folder)
    yield dict(zip(names, preparation.prepare([folder / name for name in names]), strict=True))
    assert contents(folder) == before


@pytest.mark.parametrize("name", [*examples.AS_THEY_ARE, *examples.BUNDLED])
def test_a_script_means_what_it_says(programs, run_program, name):
    done = run_program(programs[name])
    _, expected = {**examples.AS_THEY_ARE, **examples.BUNDLED}[name]
    assert (done.stdout, done.stderr, done.returncode) == (f"{expected}\n", "", 0)
    assert bool(programs[name].bundle) == (name in examples.BUNDLED)


@pytest.mark.parametrize("name", examples.REFUSED)
def test_what_cannot_be_bundled_is_refused_with_its_line(programs, name):
    assert f"cannot be run: {examples.REFUSED[name][1]}" in programs[name].failure


@pytest.mark.parametrize("name", examples.FAILING)
def test_a_failure_names_its_cause_and_the_users_own_line(programs, run_program, name):
    done = run_program(programs[name])
    message = programs[name].translate(done.stderr)
    assert done.returncode
    assert examples.FAILING[name][1] in message
    assert programs[name].bundle.name not in message


def test_a_module_may_have_a_mark_before_its_hashbang(tmp_path, run_program):
    (tmp_path / "app.mjs").write_text("#!/usr/bin/env node\nprint(1);", encoding="utf-8-sig")
    assert run_program(*preparation.prepare([tmp_path / "app.mjs"])).stdout == "1\n"


def test_inputs_are_what_the_script_reaches(programs):
    program = programs["wasm-read.js"]
    assert [str(path.relative_to(program.file.parent)) for path in program.inputs] == [
        "node_modules/reads-wasm/index.js",
        "node_modules/reads-wasm/its.wasm",
        "wasm-read.js",
    ]


@pytest.mark.usefixtures("npm")
def test_the_identity_follows_what_was_bundled_and_not_where_it_lies(tmp_path):
    changes = {
        "same": ("data.json", b" "),
        "package": ("node_modules/reads-wasm/index.js", b" "),
        "wasm": ("node_modules/reads-wasm/its.wasm", b"\0\1\0"),
    }
    for name in ("first", *changes):
        examples.write(tmp_path / name)
    for name, (file, added) in changes.items():
        with (tmp_path / name / file).open("ab") as changed:
            changed.write(added)
    first, same, *others = preparation.prepare(
        [tmp_path / name / "wasm-read.js" for name in ("first", *changes)]
    )
    assert first.digest == same.digest
    assert len({first.digest, *(other.digest for other in others)}) == 3


@pytest.mark.usefixtures("npm")
def test_work_is_neither_dropped_nor_rewritten(tmp_path):
    kept = ["work(1)", "#count = 0", "?.x ??", "async function* ", "2 ** 10", "using held"]
    (tmp_path / "tsconfig.json").write_text('{"compilerOptions": {"target": "es5"}}')
    (tmp_path / "app.ts").write_text(
        """const unused = /* @__PURE__ */ work(1);
        function work(n: number) { using held = null; return globalThis.a?.x ?? 2 ** 10; }
        print(class { #count = 0 }, async function* all() {});"""
    )
    (program,) = preparation.prepare([tmp_path / "app.ts"])
    code = program.bundle.read_text()
    assert [piece for piece in kept if piece not in code] == []


def test_a_plain_script_needs_nothing_installed(tmp_path, monkeypatch):
    monkeypatch.delattr(esbuild, "ask")
    (tmp_path / "app.js").write_text(
        """// This module shows the process of a global sort.
        wasmTextToBinary(`(module (import "a" "b" (func)) (func (export "f")))`).exports.f();"""
    )
    (program,) = preparation.prepare([tmp_path / "app.js"])
    assert (program.is_module, program.path, program.digest) == (False, "./app.js", "")


@pytest.mark.usefixtures("npm")
def test_a_path_that_is_not_utf8_serves_for_what_needs_no_bundle(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    examples.write(folder)
    alone, bundled = preparation.prepare([folder / "await-paren.js", folder / "order.mjs"])
    assert (alone.is_module, alone.failure) == (True, None)
    assert "its path is not UTF-8" in bundled.failure


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ({"main": "src/app"}, "src/app.ts"),
        ({"main": "./lib"}, "lib/index.js"),
        ({"main": "index.js", "bin": {"tool": "lib/index.js"}}, "lib/index.js"),
        ({"main": "lib", "scripts": {"start": "tsx --no-cache 'src/app.ts' 10"}}, "src/app.ts"),
        ({"exports": {".": {"types": "./src/app.ts", "import": "./lib/index.js"}}}, "lib/index.js"),
        ({"main": "src/app.d.ts", "scripts": None, "bin": 3}, None),
    ],
)
def test_the_entry_point_is_the_first_that_exists(tmp_path, manifest, expected):
    for name in ("src/app.ts", "src/app.d.ts", "lib/index.js"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "package.json").write_text(json.dumps(manifest), encoding="utf-8-sig")
    assert package_json.entry_point(tmp_path) == (expected and tmp_path / expected)


@pytest.mark.parametrize("text", ["{", "[]"])
def test_a_broken_manifest_is_named(tmp_path, text):
    (tmp_path / "package.json").write_text(text)
    with pytest.raises(UserError, match=r"package\.json"):
        package_json.entry_point(tmp_path)
