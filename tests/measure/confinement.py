"""What a container does to a process. Each function gives a `preexec_fn`."""

import ctypes
import errno
import platform
import struct

import pytest

from specmonkey.host import libc

ALLOW, KILL, ERRNO = 0x7FFF0000, 0x80000000, 0x50000
GET_SPECULATION, SET_SPECULATION = 52, 53
_CALLS = {"x86_64": {"prctl": 157, "unshare": 272}, "aarch64": {"prctl": 167, "unshare": 97}}
_LOAD, _IF_EQUAL, _RETURN = 0x20, 0x15, 0x06


def answering(call, first_argument=None, *, answer=ERRNO | errno.EPERM):
    """A seccomp filter that gives `answer` in the kernel's place."""
    if platform.machine() not in _CALLS:
        pytest.skip(
            "this CPU's system calls are not known: add them to tests/measure/confinement.py"
        )
    tests = [] if first_argument is None else [(_LOAD, 0, 0, 16), (_IF_EQUAL, 0, 1, first_argument)]
    program = [
        (_LOAD, 0, 0, 0),
        (_IF_EQUAL, 0, len(tests) + 1, _CALLS[platform.machine()][call]),
        *tests,
        (_RETURN, 0, 0, answer),
        (_RETURN, 0, 0, ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))

    def install():
        libc.call("prctl", 38, 1, 0, 0, 0)
        libc.call("prctl", 22, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)

    return install


def without_namespaces():
    return answering("unshare")
