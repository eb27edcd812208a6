"""Runs a command, adopts its orphans, and times them all until the last has ended.

It starts anew for each sample, so it is run as a script and imports little. Its arguments are the
descriptor for the command's output, or "-" to drop it, and then the command.
"""

import ctypes
import os
import resource
import signal
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36
# A script ends its own helpers with these, or by closing their pipe. A shell adds 128.
_DISMISSALS = (signal.SIGHUP, signal.SIGINT, signal.SIGPIPE, signal.SIGTERM)
_HARMLESS = {0, *(-number for number in _DISMISSALS), *(128 + number for number in _DISMISSALS)}


def _say(*words: object) -> None:
    os.write(1, f"@{' '.join(map(str, words))}\n".encode())


def _supervise(output: str, command: list[str]) -> None:
    arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, *arguments):
        return _say("refused", ctypes.get_errno())
    # The command may signal its whole group.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    null = os.open(os.devnull, os.O_RDWR)
    streams = {0: null, 1: null if output == "-" else int(output)}
    started = time.monotonic()
    try:
        first = os.posix_spawnp(
            command[0],
            command,
            os.environ,
            file_actions=[(os.POSIX_SPAWN_DUP2, source, to) for to, source in streams.items()],
            setsigmask=(),
            # Python ignores these.
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
    except OSError as error:
        return _say("refused", error.errno)
    _say("started", os.read(os.open(f"/proc/{first}/status", os.O_RDONLY), 2**20).hex())

    while True:
        try:
            pid, status = os.wait()
        except ChildProcessError:
            break
        code = os.waitstatus_to_exitcode(status)
        if pid == first:
            _say("exited", code)
        elif code not in _HARMLESS:
            _say("orphan", code)
    seconds = time.monotonic() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    _say("timed", seconds, usage.ru_utime + usage.ru_stime)


if __name__ == "__main__":
    _supervise(sys.argv[1], sys.argv[2:])
