"""Dask's scheduler and worker, with no web server and as little polling as will do."""

import asyncio
import logging
import secrets
import signal
import socket
import ssl
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

import dask.config
from distributed import Scheduler, Worker
from distributed.security import Security

from specmonkey.errors import UserError
from specmonkey.lab import agent
from specmonkey.lab.transport.certificates import load_security
from specmonkey.lab.transport.options import Address
from specmonkey.paths import cache_dir

_QUIET = {
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "1h",
    "distributed.admin.tick.cycle": "1h",
    "distributed.admin.tick.interval": "1h",
    "distributed.admin.tick.limit": "2h",
    "distributed.diagnostics.nvml": False,
    "distributed.scheduler.active-memory-manager.start": False,
    "distributed.scheduler.work-stealing": False,
    "distributed.scheduler.worker-ttl": "60s",
    "distributed.worker.profile.enabled": False,
}
_HEARTBEAT_SECONDS = 5
_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 120

Result = TypeVar("Result")


class Unreachable(UserError):
    """Unlike a refusal, it may pass."""


class QuietScheduler(Scheduler):
    def start_http_server(self, *_: Any, **__: Any) -> None:
        """Dask opens this port, which asks for no certificate, even with its dashboard off."""


class QuietWorker(Worker):
    def start_http_server(self, *_: Any, **__: Any) -> None:
        """As for the scheduler."""

    async def heartbeat(self) -> None:
        await super().heartbeat()
        # Each answer from the scheduler asks for two a second again.
        self.periodic_callbacks["heartbeat"].callback_time = _HEARTBEAT_SECONDS * 1000


def run_quietly(main: Coroutine[Any, Any, Result]) -> Result:
    """Runs `main` under our settings. Ctrl-C or a polite kill lets it clean up."""

    async def cancellable() -> Result:
        task = asyncio.current_task()
        assert task
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await main

    # We say what became of a worker ourselves, and Dask would add a traceback each time.
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    on_terminate = signal.getsignal(signal.SIGTERM)
    try:
        with dask.config.set(_QUIET):
            return asyncio.run(cancellable())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGTERM, on_terminate)


def new_scheduler(address: Address, security: Security | None) -> QuietScheduler:
    return QuietScheduler(host=str(address), port=address.port, security=security, dashboard=False)


async def serve_scheduler(address: Address, certs: Path | None, say: Callable[[str], None]) -> None:
    security = load_security(certs)
    # It tells of each peer that it turns away.
    logging.getLogger("distributed.comm.tcp").setLevel(logging.WARNING)
    try:
        with socket.socket(socket.AF_INET6 if ":" in address.host else socket.AF_INET) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((address.host, address.port))
    except OSError as error:
        raise UserError(
            f"Cannot listen at {address}: {error.strerror}.",
            "Give an address of this machine, and a free port.",
        ) from error
    async with new_scheduler(address, security) as scheduler:
        say(f"Scheduler at {Address(address.host, scheduler.port, address.tls)}")
        await scheduler.finished()


def probe_scheduler(scheduler: Address, security: Security | None) -> str:
    """Our own address on the way to the scheduler. Dask would take a refusal for a time-out."""
    refused = UserError(
        f"Refused: this machine and the scheduler at {scheduler} do not share a certificate.",
        "Give every member a copy of one --certs folder. If it is over a year old, make a new one.",
    )
    try:
        connection = socket.create_connection((scheduler.host, scheduler.port), _CONNECT_SECONDS)
    except OSError as error:
        raise Unreachable(
            f"Cannot reach a scheduler at {scheduler}: {error.strerror or error}.",
            "Start one with `specmonkey lab scheduler`, and check the address and the firewall.",
        ) from error
    try:
        own_host: str = connection.getsockname()[0]
        if security:
            arguments = security.get_connection_args("worker")  # type: ignore[no-untyped-call]
            connection = arguments["ssl_context"].wrap_socket(connection)
        # Dask's listener speaks first, but only to a peer that it has accepted.
        if not connection.recv(1):
            raise refused
    except (ssl.SSLError, ConnectionError) as error:
        raise refused from error
    except OSError as error:
        raise Unreachable(
            f"What listens at {scheduler} does not answer as a Dask scheduler.",
            "Check the address. If the scheduler has a certificate, give --certs.",
        ) from error
    finally:
        connection.close()
    return own_host


async def work(
    scheduler: Address,
    security: Security | None,
    name: str | None,
    on_joined: Callable[[], None],
    *,
    port: int = 0,
    contact: Address | None = None,
) -> None:
    """Serves until the scheduler is lost. `contact` is our address as the scheduler sees it."""
    own = Address(
        await asyncio.to_thread(probe_scheduler, scheduler, security), port, scheduler.tls
    )
    worker: Any = QuietWorker(
        str(scheduler),
        host=str(own),
        port=port,
        contact_address=str(contact) if contact else None,
        name=f"{name or socket.gethostname()}-{secrets.token_hex(4)}",
        security=security,
        nthreads=1,
        memory_limit=0,
        death_timeout=60,
        # Dask clears away what a killed worker left there.
        local_directory=str(cache_dir() / "dask"),
    )
    agent.host_name = name
    try:
        await worker
    except (RuntimeError, OSError) as error:
        raise Unreachable(
            f"The worker did not start: {error.__cause__ or error}",
            "Check that its port is free, and that Dask's version is the scheduler's.",
        ) from error
    try:
        on_joined()
        await worker.finished()
    finally:
        await worker.close()


async def keep_working(
    scheduler: Address, certs: Path | None, name: str | None, port: int, say: Callable[[str], None]
) -> None:
    """Joins again after a break, and gives up once the scheduler has been away for a while."""
    security = load_security(certs)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    last_cause = None
    while True:
        try:
            await work(scheduler, security, name, lambda: say(f"Joined {scheduler}"), port=port)
            deadline, last_cause = time.monotonic() + _PATIENCE_SECONDS, None
        except Unreachable as error:
            if time.monotonic() > deadline:
                raise
            if error.cause != last_cause:
                say(f"{error.cause} Trying again.")
            last_cause = error.cause
        await asyncio.sleep(2)
