"""Serialized wasm code loads only under the policy that it was compiled with."""

import pytest

from engine import js_shell
from specmonkey.catalogue import PRESETS, UNBOX_MASKING

# The other process has the policy that this one started with.
LOAD = """
const bytes = wasmTextToBinary(`(module (memory i64 1)
  (func (export "load") (param i64) (result i32) (i32.load (local.get 0))))`);
let module;
try {
  module = wasmCompileInSeparateProcess(bytes);
} catch (error) {
  assertEq(error, "out of memory");
  print("refused");
  quit();
}
assertEq(wasmLoadedFromCache(module), true);
const { load } = new WebAssembly.Instance(module).exports;
assertEq(load(0n), 0);
print(/cmov| and /.test(wasmDis(load, { asString: true })) ? "masked" : "unmasked");
"""

HARDENED = PRESETS["hardened"]
EXEMPT = HARDENED | {"spectre.wasm.index_masking": False}


def load(shell, prefs, *flags, setter="", wrapper=()):
    # Upstream caches no module that tiers up lazily.
    flags = ("--setpref=wasm_lazy_tiering=false", *flags)
    return js_shell.output(shell, *flags, "-e", setter + LOAD, prefs=prefs, wrapper=wrapper).strip()


@pytest.mark.parametrize(
    ("prefs", "flags", "expected"),
    [
        ({}, [], "unmasked"),
        ({}, ["--spectre-mitigations=on"], "masked"),
        (HARDENED, [], "masked"),
        (PRESETS["upstream"], [], "masked"),
        (EXEMPT, [], "unmasked"),
        (HARDENED | {UNBOX_MASKING: True}, [], "masked"),
    ],
)
def test_loads_under_the_same_policy(shell, prefs, flags, expected):
    assert load(shell, prefs, *flags) == expected


@pytest.mark.parametrize("option", ["index-masking", "object-mitigations"])
@pytest.mark.parametrize(("prefs", "value"), [({}, 1), (HARDENED, 0)])
def test_refused_under_another_policy(shell, option, prefs, value):
    setter = f"setJitCompilerOption('spectre.{option}', {value});"
    assert load(shell, prefs, setter=setter) == "refused"


@pytest.mark.parametrize("here", [False, True])
@pytest.mark.parametrize("there", [False, True])
def test_unbox_masking_is_part_of_the_key(shell, tmp_path, here, there):
    # It has no setter. But the shell starts the other process by its own argv[0].
    other = tmp_path / "js"
    other.write_text(
        f'#!/bin/sh\nexec "{shell}" "$@" --setpref={UNBOX_MASKING}={str(there).lower()}\n'
    )
    other.chmod(0o755)
    named_as_other = ("bash", "-c", 'exec -a "$0" "$@"', other)
    loaded = load(shell, {UNBOX_MASKING: here}, wrapper=named_as_other)
    assert loaded == ("unmasked" if here == there else "refused")


def test_a_switch_that_wasm_is_exempt_from_keeps_the_cache(shell):
    setter = "setJitCompilerOption('spectre.index-masking', 0);"
    assert load(shell, EXEMPT, setter=setter) == "unmasked"


@pytest.mark.parametrize(("prefs", "value", "masked"), [({}, 1, "false"), (HARDENED, 0, "true")])
def test_a_module_keeps_its_policy_when_it_tiers_up(shell, prefs, value, masked):
    script = f"""
    const {{ load }} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(
      `(module (memory i64 1)
        (func (export "load") (param i64) (result i32) (i32.load (local.get 0))))`))).exports;
    assertEq(wasmFunctionTier(load), "baseline");
    setJitCompilerOption("spectre.index-masking", {value});
    while (wasmFunctionTier(load) === "baseline") load(0n);
    print(/cmov| and /.test(wasmDis(load, {{ asString: true, tier: "ion" }})));
    """
    flags = ["--wasm-compiler=baseline+optimizing", "--setpref=wasm_lazy_tiering_synchronous"]
    assert js_shell.output(shell, *flags, "-e", script, prefs=prefs).strip() == masked
