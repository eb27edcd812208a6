"""Denies a process all writes outside some folders (Documentation/userspace-api/landlock.rst)."""

import os
import struct
from collections.abc import Iterable
from pathlib import Path

from specmonkey.host import libc

# These system calls have the same numbers on x86-64 and arm64.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_FOR_VERSION = 1
_RULE_PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38
# By the version that brought them: writing, removing and making; moving; truncating.
_WRITES = (0b1_1111_1111_0010, 1 << 13, 1 << 14)


def version() -> int:
    """0 if the kernel does not offer it."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, _ASK_FOR_VERSION)
    except OSError:
        return 0


def write_only_beneath(folders: Iterable[Path]) -> None:
    """For the calling thread and all that it starts, as far as this kernel can."""
    writes = sum(_WRITES[: version()])
    if not writes:
        return
    handled = struct.pack("=Q", writes)
    ruleset = libc.call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for folder in folders:
        rule = struct.pack("=Qi", writes, os.open(folder, os.O_PATH))
        libc.call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0)
    libc.call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
