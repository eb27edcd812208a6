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
        mov $0x00, %r11d
        cmovnb %r11, <index>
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
        ...
        movq 0x28(<callee>), <code>
        test $-0x20, <_>
        jz <stub>
        cmovzq POOL, <code>
        cmovzq POOL, <callee>
        cmp $0x20000, <formals>d
        jnb <stub>
        cmovnbq POOL, <code>
        ...
        movq (<code>), <code>
        push <callee>
        push $0x40
        call <code>
        """,
        6,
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


ENTRY_FITS = """
    shr $0x04, <index>d
    movzxw <_>, <wrong>d
    movzxw <_>(<entry>), %r11d
    xor %r11d, <wrong>d
    movq (<object>), %r11
    subq (<entry>), %r11
    or %r11, <wrong>
    test <wrong>, <wrong>
    jnz <miss>
"""
CACHED_LOAD = """
    cmovnzq POOL, <index>
    mov <object>, %r11
    movzxb 0x16(<entry>), <hops>d
    test <hops>d, <hops>d
    jnz <_>
    <found>:
    cmovnzq POOL, <index>
    movq 0x08(%r11), <slots>
    testl $0x01, 0x10(<entry>)
    cmovnz %r11, <slots>
    movq (<slots>,<index>,8), <_>
"""
# Only a call to grow the slots waits for the object's poison.
CACHED_ADD = """
    cmpq $0x00, 0x08(<entry>)
    jz <_>
    cmovzq POOL, <wrong>
    movzxw 0x1C(<entry>), %r11d
    or <wrong>, %r11
    test %r11, %r11
    jnz <_>
    <room>:
    movq 0x08(<entry>), <shape>
    cmovnzq POOL, <shape>
    cmovnzq POOL, <index>
    movq 0x08(<object>), %r11
    testl $0x01, 0x18(<entry>)
    cmovnz <object>, %r11
    lea (%r11,<index>,8), <index>
    ...
    movq <shape>, (<object>)
    movq <_>, (<index>)
"""
NAMED_SLOT = """
    cmp $0x01, <kind>d
    jnbe <_>
    cmovnbeq POOL, <index>
    lea 0x18(<object>), <kind>
    cmovbq 0x08(<object>), <kind>
    movq (<kind>,<index>,8), <_>
"""
THREE_PIECES = """
    cmp $0x10, <last>d
    jnbe <_>
    cmovnbeq POOL, <from>
    cmovnbeq POOL, <to>
    mov <last>d, <middle>d
    shr $0x01, <middle>d
    movq (<from>), %r11
    movq %r11, (<to>)
    movq (<from>,<middle>,1), %r11
    movq %r11, (<to>,<middle>,1)
    movq (<from>,<last>,1), %r11
    movq %r11, (<to>,<last>,1)
"""
PARTS = {
    "anyShapeLoad": ENTRY_FITS + CACHED_LOAD,
    "anyShapeStore": ENTRY_FITS + CACHED_ADD,
    "eachProperty": NAMED_SLOT,
    "substring": THREE_PIECES,
}


@pytest.mark.parametrize("name", PARTS)
def test_a_long_operation_has_our_sequence_in_it(shell, name):
    expected = pattern(PARTS[name])
    hardened = code(shell, name, "hardened")
    assert expected.search(hardened), hardened
    assert not expected.search(code(shell, name, "upstream"))


def test_an_iterators_class_is_guarded_once_for_all_its_slots(shell):
    guard = pattern("movq (<_>), <base>\nmov $ADDRESS, %r11\ncmpq %r11, (<base>)")
    # The other is next()'s own, whose result goes through a phi.
    assert len(guard.findall(code(shell, "anyIterator", "hardened"))) == 2
