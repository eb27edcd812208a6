"""Checking for a CPU on which a load from a non-canonical address yields data."""

import json

import pytest

from measuring import specmonkey
from specmonkey.build import packages
from verify.examples import HOT

# It is the one preset that leaves unboxing to `xor` on every CPU.
WITHOUT_MASKING = "--preset=upstream"


def test_only_unbox_masking_holds_there(check):
    def outcome(*options):
        done = json.loads(check(HOT, "--json", *options).stdout)
        return done["bounds"]["noncanonical_loads"], len(done["results"][0]["findings"])

    is_recorded, usual = outcome("--no-noncanonical-loads", WITHOUT_MASKING)
    assert not is_recorded
    assert outcome("--noncanonical-loads", WITHOUT_MASKING) > (True, usual)
    assert outcome("--noncanonical-loads", "--preset=hardened+unbox_masking") == (True, 0)


@pytest.mark.parametrize(
    ("cpu", "options", "is_on"),
    [("EPYC", [], True), ("EPYC", ["--no-noncanonical-loads"], False), ("EPYC-Milan", [], False)],
)
def test_the_default_follows_the_cpu(shell, tmp_path, cpu, options, is_on):
    qemu = packages.ensure_tool(packages.QEMU_USER)
    engine = tmp_path / "js"
    engine.write_text(f'#!/bin/sh\nexec "{qemu}" -cpu {cpu} "{shell.absolute()}" "$@"\n')
    engine.chmod(0o755)
    (tmp_path / "empty.js").touch()
    done = specmonkey("verify", "empty.js", "--engine", engine, *options, cwd=tmp_path)
    assert ("non-canonical loads" in done.stdout) == is_on
    assert "empty.js never reached the JIT" in done.stdout
