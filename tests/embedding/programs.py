"""What the examples in C++ and in Rust must both print."""

import json

from engine import js_shell
from engine.test_ssbd import is_forced, is_offered
from specmonkey import catalogue
from specmonkey.catalogue import SSBD

# Hot enough for Ion, with a regular expression and a wasm function that returns 7.
SCRIPT = """
const { seven } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.fromHex(
  "0061736d010000000105016000017f0302010007090105736576656e00000a0601040041070b"))).exports;
let sum = 0;
for (let i = 0; i < 30000; i++) sum += [i, 1][i & 1] + seven() + /a+b/.test("aab");
["é", sum];
"""
VALUE = ["é", sum(range(0, 30000, 2)) + 15000 + 8 * 30000]


def assert_ran_under(result, prefs, **notes):
    assert result.returncode == 0, result.stderr
    value, read_back = map(json.loads, result.stdout.splitlines())
    assert value == VALUE
    state = {f"spectre.{name}": setting for name, setting in read_back.items()}
    expected = js_shell.expected_state(prefs)
    expected[SSBD] |= is_forced
    for name, word in notes.items():
        assert word in str(state.pop(f"spectre.{name}"))
    if expected[catalogue.RANDPOLINE]:
        expected["spectre.randpoline_entropy_bits"] = catalogue.entropy_bits(prefs)
    assert state == expected


def check_policy(example, script, policy):
    prefs = catalogue.preset_changes(policy)
    result = js_shell.run(example, script, policy)
    if prefs.get(SSBD) and not is_offered:
        assert (result.returncode, result.stdout) == (1, "")
        assert SSBD in result.stderr
    else:
        assert_ran_under(result, prefs)
