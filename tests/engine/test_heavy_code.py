"""The code that the heavy options make, and that it still works."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from scipy import stats

from engine import js_shell
from specmonkey.catalogue import DIRECT_BRANCHES, HEAVY_OPTIONS, RANDPOLINE_SLOTS, preset_prefs

HEAVY_JS = Path(__file__).with_name("heavy.js")
PRESETS = [
    "off",
    *(f"hardened+{name}" for name in HEAVY_OPTIONS),
    "off+fences+retpoline",
    "off+fences+randpoline",
]


@pytest.mark.parametrize("compiler", ["baseline", "optimizing"])
@pytest.mark.parametrize("direct", [True, False])
@pytest.mark.parametrize("preset", PRESETS)
def test_traps_patches_and_return_addresses_work(shell, preset, direct, compiler):
    prefs = preset_prefs(preset) | {DIRECT_BRANCHES: direct}
    # Only the baseline compiler serves a debugger.
    compilers = "baseline" if compiler == "baseline" else "baseline+optimizing"
    flags = ["--fast-warmup", "--no-threads", f"--wasm-compiler={compilers}"]
    assert js_shell.output(shell, *flags, HEAVY_JS, prefs=prefs) == "done\n"


def wasm_code(shell, preset, body, direct=True):
    """The optimised code of a function, as a list of mnemonics with their operands."""
    script = f"""
    const {{ f }} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(
      `(module (memory 1) (func (export "f") (param i32 i32) (result i32) {body}))`))).exports;
    print(wasmDis(f, {{ asString: true }}));
    """
    prefs = preset_prefs(preset) | {DIRECT_BRANCHES: direct}
    text = js_shell.output(shell, "--wasm-compiler=optimizing", "-e", script, prefs=prefs)
    return re.findall(r"^[0-9A-Fa-f]+ +(?:[0-9a-f]{2} )+ *(.*)$", text, re.MULTILINE)


def fenced_heap_accesses(code):
    return [code[i - 1] == "lfence" for i, line in enumerate(code) if "%r15" in line]


LOAD = "(i32.load (local.get 0))"
FLOAT_LOAD = "(i32.reinterpret_f32 (f32.neg (f32.load (local.get 0))))"
STORE = "(i32.store (local.get 0) (local.get 1))"


def in_own_block(*statements):
    """Between branches, away from the stack traffic of the prologue and epilogue."""
    return f"""(if (local.get 1) (then {" ".join(statements)}
        (if (i32.eq (local.get 0) (i32.const 5)) (then (unreachable))))) (local.get 0)"""


def kept(load):
    return f"(local.set 0 {load})"


@pytest.mark.parametrize(
    ("relaxation", "statements", "expected"),
    [
        ("fences", [STORE, kept(LOAD)], [True, True]),
        ("fences_skip_loadless_blocks", [STORE], [False]),
        ("fences_skip_loadless_blocks", [STORE, kept(LOAD)], [True, True]),
        ("fences_skip_single_load_blocks", [kept(LOAD)], [False]),
        ("fences_skip_single_load_blocks", [kept(LOAD), kept(LOAD)], [True, True]),
        ("fences_skip_single_load_blocks", [STORE, kept(LOAD)], [True, True]),
        ("fences_skip_data_invariant", [STORE, kept(LOAD)], [True, False]),
        ("fences_skip_data_invariant", [kept(FLOAT_LOAD)], [True]),
    ],
)
def test_a_relaxation_drops_its_own_fences_alone(shell, relaxation, statements, expected):
    code = wasm_code(shell, f"off+{relaxation}", in_own_block(*statements))
    assert fenced_heap_accesses(code) == expected


SWITCH = """(block (block (block (br_table 0 1 0 1 2 (local.get 0))) (return (i32.const 1)))
    (return (local.get 1))) (i32.const 3)"""


@pytest.mark.parametrize(("direct", "retpolines"), [(True, 0), (False, 1)])
def test_a_switch_needs_no_retpoline_with_direct_branches(shell, direct, retpolines):
    assert wasm_code(shell, "off+retpoline", SWITCH, direct).count("pause") == retpolines


@pytest.mark.parametrize("poline", ["retpoline", "randpoline"])
def test_direct_branches_put_the_code_within_reach_of_the_engine(shell, poline):
    script = "os.system(`cat /proc/${os.getpid()}/maps`)"
    maps = js_shell.output(shell, "-e", script, prefs=preset_prefs(f"off+{poline}"))
    executable = re.findall(r"^(\w+)-\w+ r.x. \S+ \S+ \S+ *(.*)$", maps, re.MULTILINE)
    engine = [int(start, 16) for start, name in executable if name == str(shell.resolve())]
    jit = [int(start, 16) for start, name in executable if not name or "js-exec" in name]
    assert jit
    assert all(abs(start - engine[0]) < 2**31 for start in jit)


@pytest.mark.parametrize("preset", ["off+fences", "off+retpoline", "off+fences+randpoline"])
@pytest.mark.parametrize("direct", [True, False])
def test_cached_wasm_is_linked_again(shell, preset, direct):
    script = """
    const module = wasmCompileInSeparateProcess(wasmTextToBinary(`(module (memory 1)
      (table funcref (elem $size)) (func $size (result i32) (memory.grow (i32.const 0)))
      (func (export "f") (result i32) (call_indirect (result i32) (i32.const 0))))`));
    print(wasmLoadedFromCache(module), new WebAssembly.Instance(module).exports.f());
    """
    prefs = preset_prefs(preset) | {DIRECT_BRANCHES: direct}
    flag = "--setpref=wasm_lazy_tiering=false"
    assert js_shell.output(shell, flag, "-e", script, prefs=prefs) == "true 1\n"


SLOTS = 64
RECOMPILE = """
for (let round = 0; round < 40; round++) {
  const f = new Function("o", "return o.a + o.b + o.c.length");
  for (let i = 0; i < 50; i++) f({ a: 1, b: 2, c: "x" });
}
"""


def drawn_slots(shell, log):
    """The slot of each site, read from the linked code."""
    prefs = preset_prefs("off+randpoline") | {RANDPOLINE_SLOTS: SLOTS}
    flags = ["--no-threads", "--fast-warmup", f"--spectre-audit={log}"]
    js_shell.output(shell, *flags, "-e", RECOMPILE, prefs=prefs)
    return json.loads(log.read_text().splitlines()[-1])["slots"]


def test_two_processes_pick_different_slots_evenly(shell, tmp_path):
    first, second = (drawn_slots(shell, tmp_path / name) for name in "ab")
    assert len(first) == len(second) > 10 * SLOTS
    # The draws cannot be seeded, so each bound fails by chance once in a billion runs.
    chance = 1e-9
    same = sum(a == b for a, b in zip(first, second, strict=True))
    assert stats.binomtest(same, len(first), 1 / SLOTS).pvalue > chance
    for slots in (first, second):
        counts = Counter(slots)
        assert stats.chisquare([counts[slot] for slot in range(SLOTS)]).pvalue > chance


def test_the_same_code_compiled_again_draws_again(shell):
    script = """
    const bytes = wasmTextToBinary(`(module (table 1 funcref)
      (func (export "f") (call_indirect (i32.const 0))))`);
    for (let i = 0; i < 8; i++) {
      const { f } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
      print(wasmDis(f, { asString: true }).match(/call \\S+/)[0]);
    }
    """
    prefs = preset_prefs("off+randpoline") | {RANDPOLINE_SLOTS: 2**20}
    calls = js_shell.output(shell, "-e", script, prefs=prefs).splitlines()
    assert len(set(calls)) > len(calls) / 2
