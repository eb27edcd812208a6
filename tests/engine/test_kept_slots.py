"""Slots that compiled code reads under a fuse, with no poison, outlive their properties."""

import json

import pytest

from engine import js_shell
from specmonkey.catalogue import PRESETS

# The object's size with many properties, and again once they are all deleted.
SIZES = """
    const object = {};
    if (fused) {
      addObjectFuse(object);
    }
    const names = Array.from({length: 200}, (_, i) => 'p' + i);
    names.forEach(name => object[name] = 0);
    const full = byteSize(object);
    order(names).forEach(name => delete object[name]);
    print(JSON.stringify([full, byteSize(object)]));
"""
# Deleting the last property keeps a shared shape; any other makes a dictionary.
ORDERS = {"last first": "names => names.reverse()", "first first": "names => names"}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("preset", "fused", "shrinks"),
    [("hardened", True, False), ("hardened", False, True), ("upstream", True, True)],
)
def test_only_a_hardened_object_with_a_fuse_keeps_its_slots(shell, preset, fused, shrinks, order):
    script = f"const fused = {json.dumps(fused)}, order = {ORDERS[order]}; {SIZES}"
    full, emptied = json.loads(js_shell.output(shell, "-e", script, prefs=PRESETS[preset]))
    assert (emptied < full) == shrinks
