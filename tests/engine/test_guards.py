"""The exact sequences of the fused bounds check and of the polymorphic shape guards.

In an expected sequence, `<name>` stands for one register, label or number throughout, `<name>d`
for the low half of that register, `<_>` for any operand, and `...` for instructions in between.
`ZERO` is the constant that a poison moves.
"""

import re

import pytest

from engine import machine_code
from specmonkey.catalogue import PRESETS, shell_flags


def code(shell, compiler, name, preset="hardened"):
    lines = machine_code.functions(shell, compiler, *shell_flags(PRESETS[preset]))[name]
    text = re.sub(r"^(cmov\w+) 0x[0-9A-F]{16},", r"\1 ZERO,", "\n".join(lines), flags=re.M)
    return re.sub(r"%e(\w\w)\b", r"%r\1d", text) + "\n"


def pattern(sequence):
    seen = set()

    def operand(match):
        name = match[1]
        if name == "_":
            return r"\S+"
        if name in seen:
            return f"(?P={name})"
        seen.add(name)
        return rf"(?P<{name}>%r(?:[a-z]{{2}}|\d+)|L\d+|\$\w+)"

    lines = [line.strip() for line in sequence.splitlines() if line.strip()]
    parts = [r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in lines]
    return re.compile("^" + re.sub(r"<(\w+)>", operand, "".join(parts)), re.M)


FUSED_32 = """
    xor <out>d, <out>d
    cmp <length>d, <index>d
    jnb <bailout>
    cmovb <index>d, <out>d
    ...
"""
FUSED_64 = """
    xor <out>d, <out>d
    cmp <length>, <index>
    jnb <bailout>
    cmovb <index>, <out>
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
    cmovnzq ZERO, <object>
    movq <_>(<object>), <_>
"""
SHAPE_LIST_TO_OFFSET = """
    mov $0x01, <poison>d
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
    cmovnz <poison>d, <offset>d
"""
MASK_OBJECT = """
    xor <masked>d, <masked>d
    test $0x01, <_>
    cmovz <object>, <masked>
"""
LOOP = """
    movq (<object>), <shape>
    movl -0x0C(<entry>), <end>d
    lea (<entry>,<end>,8), <end>
    cmp <end>, <entry>
    jnb <fail>
    <next>:
    cmovnbq ZERO, <entry>
    cmpq <shape>, (<entry>)
    jz <found>
    add <step>, <entry>
    cmp <end>, <entry>
    jb <next>
    jmp <fail>
    <found>:
"""
SEARCH = LOOP + "cmovnzq ZERO, <object>\n"
SEARCH_TO_OFFSET = LOOP + "cmovnzq ZERO, <entry>\nmovl 0x08(<entry>), <offset>d\n"
# An inline cache moves the object aside, as its result goes in the same register.
MOVE_ASIDE = "mov <object>, <copy>\n"

EXPECTED = {
    ("ion", "denseLoad"): FUSED_32 + "movq (<_>,<out>,8), <_>",
    ("ion", "denseStore"): FUSED_32 + "movq <_>, (<_>,<out>,8)",
    ("ion", "typedLoad"): FUSED_64 + "movl (<_>,<out>,4), <_>",
    ("ion", "dataView"): FUSED_64 + "movsxw (<_>,<out>,1), <_>",
    ("ion", "constantLength"): FUSED_32.replace("<length>d", "$0x08"),
    ("ion", "shapeList"): SHAPE_LIST,
    ("ion", "shapeListToOffset"): (
        SHAPE_LIST_TO_OFFSET + MASK_OBJECT + "movq (<masked>,<offset>,1), <_>"
    ),
    ("ion", "shapeListToDynamicOffset"): (
        SHAPE_LIST_TO_OFFSET
        + MASK_OBJECT
        + "movq 0x08(<masked>), <slots>\nmovq (<slots>,<offset>,1), <_>"
    ),
    ("ion", "shapeListStore"): (
        SHAPE_LIST_TO_OFFSET
        + MASK_OBJECT
        + "lea (<masked>,<offset>,1), <slot>\n...\nmovq <_>, (<slot>)"
    ),
    ("ion", "manyShapes"): SEARCH + "movq <_>(<object>), <_>",
    ("ion", "manyShapesToOffset"): (
        SEARCH_TO_OFFSET + MASK_OBJECT + "movq (<masked>,<offset>,1), <_>"
    ),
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


@pytest.mark.parametrize("name", ["hoistedCheck", "denseNeighbours"])
def test_a_hoisted_or_widened_check_is_left_as_it_is(shell, name):
    hardened = code(shell, "ion", name)
    # Boxing aside, which joins a tag with `xor` in place of `or`.
    assert hardened.replace("\nxor ", "\nor ") == code(shell, "ion", name, "upstream").replace(
        "\nxor ", "\nor "
    )
    assert "cmovb" in hardened


def test_fusing_saves_a_compare_and_never_a_mask(shell):
    def count(mnemonic, name, preset):
        return len(re.findall(rf"^{mnemonic} ", code(shell, "ion", name, preset), re.M))

    for name in machine_code.functions(shell, "ion"):
        if "shape" not in name.lower():
            assert count("cmovb", name, "hardened") == count("cmovb", name, "upstream"), name
    assert count("cmp", "denseLoad", "hardened") == count("cmp", "denseLoad", "upstream") - 1
