"""Shows that a long step is alive: a live line on a terminal, and a line now and then in a log."""

import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import psutil
from rich.console import Console
from rich.text import Text

_SECONDS_BETWEEN_LOG_LINES = 30
_TAIL_BYTES = 8192


def say(message: str) -> None:
    Console(stderr=True).print(Text(message), soft_wrap=True)


@contextlib.contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Announces a step, and yields the function that tells how far it has come."""
    say(f"{title} ...")
    console = Console(stderr=True)
    started = last_logged = time.monotonic()
    with console.status("") if console.is_terminal else contextlib.nullcontext() as status:

        def update(detail: str) -> None:
            nonlocal last_logged
            now = time.monotonic()
            minutes, seconds = divmod(int(now - started), 60)
            line = f"  {minutes}:{seconds:02} {detail}"[: console.width - 3]
            if status:
                status.update(Text(line))
            elif now - last_logged >= _SECONDS_BETWEEN_LOG_LINES:
                last_logged = now
                say(line)

        yield update


def run(
    title: str,
    command: Sequence[str | Path],
    log: Path,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    detail: Callable[[], str] | None = None,
) -> int:
    """Runs a command as one step, with its output in `log`, and returns its exit status."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with step(title) as update, log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        try:
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return process.wait(timeout=1)
                update(detail() if detail else tail(log, 1).strip())
        finally:
            if process.poll() is None:
                _stop(process.pid)


def tail(log: Path, lines: int = 15) -> str:
    with log.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TAIL_BYTES))
        return "\n".join(stream.read().decode(errors="replace").splitlines()[-lines:])


def _stop(pid: int) -> None:
    """Ends a process and its descendants, giving make time to delete half-written files."""
    parent = psutil.Process(pid)
    family = [parent, *parent.children(recursive=True)]
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                end(process)
        _, family = psutil.wait_procs(family, timeout=5)
