"""How the scripts that meet the branching ops are run."""

import json

import pytest

from specmonkey.verify import op_scripts


def scripts(tmp_path, first_line):
    (tmp_path / "a.js").write_text(f"{first_line}\r\n// |jit-test| --not-this\n")
    return op_scripts.scripts_of("ops/a", tmp_path / "a.js")


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("// Maps", [["-f"]]),
        ("// |jit-test| --no-ion; -P a=1; module", [["--no-ion", "--setpref=a=1", "-m"]]),
        ("// |jit-test| --a; test-also=--b --c", [["--a", "-f"], ["--a", "--b", "--c", "-f"]]),
        ("// |jit-test| skip-if:!x", [["-e", "if (!x) quit(59)", "-f"]]),
    ],
)
def test_the_first_line_gives_the_flags(tmp_path, line, runs):
    found = scripts(tmp_path, line)
    assert [script.arguments for script in found] == [[*run, "a.js"] for run in runs]
    assert all(script.wants_both_wasm_tiers for script in found)


def test_a_script_that_names_its_wasm_compiler_keeps_it(tmp_path):
    (script,) = scripts(tmp_path, "// |jit-test| --wasm-compiler=baseline")
    assert not script.wants_both_wasm_tiers


def test_an_unknown_directive_is_not_passed_over(tmp_path):
    (script,) = scripts(tmp_path, "// |jit-test| error: TypeError")
    assert "error: TypeError" in script.left_out


def test_they_all_run_with_the_corpus_under_hardened_alone(corpus_run):
    runs = {(run.script, run.preset) for run in corpus_run.results if "/" in run.script}
    assert runs and runs == {(name, "hardened") for name in op_scripts.files()}


def test_one_runs_by_its_name_under_any_preset(verify):
    name = next(iter(op_scripts.files()))
    done = json.loads(verify("--kinds", f"{name}.js", "--preset=off", "--json").stdout)
    assert {(run["script"], run["preset"]) for run in done["results"]} == {(name, "off")}
    assert (done["matrix"], done["judged"]) == (None, ["off"])
