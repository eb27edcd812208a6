"""With `upstream_codegen`, or with everything off, the code is the unpatched shell's."""

import json

import pytest

from engine import machine_code
from engine.machine_code import COMPILERS, RECORDED
from specmonkey.catalogue import PRESETS, UPSTREAM_CODEGEN, UPSTREAM_FIVE, shell_flags

ALL_ON = {m.pref: True for m in UPSTREAM_FIVE}
WHOLE_RUNS = json.loads((RECORDED / "whole-runs.json").read_text())
REMEDY = f"recorded from {WHOLE_RUNS['version']}; docs/contribute/testing.md tells how to redo it"

each_compiler = pytest.mark.parametrize("compiler", COMPILERS)
each_state = pytest.mark.parametrize(
    ("switch", "prefs"), [("on", ALL_ON | {UPSTREAM_CODEGEN: True}), ("off", {})], ids=["on", "off"]
)


def recorded(compiler, switch):
    return (RECORDED / f"{compiler}-{switch}.txt").read_text()


@each_compiler
@each_state
def test_corpus_matches(shell, compiler, switch, prefs):
    listing = machine_code.listing(shell, compiler, *shell_flags(prefs))
    assert listing.splitlines() == recorded(compiler, switch).splitlines(), REMEDY


@pytest.mark.skipif(
    not machine_code.host_has_bmi2(), reason="it was recorded with BMI2: use a CPU that has it"
)
@each_compiler
@each_state
def test_all_other_code_matches(shell, compiler, switch, prefs):
    summary = machine_code.summary(shell, compiler, *shell_flags(prefs))
    assert summary == WHOLE_RUNS[f"{compiler}-{switch}"], REMEDY


@pytest.mark.parametrize("compiler", ["baseline", "ion"])
def test_our_sequences_do_not_match(shell, compiler):
    flags = shell_flags(ALL_ON)
    assert machine_code.listing(shell, compiler, *flags) != recorded(compiler, "on")
    assert machine_code.summary(shell, compiler, *flags) != WHOLE_RUNS[f"{compiler}-on"]


@pytest.mark.parametrize("compiler", ["wasm-baseline", "wasm-ion"])
def test_hardened_wasm_is_neither_upstreams_nor_unmitigated(shell, compiler):
    listing = machine_code.listing(shell, compiler, *shell_flags(PRESETS["hardened"]))
    assert len({listing, recorded(compiler, "on"), recorded(compiler, "off")}) == 3


def test_recordings_need_no_optional_cpu_feature():
    optional = ("v", "andn", "bls", "lzcnt", "tzcnt", "popcnt", "sarx", "shlx", "shrx", "rorx")
    for compiler in COMPILERS:
        lines = (recorded(compiler, "on") + recorded(compiler, "off")).splitlines()
        assert [line for line in lines if line.startswith(optional)] == []
