"""`specmonkey verify` on users' scripts, suites and jit-tests, in the real shell."""

import json
import os
from types import SimpleNamespace

import pytest

from instruments.examples import HOT
from measuring import specmonkey_in_process, write_suite
from specmonkey.instruments import jit_tests
from specmonkey.instruments.scripts import choose_workloads
from specmonkey.instruments.verify.corpus import choose
from specmonkey.instruments.verify.verification import ALL_JIT_TESTS
from specmonkey.records.matrix import load_matrix
from specmonkey.suites.lookup import MAX_TESTS


def results(done):
    return json.loads(done.stdout)["results"]


def test_hardened_is_clean(check):
    done = check(HOT + "print('chatter'); printErr('chatter');")
    assert done.returncode == 0, done.stdout
    assert "0 not checked" in done.stdout
    assert "Clean under hardened." in done.stdout
    assert "chatter" not in done.stdout + done.stderr


def test_a_finding_says_where_and_shows_its_listing(check):
    done = check(HOT, "--preset", "OFF")
    assert done.returncode == 1
    assert "pick (ion) at ./app.js:1" in done.stdout
    assert "; mispredicted" in done.stdout


def test_a_large_function_is_checked_in_ion(check):
    large = HOT.replace("{ return", "{ var n = i;" + "n = n * 3 % 7;" * 500 + "return")
    (result,) = results(check(large, "--preset=off", "--json"))
    branches = [finding["branch"] for finding in result["findings"]]
    assert ("pick", "ion") in {(branch["function"], branch["tier"]) for branch in branches}


def test_a_stray_option_does_not_change_the_preset(check):
    done = check(HOT, env={**os.environ, "JIT_OPTION_spectreIndexMasking": "false"})
    assert done.returncode == 0
    assert "Ignoring JIT_OPTION_spectreIndexMasking" in done.stderr


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("bom.js", "\ufeff// A comment\n" + HOT),
        ("crlf.js", ("// A comment\n" + HOT).replace("\n", "\r\n")),
        ("shebang.js", "#!/usr/bin/env js\n" + HOT),
        ("module.mjs", "import './beside.js';\n" + HOT),
        ("imports.js", "import './beside.js';\n" + HOT),
        ("loads.js", "load('beside.js');\n" + HOT),
        ("-[bold]<b> é $x.js", "\n" + HOT),
    ],
)
def test_scripts_run_as_people_save_them(check, tmp_path, name, source):
    (tmp_path / "beside.js").write_text("")
    (result,) = results(check(source, "--preset=off", "--json", name=name))
    assert (result["script"], result["not_checked"]) == (name, [])
    branches = [finding["branch"] for finding in result["findings"]]
    assert {branch["line"] for branch in branches if branch["function"] == "pick"} == {2}


@pytest.mark.parametrize(
    ("source", "options", "reason"),
    [
        ("", [], "never reached the JIT"),
        ("var x = 1;", [], "never reached the JIT"),
        ("function (", [], "SyntaxError"),
        (HOT + "throw new Error('[/red]\\x1b[2J');", [], "Error: [/red]\ufffd[2J"),
        (HOT + "quit(7);", [], "exited with status 7"),
        (HOT + "os.kill(os.getpid(), 9);", [], "was ended by a signal"),
        ("evalInWorker('1');", [], "needs threads"),
        ("for (;;) print('y');", ["--timeout=1s"], "did not end within 1 s"),
    ],
)
def test_what_was_not_checked_is_never_clean(check, source, options, reason):
    done = check(source, *options)
    assert done.returncode == 2
    assert reason in done.stdout
    assert "Clean" not in done.stdout


def test_findings_win_over_a_failure(check):
    done = check(HOT + "throw new Error('late');", "--preset=off")
    assert done.returncode == 1
    assert "Error: late" in done.stdout


def test_wasm_is_checked_in_both_tiers(check):
    text = "(module (func (export 'f') (param i32) (if (local.get 0) (then unreachable))))"
    source = f"""var bytes = wasmTextToBinary({text.replace("'", '"')!r});
        new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.f(0);"""
    checked = {
        tier
        for result in results(check(source, "--json"))
        for tier, branches in result["summary"]["branches"].items()
        if branches["checked"]
    }
    assert {"wasm-baseline", "wasm-ion"} <= checked


def test_each_test_of_a_suite_has_its_own_result(verify, tmp_path):
    body = f"""if (test === "throws") throw new Error("no");
        if (test === "stalls") await new Promise(() => {{}});
        {HOT}"""
    suite = write_suite(tmp_path / "mine", ["works", "throws", "stalls", "other"], body)
    done = verify(suite, "--tests=works,throws,stalls", "--json", cwd=tmp_path)
    assert {result["script"]: result["failure"] for result in results(done)} == {
        "mine/works": None,
        "mine/throws": "threw Error: no",
        "mine/stalls": "ended before its driver had finished",
    }


def test_jit_tests_run_as_upstream_runs_them(verify, source_tree, tmp_path):
    tests = tmp_path / "js/src/jit-test/tests"
    tests.mkdir(parents=True)
    for shared in ("js/src/tests", "js/src/jit-test/lib"):
        (tmp_path / shared).symlink_to(source_tree / shared)
    sources = {
        "cold.js": "assertEq(typeof hasFunction, 'object');",
        "deep.js": f"// |jit-test| error: InternalError\n{HOT}(function f() {{ f(); }})();",
        "error.js": f"// |jit-test| error: TypeError\n{HOT}null.x;",
        "flags.js": f"// |jit-test| --no-ion\n{HOT}quit(getJitCompilerOptions()['ion.enable'])",
        "library.js": f"load(libdir + 'asserts.js');\n{HOT}",
        "no-error.js": f"// |jit-test| error: TypeError\n{HOT}",
        "pending.js": f"// |jit-test| module\n{HOT}await new Promise(() => {{}});",
        "toggles.js": f"{HOT}setJitCompilerOption('spectre.jit-to-cxx-calls', 1);",
        "preset.js": f"// |jit-test| --spectre-mitigations=off\n{HOT}",
        "skips.js": f"// |jit-test| skip-if: true\n{HOT}",
    }
    for name, source in sources.items():
        (tests / name).write_text(source)
    runs = results(verify(tests, "--json"))
    assert [each["script"] for each in runs if each["findings"]] == []
    failures = {each["script"]: each["failure"] for each in runs}
    assert "did not run under its preset" in failures.pop("preset.js")
    assert failures == {
        "cold.js": "never reached the JIT",
        "deep.js": None,
        "error.js": None,
        "flags.js": None,
        "library.js": None,
        "no-error.js": "ended without the error that it expects",
        "pending.js": None,
        "skips.js": "skipped itself",
        "toggles.js": None,
    }


def test_all_takes_every_jit_test_but_ours(source_tree, shell, tmp_path):
    tests = tmp_path / "js/src/jit-test/tests"
    (tests / "spectre").mkdir(parents=True)
    (tmp_path / "js/src/tests").symlink_to(source_tree / "js/src/tests")
    for name in ("a.js", "b.js", "spectre/ours.js"):
        (tests / name).touch()
    for size in (3, ALL_JIT_TESTS):
        scripts = jit_tests.sample(SimpleNamespace(path=tmp_path), size, 0, shell)
        assert [script.name for script in scripts] == ["a.js", "b.js"]


def test_a_folder_may_hold_more_scripts_than_a_measurement_takes(tmp_path):
    for number in range(MAX_TESTS + 1):
        (tmp_path / f"{number}.js").touch()
    (choice,) = choose_workloads([str(tmp_path)], [])
    assert len(choice.tests) == MAX_TESTS + 1


def test_a_script_cannot_confuse_the_harness_with_its_marker(check):
    done = check(HOT + r"for (const s of ['{', '7', '{}']) print('\x1especmonkey\x1e' + s);")
    assert done.returncode == 0, done.stdout + done.stderr


def test_one_kind_is_stored_and_judged_by_its_only_preset(verify, tmp_path):
    case = next(case for case in choose()[0] if not case.needs_none)
    done = verify("--kinds", case.kind.upper(), "--preset=off", "--out", tmp_path / "m.json")
    assert done.returncode == 1
    assert {row.kind for row in load_matrix(tmp_path / "m.json").rows} == {case.kind}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.js"], "There is no file or folder missing.js."),
        (["notes.txt"], "notes.txt is not a script."),
        (["speedometer-3.1"], "does not run in the shell"),
        (["octane", "--tests=richard"], "Did you mean 'richards'?"),
        (["--preset=hardend"], "Did you mean 'hardened'?"),
        (["--kinds=nonesuch"], "Unknown kind 'nonesuch'."),
        (["--tests=richards"], "no suite is named"),
        (["octane", "--mutate"], "--mutate is for the corpus alone."),
        (["--mutate", "--preset=off"], "works on the hardened preset"),
        (["--jit-tests=0"], "is not a number of tests"),
        (["--jit-tests=many"], "is not a number of tests"),
        (["--audit", "--repeat=2"], "which --audit leaves out"),
        (["--preset=upstream+unbox_masking"], "has no unbox_masking"),
        (["--out=nowhere/m.json"], "Cannot write nowhere/m.json."),
        (["octane"], "it lacks --spectre-check"),
        (["octane", "--engine=./absent"], "Cannot run"),
    ],
)
def test_bad_input_is_named(tmp_path, arguments, message):
    (tmp_path / "notes.txt").touch()
    done = specmonkey_in_process("verify", "--engine=true", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("wasm/atomic.js", id="instances-being-collected"),
        pytest.param("ion/iterator-indices-1.js", id="prototype-behind-a-cache-entry"),
    ],
)
def test_a_state_that_no_script_can_reach_is_not_tried(verify, source_tree, name):
    runs = results(verify(source_tree / "js/src/jit-test/tests" / name, "--json"))
    assert {(each["failure"], bool(each["findings"])) for each in runs} == {(None, False)}


def test_a_tail_call_that_wrongly_adds_a_frame_leaks_only_under_upstream(verify, source_tree):
    script = source_tree / "js/src/jit-test/tests/wasm/tail-calls/litmus5.js"
    assert verify(script).returncode == 0
    assert verify(script, "--preset=upstream").returncode == 1
