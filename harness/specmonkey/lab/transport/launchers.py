"""Starts the workers of a run's own cluster, here or over SSH, and restarts those that end.

Both ends listen on loopback alone, and ssh carries the connections between them.
"""

import asyncio
import contextlib
import functools
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from specmonkey.errors import UserError
from specmonkey.lab.transport import nodes
from specmonkey.lab.transport.certificates import Credentials
from specmonkey.lab.transport.options import LOOPBACK, Address, ClusterOptions, SshHost
from specmonkey.printable import one_line

_SUBCOMMAND = ("lab", "launched-worker")
_JOINED = "specmonkey: joined"
# On its first use, tools/specmonkey installs its packages.
_START_SECONDS = 600
_FIRST_TRIES = 3
_RESTART_SECONDS = 3
# Below the kernel's ephemeral ports. We cannot see which are free there; a clash costs one try.
_FAR_PORTS = range(20_000, 32_000)
_SSH_SETTINGS = (
    "BatchMode=yes",
    "ConnectTimeout=15",
    # A shared connection would keep our tunnels open after us.
    "ControlPath=none",
    "ExitOnForwardFailure=yes",
    "ServerAliveInterval=10",
)


class WorkerSettings(BaseModel, frozen=True):
    """Sent to the worker's standard input, so that the key is in no file and no command line."""

    credentials: Credentials
    name: str | None = None
    scheduler: Address
    port: int = 0
    contact: Address | None = None


def _over_ssh(
    options: ClusterOptions, host: SshHost, scheduler: Address, credentials: Credentials
) -> tuple[list[str], WorkerSettings]:
    far_scheduler, far_worker = secrets.SystemRandom().sample(_FAR_PORTS, 2)
    with socket.create_server((LOOPBACK, 0)) as free:
        near_worker = free.getsockname()[1]
    argv = ["ssh", "-T", "-a", "-x", *(f"-o{setting}" for setting in _SSH_SETTINGS)]
    for flag, value in (("-F", options.ssh_config), ("-l", host.user), ("-p", host.port)):
        argv += [flag, str(value)] if value else []
    argv += ["-R", f"{LOOPBACK}:{far_scheduler}:{LOOPBACK}:{scheduler.port}"]
    argv += ["-L", f"{LOOPBACK}:{near_worker}:{LOOPBACK}:{far_worker}"]
    return [*argv, "--", host.host, options.remote_program, *_SUBCOMMAND], WorkerSettings(
        credentials=credentials,
        name=host.name,
        scheduler=Address(LOOPBACK, far_scheduler),
        port=far_worker,
        contact=Address(LOOPBACK, near_worker),
    )


@dataclass
class WorkerLauncher:
    name: str
    # Gives the command line and the input of one try.
    start: Callable[[], tuple[list[str], WorkerSettings]]
    working_folder: Path | None = None
    has_joined: bool = False
    # Why it was given up, if no worker ever joined.
    failure: str | None = None

    @property
    def awaited(self) -> bool:
        return not (self.has_joined or self.failure)

    async def keep_alive(self) -> None:
        for _ in range(_FIRST_TRIES):
            last_words = await self._run_once()
            if self.has_joined:
                break
        else:
            self.failure = f"its worker did not start: {last_words}"
            return
        while True:
            await asyncio.sleep(_RESTART_SECONDS)
            await self._run_once()

    async def _run_once(self) -> str:
        """Returns the last that the process said."""
        with tempfile.TemporaryFile() as errors:
            try:
                await self._run(errors.fileno())
            except TimeoutError:
                return f"no answer in {_START_SECONDS} s"
            except OSError as error:
                return str(error)
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines()
        return one_line(" ".join(said[-2:]))[:500] or "it ended without a word"

    async def _run(self, errors: int) -> None:
        argv, settings = self.start()
        process = await asyncio.create_subprocess_exec(
            *argv,
            cwd=self.working_folder,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=errors,
            # Ctrl-C is for the coordinator, which then ends the workers in good order.
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(f"{settings.model_dump_json()}\n".encode())
            async with asyncio.timeout(_START_SECONDS) as starting:
                # A login script may print too.
                async for line in process.stdout:
                    if _JOINED.encode() in line:
                        self.has_joined = True
                        starting.reschedule(None)
        finally:
            process.stdin.close()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), 5)
            if process.returncode is None:
                process.kill()


def make_launchers(
    options: ClusterOptions, scheduler: Address, credentials: Credentials, working_folder: Path
) -> list[WorkerLauncher]:
    if options.hosts:
        return [
            WorkerLauncher(
                host.name, functools.partial(_over_ssh, options, host, scheduler, credentials)
            )
            for host in options.hosts
        ]
    argv = [sys.executable, "-P", "-m", "specmonkey", *_SUBCOMMAND]
    settings = WorkerSettings(credentials=credentials, scheduler=scheduler)
    return [WorkerLauncher(socket.gethostname(), lambda: (argv, settings), working_folder)]


async def serve_launcher() -> None:
    """The launched worker. It ends with its input, and so with the coordinator or with ssh."""
    try:
        settings = WorkerSettings.model_validate_json(sys.stdin.buffer.readline())
    except ValueError:
        # The error would quote the key.
        raise UserError(
            "This worker cannot read what `lab run` sent it.",
            "Install the same version of specmonkey on both machines.",
        ) from None
    working = asyncio.create_task(
        nodes.work(
            settings.scheduler,
            settings.credentials.security(),
            settings.name,
            lambda: print(_JOINED, flush=True),
            port=settings.port,
            contact=settings.contact,
        )
    )

    def on_input() -> None:
        if not os.read(0, 4096):
            asyncio.get_running_loop().remove_reader(0)
            working.cancel()

    asyncio.get_running_loop().add_reader(0, on_input)
    with contextlib.suppress(asyncio.CancelledError):
        await working
