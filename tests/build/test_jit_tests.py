"""Upstream's real runner and the real shell, on a tree that holds a few tests of our own."""

import shlex
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.build import jit_tests
from specmonkey.build.jit_tests import Selection
from specmonkey.catalogue import PRESETS, preset_prefs
from specmonkey.errors import UserError

TESTS = {
    "basic/passes.js": "",
    "basic/slow.js": "// |jit-test| slow\n",
    "basic/variant.js": "// |jit-test| test-also=--no-ion\n"
    "assertEq(getJitCompilerOptions()['ion.enable'], 1);",
    "gc/helper-thread-params.js": "throw 'known';",
    "ion/needs-ion.js": "assertEq(getJitCompilerOptions()['ion.enable'], 1);",
}
NAMES = sorted(TESTS)


@pytest.fixture
def suite(shell, source_tree, empty):
    # The real fixtures come first, before the sandbox's cache is in force.
    for folder in ("js/src/tests/lib", "js/src/jit-test/lib"):
        shutil.copytree(source_tree / folder, empty.firefox / folder)
    shutil.copy(source_tree / "js/src/jit-test/jit_test.py", empty.firefox / "js/src/jit-test")
    wrapper = f'#!/bin/sh\nexec {shlex.quote(str(shell))} "$@"\n'
    empty.write_firefox(
        {
            "js/src/jsapi.h": "",
            "wrapper": wrapper,
            "mach": '#!/bin/sh\ninstall -D wrapper "$MOZ_OBJDIR/dist/bin/js"\n',
            **{f"js/src/jit-test/tests/{name}": text for name, text in TESTS.items()},
        }
    )
    empty.write_project({"js/src/jit-test/tests/spectre/ours.js": "throw 'ours';"})
    empty.cache_download()
    return empty


def test_known_failures_are_told_from_new_ones(suite, monkeypatch):
    monkeypatch.setenv("JIT_OPTION_ion", "false")
    verdict = jit_tests.judge(Selection(), [])
    assert (verdict.passed, verdict.slow) == (2, 1)
    known = "gc/helper-thread-params.js"
    assert verdict.upstream_failures == {known: jit_tests.KNOWN_FAILURES[known]}
    assert set(verdict.new_failures) == {"basic/variant.js", "spectre/ours.js"}


def test_against_unpatched_excuses_only_what_fails_there_too(suite):
    verdict = jit_tests.judge(Selection(), ["--no-ion"], against_unpatched=True)
    assert set(verdict.upstream_failures) == {"basic/variant.js", "gc/helper-thread-params.js"}
    assert set(verdict.new_failures) == {"ion/needs-ion.js", "spectre/ours.js"}


def test_once_leaves_out_the_variants(suite):
    result = suite.run("jit-test", "basic", "--once")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (
        0,
        "jit-test: 2 passed, 0 failed",
    )


def test_args_reach_our_shell_and_the_unpatched_one(suite):
    command = ["jit-test", "ion", "--debug", "--once", "--args", "--no-threads --no-ion"]
    assert "FAIL ion/needs-ion.js" in suite.run(*command).stdout
    assert "KNOWN ion/needs-ion.js" in suite.run(*command, "--against-unpatched").stdout
    built = {path.relative_to(suite.cache).as_posix() for path in suite.cache.glob("trees/*/obj-*")}
    assert built == {"trees/patched/obj-debug", "trees/unpatched/obj-debug"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--args", "'open"], "--args cannot be read"),
        (["--debug", "--engine", __file__], "each choose the shell"),
        (["--rest", "5"], "none is named"),
    ],
)
def test_bad_options_are_refused_before_any_build(box, options, message):
    result = box.run("jit-test", *options)
    assert (result.returncode, box.mach_runs()) == (2, 0)
    assert message in result.stderr


@given(st.integers(0, 9), st.integers())
def test_the_rest_is_sampled_beside_all_the_named(rest, seed):
    chosen = Selection(["basic"], seed=seed, rest=rest).among(NAMES)
    assert chosen[:3] == NAMES[:3]
    assert len(set(chosen)) == len(chosen) == 3 + min(rest, 2)


def test_a_run_of_nothing_is_not_a_pass(suite):
    with pytest.raises(UserError, match="no complete result"):
        jit_tests.judge(Selection(["basic/slow.js"]), [])


def test_the_command_fails_on_a_new_failure_alone(suite):
    known = suite.run("jit-test", "gc", "basic/passes")
    assert (known.returncode, known.stdout.splitlines()[-1]) == (0, "jit-test: 1 passed, 0 failed")
    new = suite.run("jit-test", "spectre")
    assert new.returncode == 1
    assert "FAIL spectre/ours.js" in new.stdout


@pytest.mark.parametrize(
    "name", ["ion", "ion/", "./ion/needs-ion", "js/src/jit-test/tests/ion/needs-ion.js"]
)
def test_names_as_people_type_them(name):
    assert Selection([name]).among([*NAMES, "ionic/other.js"]) == ["ion/needs-ion.js"]


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(UserError, match="Did you mean basic"):
        Selection(["basci"]).among(NAMES)


@given(st.integers(1, 300), st.integers())
def test_a_slice_is_a_repeatable_sample(count, seed):
    tests = [f"{n:03}.js" for n in range(200)]
    chosen = Selection([], count, seed).among(tests)
    assert len(set(chosen) & set(tests)) == len(chosen) == min(count, 200)
    assert chosen == Selection([], count, seed).among(tests)


def test_a_kept_cast_is_excused_only_under_our_object_guards():
    excused = {name: list(jit_tests.exempt(preset_prefs(name))) for name in PRESETS}
    kept = ["wasm/gc/ref-gvn.js"]
    assert excused == {"off": [], "upstream": [], "hardened": kept, "strict": kept}
