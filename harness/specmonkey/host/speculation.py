"""The kernel's per-thread speculation controls (Documentation/userspace-api/spec_ctrl.rst)."""

import ctypes
import os
from pathlib import Path

_PR_GET_SPECULATION_CTRL = 52
_PR_SET_SPECULATION_CTRL = 53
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

_libc = ctypes.CDLL(None, use_errno=True)


def _prctl(option: int, control: str, value: int = 0) -> int:
    arguments = (ctypes.c_ulong(argument) for argument in (_CONTROLS[control], value, 0, 0))
    result: int = _libc.prctl(option, *arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def why_fixed(control: str) -> str | None:
    """Why a child of this process cannot have `control` both ways, or None if it can."""
    try:
        state = _prctl(_PR_GET_SPECULATION_CTRL, control)
    except OSError as error:
        return f"the kernel has no such control ({error.strerror})"
    if state == 0:
        return "the kernel reports this CPU as not affected"
    if state & _PR_SPEC_FORCE_DISABLE:
        return "it is forced on for this process, as a container's seccomp profile does"
    if not state & _PR_SPEC_PRCTL:
        how = "always on" if state & _PR_SPEC_DISABLE else "off"
        return f"the kernel has it {how}, with no control for one process"
    return None


def restrict(control: str, restricted: bool) -> None:
    """Sets `control` for the calling thread, and for all that it starts from now on."""
    _prctl(_PR_SET_SPECULATION_CTRL, control, _PR_SPEC_DISABLE if restricted else _PR_SPEC_ENABLE)


def is_restricted(control: str, pid: int) -> bool:
    """Whether the mitigation is in force on the main thread of process `pid`."""
    lines = Path(f"/proc/{pid}/status").read_text(errors="replace").splitlines()
    fields = dict(line.split(":\t", 1) for line in lines if ":\t" in line)
    return fields.get(_STATUS_FIELDS[control]) in _RESTRICTED


def always_restricted() -> list[str]:
    """The controls that are on for this process and cannot be switched off for its children."""
    return [c for c in _CONTROLS if why_fixed(c) and is_restricted(c, os.getpid())]
