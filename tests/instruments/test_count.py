"""`specmonkey count` in the real shell."""

import json

import pytest

from measuring import specmonkey, write_suite

CALLS = 100_000
# `with` keeps Ion from compiling the caller, and so from inlining `get` or hoisting its guard.
LOOP = f"""function get(object) {{
  return object.x; // <b>[red]\x1b[31m é
}}
(function () {{
  with ({{}}) {{}}
  for (var i = 0, object = {{x: 1}}; i < {CALLS}; i++) get(object);
}})();
"""
# Ion takes a function over after about 1,500 calls.
IN_ION = range(CALLS - 2000, CALLS + 1)


@pytest.fixture
def count(shell, tmp_path):
    (tmp_path / "app.js").write_text(LOOP)
    return lambda *words: specmonkey("count", "--engine", shell.absolute(), *words, cwd=tmp_path)


def counted(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def line_of(counts, file, line):
    (row,) = [row for row in counts["by_line"] if (row["file"], row["line"]) == (file, line)]
    return row


def test_a_loop_is_charged_to_its_line(count):
    counts = counted(count("app.js", "--preset", "off,upstream", "--json"))
    row = line_of(counts, "app.js", 2)
    assert row["counts"]["upstream"] in IN_ION
    assert (row["text"], row["functions"]) == (LOOP.split("\n")[1].strip(), ["get"])
    assert counts["total"]["counts"]["off"] == 0
    largest = counts["by_kind"][0]
    assert [largest[key] for key in ("tier", "op", "instruction")] == [
        "ion",
        "GuardShape",
        "cmovnz",
    ]
    for table in ("by_kind", "by_line"):
        column = [row["counts"]["upstream"] for row in counts[table]]
        assert column == sorted(column, reverse=True)
        assert sum(column) == counts["total"]["counts"]["upstream"]
    assert counts["code_bytes"]["ion"]["upstream"] > counts["code_bytes"]["ion"]["off"] > 0


def test_an_element_access_pays_for_its_guard_and_for_its_index(count, tmp_path):
    text = LOOP.replace("object.x", "object[i]").replace("get(object) {", "get(object, i) {")
    text = text.replace("{x: 1}", "new Int32Array(8)").replace(
        "get(object);", "get(object, i & 7);"
    )
    (tmp_path / "app.js").write_text(text)
    counts = counted(count("app.js", "--preset", "upstream", "--json"))
    hot = [k for k in counts["by_kind"] if k["tier"] == "ion" and k["counts"]["upstream"] in IN_ION]
    assert sorted(kind["instruction"] for kind in hot) == ["cmovb", "cmovnz"]


def test_the_text_keeps_source_as_text_and_marks_fences(count):
    done = count("app.js", "--preset=upstream", "--preset=Hardened+jit_to_cxx_calls", "--top=50")
    assert done.returncode == 0, done.stderr
    assert "app.js:2  return object.x; // <b>[red]\ufffd[31m é" in done.stdout
    fences = [line for line in done.stdout.splitlines() if " lfence " in line]
    assert fences
    assert all("!]" in line for line in fences)


def test_an_inline_cache_is_charged_to_each_line_that_calls_it(count, tmp_path):
    # Ion compiles neither function, so both use one shared stub of Baseline's.
    (tmp_path / "app.js").write_text(
        """function often(object) { with ({}) {}
          return object.x; }
        function seldom(object) { with ({}) {}
          return object.x; }
        for (var i = 0, object = {x: 1}; i < 30000; i++) (i % 3 ? often : seldom)(object);"""
    )
    counts = counted(count("app.js", "--preset=upstream", "--json"))
    often, seldom = (line_of(counts, "app.js", line)["counts"]["upstream"] for line in (2, 4))
    assert seldom > 9000
    assert often == pytest.approx(2 * seldom, rel=0.01)


def test_a_regular_expression_is_charged_to_its_pattern(count, tmp_path):
    (tmp_path / "app.js").write_text(
        """const text = "é".repeat(500);
        for (let i = 0; i < 300; i++) /^(?:é|b)+c/i.test(text), /[a-z]\\d/.test(text);"""
    )
    rows = counted(count("app.js", "--json"))["by_line"]
    patterns = {row["text"] for row in rows if row["origin"] == "regexp"}
    assert patterns == {"/^(?:é|b)+c/i", r"/[a-z]\d/"}
    assert "regular expression  /^(?:é|b)+c/i" in count("app.js").stdout


def test_a_preset_may_have_additions(count):
    counts = counted(count("app.js", "--preset=hardened,Hardened+retpoline", "--json"))
    assert counts["presets"] == ["hardened", "hardened+retpoline"]
    assert line_of(counts, "app.js", 2)["counts"]["hardened+retpoline"] >= IN_ION.start
    sizes = [
        sum(tier[name] for tier in counts["code_bytes"].values()) for name in counts["presets"]
    ]
    assert sizes[0] < sizes[1]


def test_a_bundle_is_charged_to_the_lines_of_its_sources(count, tmp_path):
    (tmp_path / "app.ts").write_text('import "./lib/hot.ts";')
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/hot.ts").write_text(
        f"""interface Point {{ x: number }}
        const first = (point: Point) =>
          point.x;
        const others = [new Map([[1, 2]]), new Map([[1, 3]])];
        for (let i = 0; i < {CALLS}; i++) {{
          globalThis.sum = first({{ x: 1, [i & 1]: 2 }}) + others
            .at(i & 1)
            .get(1);
        }}"""
    )
    counts = counted(count("app.ts", "--preset=upstream", "--json"))
    for line, text in ((3, "point.x;"), (8, ".get(1);")):
        row = line_of(counts, "lib/hot.ts", line)
        assert row["text"] == text
        assert row["counts"]["upstream"] >= IN_ION.start


def test_top_cuts_the_rows_and_keeps_the_total(count):
    rows = count("app.js", "--top", "1").stdout.split("\n\n")[0].splitlines()
    _, header, first, rest, total = rows
    assert header.split() == ["hardened"]
    assert "more (see --top)" in rest
    numbers = [int(row.split("!]")[-1].split()[0].replace(",", "")) for row in (first, rest, total)]
    assert numbers[0] + numbers[1] == numbers[2]


@pytest.mark.parametrize("line_break", ["\r\n", "\r", "\u2028"])
def test_lines_are_numbered_as_the_engine_numbers_them(count, tmp_path, line_break):
    text = "\ufeff// \f\x85\n" + LOOP
    (tmp_path / "app.js").write_bytes(text.replace("\n", line_break).encode())
    row = line_of(counted(count("app.js", "--preset=upstream", "--json")), "app.js", 3)
    assert row["text"].startswith("return object.x")


def test_a_file_that_two_scripts_load_is_added_up(count, tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/a.js").write_text('load("../app.js")')
    (tmp_path / "tests/b.js").write_text(f"load({json.dumps(str(tmp_path / 'app.js'))})")
    counts = counted(count("tests", "--preset=upstream", "--json"))
    assert line_of(counts, "app.js", 2)["counts"]["upstream"] // 2 in IN_ION


def test_evaluated_code_and_wasm_have_no_text(count, tmp_path):
    wasm = """(module (memory i64 1)
        (func $load (export "load") (param i64) (result i32) (i32.load (local.get 0))))"""
    (tmp_path / "app.js").write_text(
        f"""evaluate({json.dumps(LOOP)}, {{fileName: "{"x" * 300}"}});
        var module = new WebAssembly.Module(wasmTextToBinary(`{wasm}`));
        var {{exports}} = new WebAssembly.Instance(module);
        for (var i = 0; i < 500; i++) exports.load(0n);"""
    )
    counts = counted(count("app.js", "--json"))
    assert line_of(counts, "x" * 300, 2)["text"] is None
    (row,) = [row for row in counts["by_line"] if row["origin"] == "wasm"]
    assert (row["functions"], row["text"], row["counts"]) == (["load"], None, {"hardened": 500})
    assert " app.js line 2 > WebAssembly.Module  load\n" in count("app.js").stdout


def test_evaluated_code_is_named_after_its_file_as_that_is(count, tmp_path):
    suite = write_suite(tmp_path / "mine", ["one"], f'load("{tmp_path}/mine/app.js");')
    (tmp_path / "mine/app.js").write_text(f"eval({json.dumps(LOOP)});")
    counts = counted(count(suite, "--preset=upstream", "--json"))
    assert line_of(counts, "mine/app.js line 1 > eval", 2)["counts"]["upstream"] in IN_ION


def test_the_interpreter_runs_no_fence_for_an_arguments_object(each_shell, tmp_path):
    (tmp_path / "app.js").write_text(
        """setJitCompilerOption("baseline.enable", 0);
        function mapped(a) { a += arguments[0]; return a; }
        for (var i = 0; i < 1000; i++) mapped(i);"""
    )
    done = specmonkey("count", "--engine", each_shell.absolute(), "app.js", "--json", cwd=tmp_path)
    total = counted(done)["total"]
    assert total["counts"]["hardened"] > 1000
    assert total["fences"] == {"hardened": 0}


def test_a_suite_runs_the_chosen_tests_with_its_usual_options(count, tmp_path):
    body = 'if (harness.options.size !== 2) throw new Error("quick"); load("app.js");'
    suite = write_suite(tmp_path / "mine", ["one", "two", "three"], body)
    (tmp_path / "mine/app.js").write_text(LOOP)
    with (tmp_path / "mine/suite.toml").open("a") as file:
        file.write('options.size = 2\nquick.size = 1\ncannot_run.shell.two = "it needs a page"\n')
    counts = counted(count(suite, "--tests=one,two", "--preset=upstream", "--json"))
    assert counts["scripts"] == ["mine/one"]
    assert counts["left_out"] == {"mine/two": "cannot run in the shell: it needs a page"}
    assert line_of(counts, "mine/app.js", 2)["counts"]["upstream"] in IN_ION
    assert "threw Error: quick" in count(suite, "--tests=one", "--quick").stderr


def test_the_simulator_counts_poisons_instructions_and_barriers(arm64_shell, tmp_path):
    (tmp_path / "app.js").write_text(LOOP)
    fenced = "hardened+jit_to_cxx_calls"
    arguments = ("app.js", f"--preset=off,upstream,hardened,{fenced}", "--json")
    counts = counted(
        specmonkey("count", "--engine", arm64_shell.absolute(), *arguments, cwd=tmp_path)
    )
    assert line_of(counts, "app.js", 2)["counts"]["upstream"] in IN_ION
    instructions, csdb, barriers = map(counts["executed"].get, ("instructions", "csdb", "barriers"))
    assert instructions["hardened"] > instructions["upstream"] > instructions["off"] > CALLS
    assert csdb["hardened"] > CALLS
    assert csdb["upstream"] == barriers["upstream"] == 0
    assert barriers[fenced] == counts["total"]["fences"][fenced] > barriers["hardened"]


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("throw new Error('no')", [], "Under hardened, app.js threw Error: no"),
        ("for (;;);", ["--timeout=0.5s"], "did not end within 0.5 s"),
        ("", ["--engine=true"], "it lacks --spectre-count"),
        ("", ["--preset=hardend"], "Did you mean 'hardened'?"),
        ("", ["--preset=hardened+fences"], "cannot tell a poison from the added fences"),
        ('import "node:net";', [], 'app.js:1: Node\'s module "net" cannot work'),
        ("", ["missing.js"], "There is no file or folder missing.js."),
    ],
)
def test_a_failure_is_named_and_gives_no_counts(count, tmp_path, source, arguments, message):
    (tmp_path / "app.js").write_text(source)
    done = count("app.js", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_preset_that_is_not_in_force_is_refused(count, shell, tmp_path):
    engine = tmp_path / "wrapped-js"
    engine.write_text(f'#!/bin/sh\nexec {shell.absolute()} --spectre-mitigations=off "$@"\n')
    engine.chmod(0o755)
    done = count("app.js", "--engine", engine)
    assert done.returncode == 2
    assert "spectre.index_masking is false, not true" in done.stderr
