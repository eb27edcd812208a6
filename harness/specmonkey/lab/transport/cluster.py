"""Connects to a Dask cluster, starting it if it is the run's own, and calls its workers.

These are calls and not Dask tasks: Dask runs a task again when it sees fit, and a sample must
be taken once, where and when the coordinator says.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from distributed import Client

from specmonkey.build import packages
from specmonkey.errors import UserError
from specmonkey.lab import agent
from specmonkey.lab.transport import nodes
from specmonkey.lab.transport.certificates import load_security, make_credentials
from specmonkey.lab.transport.launchers import WorkerLauncher, make_launchers
from specmonkey.lab.transport.options import LOOPBACK, Address, ClusterOptions, is_exposed

SSH = packages.Tool("ssh", ("openssh-client",))
_CALL_SECONDS = agent.POLL_SECONDS + 30
_SCHEDULER_SECONDS = 60


class WorkerLost(Exception):
    """The message says how. Another worker, or another try, may do better."""


class Link:
    """To one worker."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self.address = address
        self._gone: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def mark_gone(self) -> None:
        """Ends the calls under way, which Dask would go on trying."""
        self._gone.set_result(None)

    async def call(
        self, function: Callable[..., Any], *arguments: Any, seconds: float = _CALL_SECONDS
    ) -> Any:
        if is_exposed(self.address):
            raise WorkerLost("it listens off loopback without TLS")
        call = asyncio.ensure_future(self._call(function, arguments))
        try:
            await asyncio.wait(
                [call, self._gone], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            call.cancel()
        if not call.done():
            raise WorkerLost("its worker left" if self._gone.done() else "it does not answer")
        try:
            return call.result()
        except Exception as error:
            broken = type(error).__name__ == "CommClosedError"
            raise WorkerLost("the connection broke" if broken else str(error)) from error

    async def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        answers = await self._client.run(function, *arguments, workers=[self.address])
        return answers[self.address]


@dataclass
class Cluster:
    _client: Any
    launchers: list[WorkerLauncher]
    _links: dict[str, Link] = field(default_factory=dict)

    async def links(self) -> list[Link]:
        """To the workers that are there now. Each keeps its link for as long as it stays."""
        try:
            addresses = await asyncio.wait_for(self._client.nthreads(), _SCHEDULER_SECONDS)
        # Once its client has given up, Dask fails in ways of many types.
        except Exception as error:
            raise UserError(
                "The scheduler was lost.", "Start it and its workers again, and resume."
            ) from error
        for address in self._links.keys() - addresses.keys():
            self._links.pop(address).mark_gone()
        for address in sorted(addresses.keys() - self._links.keys()):
            self._links[address] = Link(self._client, address)
        return list(self._links.values())


def check_cluster(options: ClusterOptions) -> None:
    """Finds what it can before a build, which may take an hour."""
    if options.scheduler:
        nodes.probe_scheduler(options.scheduler, load_security(options.certs))
    if options.hosts:
        packages.ensure([SSH])


@contextlib.asynccontextmanager
async def connected(options: ClusterOptions, working_folder: Path) -> AsyncIterator[Cluster]:
    async with contextlib.AsyncExitStack() as stack:
        launchers: list[WorkerLauncher] = []
        if options.scheduler:
            address = options.scheduler
            security = load_security(options.certs)
        else:
            # Loopback is open to every user of a machine, so it gets TLS too.
            credentials = make_credentials()
            security = credentials.security()
            scheduler = nodes.new_scheduler(Address(LOOPBACK, 0), security)
            await stack.enter_async_context(scheduler)
            address = Address(LOOPBACK, scheduler.port)
            launchers = make_launchers(options, address, credentials, working_folder)
        tasks = [asyncio.create_task(launcher.keep_alive()) for launcher in launchers]
        stack.push_async_callback(cancel_all, tasks)
        client = Client(  # type: ignore[no-untyped-call]
            str(address), security=security, asynchronous=True, set_as_default=False
        )
        yield Cluster(await stack.enter_async_context(client), launchers)


async def cancel_all(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
