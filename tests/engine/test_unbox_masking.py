"""`spectre.unbox_masking`: its code, its refusal, and the CPUs on which it comes by itself."""

import pytest

from engine import js_shell, machine_code
from engine.sequences import pattern, text_of
from needs import need_tool
from specmonkey import catalogue
from specmonkey.build import packages
from specmonkey.catalogue import PRESETS, SSBD, UNBOX_MASKING, UPSTREAM_CODEGEN, shell_flags
from specmonkey.errors import UserError
from specmonkey.plan.model import Arm
from specmonkey.runners.protocol import check_state

HARDENED = PRESETS["hardened"]

# Each compiler's unboxing of an object. Ion's makes the check of the type too.
FORMS = {
    "baseline": """
        xor <_>, <pointer>
        cmpq POOL, <pointer>
        cmovnbq POOL, <pointer>
    """,
    "ion": """
        mov %r11, <pointer>
        shr $0x2F, %r11
        jnz <_>
        cmovnzq POOL, <pointer>
    """,
}


def emulating(cpu):
    return (need_tool(packages.QEMU_USER), "-cpu", cpu)


def has_form(shell, compiler, prefs):
    functions = machine_code.functions(shell, compiler, *shell_flags(prefs)).values()
    return any(pattern(FORMS[compiler]).search(text_of(lines)) for lines in functions)


@pytest.mark.parametrize("compiler", FORMS)
def test_a_conditional_move_follows_the_unboxing(shell, compiler):
    assert has_form(shell, compiler, HARDENED | {UNBOX_MASKING: True})
    assert has_form(shell, compiler, {UNBOX_MASKING: True})
    assert has_form(shell, compiler, HARDENED) == js_shell.CPU_NEEDS_UNBOX_MASKING
    assert not has_form(shell, compiler, PRESETS["upstream"])


def test_upstream_codegen_refuses_it(shell):
    prefs = {UPSTREAM_CODEGEN: True, UNBOX_MASKING: True}
    js_shell.assert_refused(shell, prefs, UPSTREAM_CODEGEN, UNBOX_MASKING)


@pytest.mark.parametrize(
    ("cpu", "needs_it"),
    [
        ("EPYC", True),
        ("EPYC-Rome", True),
        ("Dhyana", True),
        ("EPYC-Milan", False),
        ("Opteron_G5", False),
        ("Haswell", False),
    ],
)
def test_hardened_has_it_on_the_cpus_that_need_it(shell, cpu, needs_it):
    state = js_shell.state(shell, prefs=HARDENED, wrapper=emulating(cpu))
    assert state[UNBOX_MASKING] == needs_it
    assert state.get(catalogue.CPU_NEEDS_UNBOX_MASKING) == (needs_it or None)


@pytest.mark.parametrize(
    ("prefs", "is_on"),
    [
        ({}, False),
        (PRESETS["upstream"], False),
        (HARDENED | {"spectre.value_masking": False}, False),
        ({"spectre.value_masking": True}, True),
        (HARDENED | {"spectre.ion.value_masking": False}, True),
        ({UNBOX_MASKING: True}, True),
    ],
)
def test_there_it_follows_value_masking_as_the_harness_expects(shell, prefs, is_on):
    state = js_shell.state(shell, prefs=prefs, wrapper=emulating("EPYC"))
    assert state[UNBOX_MASKING] == is_on
    arm, usual = Arm(name="a", prefs=prefs), catalogue.in_force(prefs) | {SSBD: state[SSBD]}
    assert check_state(arm, usual, state) == state
    with pytest.raises(UserError, match="unbox_masking is"):
        check_state(arm, usual, state | {UNBOX_MASKING: not is_on})


def test_there_the_code_has_it_too(shell):
    script = """with ({}) {}
        const f = o => o.x;
        for (let i = 0; i < 200; i++) f({x: i});
        print(disnative(f).split("cmov").length);"""

    def moves(cpu, prefs):
        flags = ("--no-threads", "--fast-warmup", "-e", script)
        return int(js_shell.output(shell, *flags, prefs=prefs, wrapper=emulating(cpu)))

    asked = moves("EPYC-Milan", HARDENED | {UNBOX_MASKING: True})
    assert moves("EPYC", HARDENED) == asked > moves("EPYC-Milan", HARDENED)
