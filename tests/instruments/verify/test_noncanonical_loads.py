"""Checking for a CPU on which a load from a non-canonical address yields data."""

import json

import pytest

from engine.js_shell import CPU_NEEDS_UNBOX_MASKING
from instruments.examples import HOT
from measuring import specmonkey
from needs import need_tool
from specmonkey.build import packages


def test_only_unbox_masking_holds_there(check):
    def outcome(*options):
        done = json.loads(check(HOT, "--json", *options).stdout)
        return done["bounds"]["noncanonical_loads"], bool(done["results"][0]["findings"])

    assert outcome("--no-noncanonical-loads") == (False, False)
    assert outcome("--noncanonical-loads") == (True, not CPU_NEEDS_UNBOX_MASKING)
    assert outcome("--noncanonical-loads", "--preset=hardened+unbox_masking") == (True, False)


def test_an_unboxing_that_checks_its_own_result_gets_a_forged_double(check):
    source = """function pick(text) { return text.charCodeAt(0); }
    with ({}) for (var i = 0; i < 200; i++) pick("abc" + (i & 3));
    """

    def ops(preset):
        done = json.loads(check(source, "--json", "--noncanonical-loads", preset).stdout)
        branches = (finding["branch"] for finding in done["results"][0]["findings"])
        return {each["op"] for each in branches if each["function"] == "pick"}

    assert "Unbox" in ops("--preset=upstream")
    assert ops("--preset=hardened+unbox_masking") == set()


@pytest.mark.parametrize(
    ("cpu", "options", "is_on"),
    [("EPYC", [], True), ("EPYC", ["--no-noncanonical-loads"], False), ("EPYC-Milan", [], False)],
)
def test_the_default_follows_the_cpu(shell, tmp_path, cpu, options, is_on):
    qemu = need_tool(packages.QEMU_USER)
    engine = tmp_path / "js"
    engine.write_text(f'#!/bin/sh\nexec "{qemu}" -cpu {cpu} "{shell.absolute()}" "$@"\n')
    engine.chmod(0o755)
    (tmp_path / "empty.js").touch()
    done = specmonkey("verify", "empty.js", "--engine", engine, *options, cwd=tmp_path)
    assert ("non-canonical loads" in done.stdout) == is_on
    assert "empty.js never reached the JIT" in done.stdout
