"""Runs the JS shell for the engine's tests."""

import json
import os
import subprocess

from specmonkey import catalogue
from specmonkey.catalogue import shell_flags
from specmonkey.host import describe_host

PRINT_STATE = "print(JSON.stringify(getSpectreState()))"

# By the kernel's word, and not the engine's.
CPU_NEEDS_UNBOX_MASKING = describe_host().cpu_id.startswith(
    ("AuthenticAMD 23 ", "HygonGenuine 24 ")
)


def run(shell, *args, prefs=None, env=None, wrapper=()):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("JIT_OPTION_", "ION"))}
    return subprocess.run(
        [*wrapper, shell, *shell_flags(prefs or {}), *args],
        env=inherited | (env or {}),
        capture_output=True,
        text=True,
        timeout=60,
    )


def output(shell, *args, **options):
    result = run(shell, *args, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def state(shell, *args, **options):
    """The read-back, keyed by full pref names."""
    read_back = json.loads(output(shell, *args, "-e", PRINT_STATE, **options))
    return {f"spectre.{name}": value for name, value in read_back.items()}


def expected_state(prefs):
    """The read-back that `prefs` must give on this host."""
    usual = catalogue.in_force(prefs)
    return catalogue.where_cpu_needs_unbox_masking(usual) if CPU_NEEDS_UNBOX_MASKING else usual


def assert_refused(shell, prefs, *words):
    result = run(shell, "-e", "print('ran')", prefs=prefs)
    assert (result.returncode, result.stdout) == (1, "")
    for word in words:
        assert word in result.stderr
