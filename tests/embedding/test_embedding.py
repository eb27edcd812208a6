"""Programs that link against the installed library. They are skipped until it has been built."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedding.programs import SCRIPT, assert_ran_under, check_policy
from engine import js_shell
from engine.test_ssbd import is_forced
from measuring import specmonkey
from needs import SSBD_REMEDY, need_tool
from specmonkey import catalogue
from specmonkey.build import release
from specmonkey.build.products import building, mach, recipes
from specmonkey.catalogue import ADDITIONS, RANDPOLINE_SLOTS

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples/embedding.cpp"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if building.find(recipes.LIBRARY) is None:
        pytest.skip("the library is not built: run `tools/specmonkey build lib`")
    folder = tmp_path_factory.mktemp("embedding") / "my prefix"
    done = specmonkey("build", "lib", "--prefix", folder)
    assert done.returncode == 0, done.stderr
    return folder


def link(source, prefix):
    flags = subprocess.check_output(
        ["pkg-config", "--cflags", "--libs", f"mozjs-{release.MAJOR}"],
        env=os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")},
        text=True,
    )
    program = prefix.with_name(source.stem)
    command = [need_tool(mach.CXX), "-std=c++20", "-Wall", "-Werror", source]
    subprocess.run(
        [*command, *shlex.split(flags), f"-Wl,-rpath,{prefix}/lib", "-o", program], check=True
    )
    return program


@pytest.fixture(scope="module")
def example(prefix):
    return link(EXAMPLE, prefix)


@pytest.fixture(scope="module")
def setters(prefix):
    return link(HERE / "setters.cpp", prefix)


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "hot.js"
    path.write_text(SCRIPT)
    return path


def test_an_embedder_that_sets_nothing_is_hardened(example, script):
    assert_ran_under(js_shell.run(example, script), catalogue.PRESETS["hardened"])


@pytest.mark.parametrize("policy", [*catalogue.PRESETS, *(f"off+{name}" for name in ADDITIONS)])
def test_a_policy_means_what_the_catalogue_says(example, script, policy):
    check_policy(example, script, policy)


@settings(max_examples=15)
@given(
    preset=st.sampled_from(["off", "hardened"]),
    added=st.lists(st.sampled_from(ADDITIONS)).filter(
        lambda added: not {"retpoline", "randpoline"} <= set(added)
    ),
)
def test_additions_combine_in_any_order(example, script, preset, added):
    check_policy(example, script, "+".join([preset, *added]))


@pytest.mark.parametrize(
    ("policy", "word"),
    [
        ("", "preset"),
        ("hardend", "preset"),
        ("retpoline", "preset"),
        ("hardened+", "unknown mitigation"),
        ("hardened++fences", "unknown mitigation"),
        ("hardened+upstream_codegen", "unknown mitigation"),
        ("hardened+retpoline+randpoline", "drop one"),
        ("upstream+fences", "upstream_codegen"),
    ],
)
def test_no_script_runs_under_a_policy_that_is_refused(example, script, policy, word):
    result = js_shell.run(example, script, policy)
    assert (result.returncode, result.stdout) == (2, "")
    assert word in result.stderr


def test_a_later_policy_replaces_the_earlier_and_keeps_the_tuning(setters, script):
    calls = ["upstream+retpoline", f"{RANDPOLINE_SLOTS}=64", "off+randpoline"]
    result = js_shell.run(setters, *calls, script)
    assert_ran_under(result, {catalogue.RANDPOLINE: True, RANDPOLINE_SLOTS: 64})


def test_a_refused_call_changes_nothing(setters, script):
    calls = ["off+fence", "spectre.index_masking=2", "spectre.masking=0", "wasm_tail_calls=0"]
    result = js_shell.run(setters, *calls, script)
    assert_ran_under(result, catalogue.PRESETS["hardened"])
    words = ["unknown mitigation", "0 or 1", *["no Spectre pref"] * 2, *["before that"] * 2]
    for word, line in zip(words, result.stderr.splitlines(), strict=True):
        assert word in line


@pytest.mark.parametrize(
    ("calls", "nearest", "word"),
    [
        (["hardened+retpoline+randpoline"], "hardened+retpoline", "drop one"),
        (["upstream+fences"], "hardened+fences", "upstream_codegen"),
        (["upstream", "spectre.ion.index_masking=0"], "hardened", "exempts no tier"),
        (["hardened+randpoline", f"{RANDPOLINE_SLOTS}=3"], "hardened+randpoline", "power of two"),
        (["spectre.fences_skip_data_invariant=1"], "hardened", "only relaxes"),
    ],
)
def test_falling_back_keeps_the_protection_and_says_why(setters, script, calls, nearest, word):
    result = js_shell.run(setters, "fallback", *calls, script)
    assert_ran_under(result, catalogue.preset_changes(nearest), prefs_refused=word)


def test_sound_prefs_are_not_touched_by_the_fallback(setters, script):
    result = js_shell.run(setters, "fallback", "upstream", script)
    assert_ran_under(result, catalogue.PRESETS["upstream"])


@pytest.mark.skipif(is_forced, reason=f"SSBD is forced on: {SSBD_REMEDY}")
def test_falling_back_runs_on_without_ssbd_and_shows_that(setters, script, tmp_path):
    # The main thread alone: upstream's helper threads crash if prctl does not name them.
    wrapper = ["strace", "-o", tmp_path / "trace", "-e", "inject=prctl:error=EINVAL"]
    result = js_shell.run(setters, "fallback", "hardened+ssbd", script, wrapper=wrapper)
    assert_ran_under(result, catalogue.PRESETS["hardened"], ssbd_refused="True")


def test_the_example_reports_an_exception(example, tmp_path):
    (tmp_path / "bad.js").write_text("throw new RangeError('too far')")
    result = js_shell.run(example, tmp_path / "bad.js")
    assert (result.returncode, result.stdout) == (1, "")
    assert "RangeError: too far" in result.stderr
