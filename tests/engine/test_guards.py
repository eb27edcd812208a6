"""The exact sequences of the fused bounds check and of the polymorphic shape guards."""

import pytest

from engine import machine_code
from engine.sequences import pattern, text_of
from specmonkey.catalogue import PRESETS, shell_flags


def code(shell, compiler, name, preset="hardened"):
    return text_of(machine_code.functions(shell, compiler, *shell_flags(PRESETS[preset]))[name])


FUSED_32 = """
    cmp <length>d, <index>d
    jnb <bailout>
    cmovnbl POOL, <index>d
    ...
"""
FUSED_TO_FAULT = """
    mov <index>d, <index>d
    cmp <length>d, <index>d
    jnb <bailout>
    cmovnbq POOL, <index>
    ...
"""
FUSED_64 = """
    cmp <length>, <index>
    jnb <bailout>
    cmovnbq POOL, <index>
    ...
"""

SHAPE_LIST = """
    movq (<object>), <shape>
    mov $ADDRESS, %r11
    cmp %r11, <shape>
    jz <done>
    mov $ADDRESS, %r11
    cmp %r11, <shape>
    jz <done>
    mov $ADDRESS, %r11
    cmp %r11, <shape>
    jnz <bailout>
    <done>:
    cmovnzq POOL, <object>
    movq <_>(<object>), <_>
"""
SHAPE_LIST_TO_OFFSET = """
    movq (<object>), <shape>
    mov <_>, <offset>d
    mov $ADDRESS, %r11
    cmp %r11, <shape>
    jz <done>
    mov <_>, <offset>d
    mov $ADDRESS, %r11
    cmp %r11, <shape>
    jz <done>
    mov <_>, <offset>d
    mov $ADDRESS, %r11
    cmp %r11, <shape>
    jnz <bailout>
    <done>:
    cmovnzq POOL, <offset>
"""
MASK_OBJECT = """
    test $0x01, <_>
    cmovnzq POOL, <object>
"""
LOOP = """
    movq (<object>), <shape>
    movl -0x0C(<entry>), <end>d
    lea (<entry>,<end>,8), <end>
    cmp <end>, <entry>
    jnb <fail>
    <next>:
    movq (<entry>), %r11
    cmovnbq POOL, %r11
    cmp <shape>, %r11
    jz <found>
    add <step>, <entry>
    cmp <end>, <entry>
    jb <next>
    jmp <fail>
    <found>:
"""
SEARCH = LOOP + "cmovnzq POOL, <object>\n"
SEARCH_TO_OFFSET = LOOP + "cmovnzq POOL, <entry>\nmovl 0x08(<entry>), <offset>d\n"
# An inline cache moves the object aside, as its result goes in the same register.
MOVE_ASIDE = "mov <object>, <copy>\n"

EXPECTED = {
    ("ion", "denseLoad"): FUSED_TO_FAULT + "movq (<_>,<index>,8), <_>",
    ("ion", "denseStore"): FUSED_TO_FAULT + "movq <_>, (<_>,<index>,8)",
    ("ion", "typedLoad"): FUSED_64 + "movl (<_>,<index>,4), <_>",
    ("ion", "dataView"): FUSED_64 + "movsxw (<_>,<index>,1), <_>",
    ("ion", "constantLength"): FUSED_32.replace("<length>d", "$0x08"),
    ("ion", "shapeList"): SHAPE_LIST,
    ("ion", "shapeListToOffset"): (
        SHAPE_LIST_TO_OFFSET + MASK_OBJECT + "movq (<object>,<offset>,1), <_>"
    ),
    ("ion", "shapeListToDynamicOffset"): (
        SHAPE_LIST_TO_OFFSET
        + MASK_OBJECT
        + "movq 0x08(<object>), <slots>\nmovq (<slots>,<offset>,1), <_>"
    ),
    ("ion", "shapeListStore"): (
        SHAPE_LIST_TO_OFFSET
        + MASK_OBJECT
        + "lea (<object>,<offset>,1), <slot>\n...\nmovq <_>, (<slot>)"
    ),
    ("ion", "manyShapes"): SEARCH + "movq <_>(<object>), <_>",
    ("ion", "manyShapesToOffset"): SEARCH_TO_OFFSET + "movq (<object>,<offset>,1), <_>",
    ("baseline", "manyShapes"): SEARCH + MOVE_ASIDE + "...\nmovq (<copy>,<_>,1), <_>",
    ("baseline", "manyShapesToOffset"): (
        SEARCH_TO_OFFSET + MOVE_ASIDE + "movq (<copy>,<offset>,1), <_>"
    ),
}


@pytest.mark.parametrize(("compiler", "name"), EXPECTED)
def test_hardened_has_the_sequence_and_upstream_does_not(shell, compiler, name):
    expected = pattern(EXPECTED[compiler, name])
    hardened = code(shell, compiler, name)
    assert expected.search(hardened), hardened
    assert not expected.search(code(shell, compiler, name, "upstream"))


@pytest.mark.parametrize(("name", "masks"), [("hoistedCheck", 1), ("denseNeighbours", 2)])
def test_the_mask_of_a_hoisted_or_widened_check_makes_its_own_compare(shell, name, masks):
    lines = code(shell, "ion", name).splitlines()
    before = [lines[i - 1] for i, line in enumerate(lines) if line.startswith(("cmovb", "cmovnb"))]
    assert [line.split()[0] for line in before] == ["cmp"] * masks
