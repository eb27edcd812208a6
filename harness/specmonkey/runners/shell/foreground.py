"""Runs the shell for `specmonkey js`: in the user's working folder, with the user's streams."""

import contextlib
import os
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from specmonkey.errors import UserError
from specmonkey.host import libc
from specmonkey.printable import is_utf8, one_line, readable
from specmonkey.projects import package_json, preparation, supplied
from specmonkey.runners.shell.engine import options_with_values
from specmonkey.runners.shell.host_messages import HostMessages
from specmonkey.runners.shell.launch import MARKER, Launch, flags_to_start_in
from specmonkey.runners.shell.script import Script
from specmonkey.suites.lookup import entry_script

# The shell's own status for a script that throws.
_FAILED = 3
# These act on a file that the shell itself opens.
_NOT_FOR_HOSTED = {"-c", "--compileonly", "-D", "--dump-bytecode", "-b", "--print-timing"}
_PASSED_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
# For a shell that has failed, to exit by itself. A worker that waits may keep it from that.
_GRACE_SECONDS = 1


def run(shell: Path, flags: Sequence[str], arguments: Sequence[str]) -> int:
    """Gives the exit status. If `arguments` name no script, the shell takes over this process."""
    at = _index_of_script(shell, arguments)
    file = None if at is None or _NOT_FOR_HOSTED & {*arguments[:at]} else _file_of(arguments[at])
    if at is None or file is None:
        _become(shell, [*flags_to_start_in(Path.cwd()), *flags, *arguments])
    if not is_utf8(file):
        raise UserError(
            f"The name {readable(str(file))} is not UTF-8, so the shell cannot load that file.",
            "Rename it, or run the script from its own folder.",
        )
    for word in arguments:
        if not is_utf8(word):
            raise UserError(
                f"The argument {readable(word)} is not UTF-8, so the shell cannot read it.",
                "Convert it, as with `iconv -f latin1`.",
            )
    (program,) = preparation.prepare([file.absolute()])
    if program.failure:
        raise UserError(f"{arguments[at]} {program.failure}", "Mend that, and run it again.")
    script = Script(str(file), Path.cwd(), ["--", *arguments[at + 1 :]], program=program)
    message_pipe, channel = os.pipe()
    os.set_inheritable(channel, True)
    launch = Launch(
        shell, script, [*flags, *arguments[:at]], channel=f"/dev/fd/{channel}", typed_as=script.name
    )
    with subprocess.Popen(
        launch.command(),
        env=launch.environment({**os.environ, **supplied.secret_environment()}),
        stderr=subprocess.PIPE if program.bundle else None,
        # The user's own descriptors pass too, as for `<(command)`.
        close_fds=False,
        preexec_fn=libc.die_with_parent,
    ) as process:
        for number in _PASSED_ON:
            signal.signal(number, lambda number, _: process.send_signal(number))
        return _see_out(
            process, message_pipe, HostMessages(script, script.folder), program.translate
        )


def _index_of_script(shell: Path, arguments: Sequence[str]) -> int | None:
    """Of the first that is neither an option of the shell nor the value of one."""
    has_options = any(word.startswith("-") for word in arguments[:1])
    with_values = options_with_values(shell, os.environ) if has_options else set()
    words = enumerate(arguments)
    for index, word in words:
        if word == "--":
            break
        if word in with_values:
            next(words, None)
        elif not word.startswith("-") or word == "-":
            return index
    return None


def _file_of(typed: str) -> Path | None:
    """None for what is the shell's to read or refuse, such as a pipe."""
    path = Path(typed)
    if not path.is_dir():
        return path if path.is_file() and package_json.is_script(path) else None
    if entry := entry_script(path.absolute()):
        return path / os.path.relpath(entry, path)
    raise UserError(
        f"{typed} has no entry point: no index.js or main.js, and no package.json that names one.",
        "Give the script to run.",
    )


def _become(shell: Path, arguments: Sequence[str]) -> NoReturn:
    # Python ignores SIGPIPE, and the shell would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(shell, [str(shell), *arguments])


def _see_out(
    process: subprocess.Popen[bytes],
    message_pipe: int,
    messages: HostMessages,
    translate: Callable[[str], str],
) -> int:
    pipes = [message_pipe, *([process.stderr.fileno()] if process.stderr else [])]
    for pipe, lines in _output(process, pipes):
        if pipe != message_pipe:
            text = translate(lines.decode(errors="surrogateescape"))
            sys.stderr.buffer.write(text.encode(errors="surrogateescape"))
            sys.stderr.buffer.flush()
            continue
        for message in lines.split(MARKER.encode())[1:]:
            messages.note(message)
        if messages.failure or messages.change:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS if messages.failure else 0)
            process.kill()
    status = process.wait()
    if messages.change:
        print(one_line(f"The script {messages.change}"), file=sys.stderr)
    if messages.failure or messages.change:
        return _FAILED
    if status < 0:
        # Whoever waits for this process sees it end as the shell did.
        with contextlib.suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    return status


def _output(process: subprocess.Popen[bytes], pipes: list[int]) -> Iterator[tuple[int, bytes]]:
    """Whole lines, each with its pipe, until the process ends: its children may hold the pipes."""
    end = os.pidfd_open(process.pid)
    held = dict.fromkeys(pipes, b"")
    while (ready := select.select([*pipes, end], [], [])[0]) != [end]:
        for pipe in set(ready) - {end}:
            if not (data := os.read(pipe, 2**16)):
                pipes.remove(pipe)
            lines, newline, held[pipe] = (held[pipe] + data).rpartition(b"\n")
            yield pipe, lines + newline
    os.close(end)
    yield from held.items()
