"""The kernel's per-thread speculation controls (Documentation/userspace-api/spec_ctrl.rst)."""

import functools
import os
import resource
from pathlib import Path

from specmonkey.host import libc

_PR_GET_SPECULATION_CTRL = 52
_PR_SET_SPECULATION_CTRL = 53
_PR_SPEC_NOT_AFFECTED = 0
_PR_SPEC_PRCTL = 1 << 0
_PR_SPEC_ENABLE = 1 << 1
_PR_SPEC_DISABLE = 1 << 2
_PR_SPEC_FORCE_DISABLE = 1 << 3

_CONTROLS = {"store_bypass": 0, "indirect_branch": 1}
_STATUS_FIELDS = {
    "store_bypass": "Speculation_Store_Bypass",
    "indirect_branch": "SpeculationIndirectBranch",
}
# How fs/proc/array.c words a thread whose speculation is restricted.
_RESTRICTED = {
    "thread mitigated",
    "thread force mitigated",
    "globally mitigated",
    "conditional disabled",
    "conditional force disabled",
    "always disabled",
}

NOT_AFFECTED = "the kernel reports this CPU as not affected"
DENIED = "this process is denied the prctl for it, as by a container's seccomp profile"


def _prctl(option: int, control: str, value: int = 0) -> int:
    return libc.call("prctl", option, _CONTROLS[control], value, 0, 0)


def why_fixed(control: str) -> str | None:
    """Why a child of this process cannot have `control` both ways, or None if it can."""
    try:
        state = _prctl(_PR_GET_SPECULATION_CTRL, control)
    except PermissionError:
        return DENIED
    except OSError as error:
        return f"the kernel has no such control ({error.strerror})"
    if state == _PR_SPEC_NOT_AFFECTED:
        return NOT_AFFECTED
    if state & _PR_SPEC_FORCE_DISABLE:
        return "it is forced on for this process, as a container's seccomp profile does"
    if not state & _PR_SPEC_PRCTL:
        how = "always on" if state & _PR_SPEC_DISABLE else "off"
        return f"the kernel has it {how}, with no control for one process"
    return None if _switches_both_ways(control) else DENIED


@functools.cache
def _switches_both_ways(control: str) -> bool:
    """Tries it in a child, since a seccomp filter may refuse, feign success, or kill."""
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for restricted in (True, False):
            restrict(control, restricted)
            if bool(_prctl(_PR_GET_SPECULATION_CTRL, control) & _PR_SPEC_DISABLE) != restricted:
                os._exit(1)
        os._exit(0)
    finally:
        os._exit(1)


def is_needless(control: str) -> bool:
    """If so, the kernel leaves it off, and what asks for it runs all the same."""
    return why_fixed(control) == NOT_AFFECTED


def restrict(control: str, restricted: bool) -> None:
    """Sets `control` for the calling thread, and for all that it starts from now on."""
    _prctl(_PR_SET_SPECULATION_CTRL, control, _PR_SPEC_DISABLE if restricted else _PR_SPEC_ENABLE)


def status_of(pid: int) -> bytes:
    return Path(f"/proc/{pid}/status").read_bytes()


def is_restricted_in(control: str, status: bytes) -> bool:
    lines = status.decode(errors="replace").splitlines()
    fields = dict(line.split(":\t", 1) for line in lines if ":\t" in line)
    return fields.get(_STATUS_FIELDS[control]) in _RESTRICTED


def is_restricted(control: str, pid: int) -> bool:
    """Whether the mitigation is in force on the main thread of process `pid`."""
    return is_restricted_in(control, status_of(pid))


def will_be_restricted(control: str, *, asked: bool) -> bool:
    """What a child must read back, given what it asked for and what the host does to all."""
    return (asked and not is_needless(control)) or control in always_restricted()


def always_restricted() -> list[str]:
    """The controls that are on for this process and cannot be switched off for its children."""
    return [c for c in _CONTROLS if why_fixed(c) and is_restricted(c, os.getpid())]
