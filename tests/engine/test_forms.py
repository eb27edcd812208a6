"""The exact code of each cheaper form, and the poisons that are left."""

import re

import pytest

from engine import js_shell, machine_code
from engine.sequences import pattern, text_of
from specmonkey.catalogue import PRESETS, shell_flags

GUARD = """
    mov $ADDRESS, %r11
    cmpq %r11, (<object>)
    jnz <_>
"""
IN_PLACE = GUARD + "cmovnzq POOL, <object>\n"
AGAIN_AFTER_A_CALL = """
    ...
    call <_>
    ...
    cmpq %r11, (<again>)
    jnz <_>
"""

# name: (sequence, poisons in hardened, poisons in upstream)
EXPECTED = {
    "methodOnly": (GUARD + "mov $ADDRESS, <_>", 0, 1),
    "oneLoad": (GUARD + "movq 0x18(<object>), <word>\ncmovnz %r11, <word>", 1, 1),
    "twoLoads": (IN_PLACE + "...\nmovl 0x18(<object>), <_>\n...\nmovl 0x20(<object>), <_>", 1, 1),
    "knownLayout": (IN_PLACE + AGAIN_AFTER_A_CALL + "...\nmovq <_>, 0x20(<again>)", 1, 2),
    "knownClass": (IN_PLACE + AGAIN_AFTER_A_CALL + "movq 0x20(<again>), <_>", 2, 4),
    "firstElement": (
        GUARD
        + """
        movq 0x10(<object>), <data>
        cmovnzq POOL, <data>
        ...
        cmpl $0x00, -0x0C(<data>)
        cmovzq POOL, <data>
        movq (<data>), <_>
        """,
        2,
        2,
    ),
    "anyElement": (
        """
        mov <_>d, <index>d
        cmp <length>d, <index>d
        jnb <_>
        cmovnbq POOL, <index>
        ...
        movq (<_>,<index>,8), <_>
        """,
        2,
        2,
    ),
    # The spill cuts the faulting index to zero.
    "spilledIndex": (
        """
        call <_>
        ...
        cmpl $0x00, -0x0C(<data>)
        cmovzq POOL, <data>
        ...
        movq (<data>,<_>,8), %r11
        """,
        3,
        2,
    ),
    "indexUsedAgain": (
        """
        xor <out>d, <out>d
        cmp <length>d, <index>d
        jnb <_>
        cmovb <index>d, <out>d
        movq (<_>,<out>,8), <_>
        """,
        2,
        2,
    ),
    "boxedNumber": ("addsd <_>, <_>\n...\nvmovq <_>, <_>\njmp <_>", 0, 1),
    "boxedResult": ("vpminudx POOL, <_>, %xmm15\nvmovq %xmm15, <_>", 1, 1),
    "layoutInLoop": (
        IN_PLACE + "...\n<loop>:" + AGAIN_AFTER_A_CALL + "...\njmp <loop>",
        1,
        1,
    ),
    "sharedIndex": (
        """
        cmovl <_>, <least>
        ...
        cmp <least>, <index>
        cmovnbq POOL, <index>
        movl (<_>,<index>,4), <element>d
        movl <element>d, (<_>,<index>,4)
        """,
        4,
        4,
    ),
    "objectElement": (
        """
        movq (<_>,<_>,8), <value>
        mov $-0x2000000000000, %r11
        cmp %r11, <value>
        jb <_>
        xor %r11, <value>
        """,
        3,
        3,
    ),
    "doubleElement": (
        """
        cmpl $-0x78000, 0x04(<data>,<index>,8)
        jnb <_>
        vmovsdq (<data>,<index>,8), <_>
        """,
        2,
        2,
    ),
    "computedFloat": ("vucomisd %xmm0, %xmm0\njp <_>\n<_>:", 2, 2),
    "keptFloat": ("vucomisd %xmm0, %xmm0\njp <_>\nmaxsdq POOL, %xmm0", 4, 3),
    "wideLoad": (
        """
        cmp <last>, <index>
        jnbe <_>
        and <last>, <index>
        movl (%r15,<index>,1), <_>
        """,
        0,
        1,
    ),
    "anyCallee": (
        """
        movl 0x18(<callee>), <formals>d
        cmp $0x20000, <formals>d
        jnb <_>
        cmovnbq POOL, <callee>
        ...
        movq 0x28(<callee>), <code>
        movq (<code>), <code>
        push <callee>
        push $0x40
        call <code>
        """,
        5,
        3,
    ),
    "finalCast": (
        """
        cmp $0x20, <_>
        jnz <_>
        movq 0x08(<reference>), <type>
        cmp <_>, <type>
        jnz <_>
        cmovnzq POOL, <reference>
        movl 0x10(<reference>), <_>
        """,
        2,
        0,
    ),
    "openCast": (
        """
        cmovnzq POOL, <reference>
        movq 0x08(<reference>), <type>
        cmp <wanted>, <type>
        jz <done>
        movq 0x10(<type>), <type>
        cmp <wanted>, <type>
        jnz <_>
        <done>:
        cmovnzq POOL, <reference>
        movl 0x10(<reference>), <_>
        """,
        3,
        0,
    ),
    "tableCall": (
        """
        movl -0x04(<entry>), %r11d
        cmpl $0x03, -0x08(<entry>)
        jnz <_>
        lea (<entry>,%r11,1), <code>
        cmovnzq POOL, <code>
        cmp <_>, %r14
        cmovnzq POOL, <code>
        call <code>
        """,
        4,
        0,
    ),
}

pytestmark = [
    pytest.mark.skipif(
        not machine_code.host_has_bmi2(), reason="the code is for AVX: use a CPU with BMI2"
    ),
    pytest.mark.skipif(
        js_shell.CPU_NEEDS_UNBOX_MASKING,
        reason="unboxing has poisons here too: use a CPU that needs no unbox masking",
    ),
]


def code(shell, name, preset):
    return text_of(machine_code.forms(shell, *shell_flags(PRESETS[preset]))[name])


def poisons(text):
    return len(re.findall(r"^(cmov|maxsd|vpminud|lfence)", text, re.M))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_form_has_its_sequence_and_no_other_poison(shell, name):
    sequence, *counts = EXPECTED[name]
    hardened = code(shell, name, "hardened")
    assert pattern(sequence).search(hardened), hardened
    assert [poisons(hardened), poisons(code(shell, name, "upstream"))] == counts


def test_an_index_that_cannot_reach_a_constant_length_has_no_mask(shell):
    def saved(preset):
        wider, narrow = (code(shell, name, preset) for name in ("widerIndex", "narrowIndex"))
        return poisons(wider) - poisons(narrow)

    assert (saved("hardened"), saved("upstream")) == (1, 0)


def test_a_strings_flags_are_loaded_once_for_its_characters(shell):
    expected = pattern("""
        movl (<string>), %r11d
        lea 0x08(<string>), <chars>
        test $0x40, %r11b
        cmovzq 0x08(<string>), <chars>
        test $0x10, %r11b
        cmovzq POOL, <chars>
        movzxb (<chars>,<_>,1), <_>
    """)
    assert expected.search(code(shell, "chars", "hardened"))
    assert not expected.search(code(shell, "chars", "upstream"))


def test_a_megamorphic_load_poisons_the_object_and_reads_its_entry_at_once(shell):
    expected = pattern("""
        cmpq <_>, (<entry>)
        jnz <miss>
        cmovnzq POOL, <object>
        ...
        movzxw 0x14(<entry>), <_>
        cmp <_>, <_>
        jnz <miss>
        cmovnzq POOL, <object>
        movzxb 0x16(<entry>), <_>
        ...
        mov <object>, <holder>
        ...
        cmovzq POOL, <holder>
        movq (<holder>,<_>,1), <_>
    """)
    hardened = code(shell, "anyShapeLoad", "hardened")
    found = expected.search(hardened)
    assert found, hardened
    assert f"POOL, {found['entry']}\n" not in found[0]


def test_a_megamorphic_store_poisons_the_new_shape_and_not_its_address(shell):
    expected = pattern("""
        movq (<object>), <shape>
        cmpq <shape>, (<entry>)
        jnz <_>
        cmovnzq POOL, <value>
        ...
        movq 0x08(<entry>), <entry>
        cmpq POOL, <value>
        cmovzq POOL, <slot>
        cmovzq POOL, <entry>
        ...
        movq <entry>, (<object>)
        movq <value>, (<slot>)
    """)
    hardened = code(shell, "anyShapeStore", "hardened")
    found = expected.search(hardened)
    assert found, hardened
    # Only a call to grow the slots waits for the object's poison.
    assert found[0].count(f"POOL, {found['object']}\n") == 1
