"""One worker's stretch of work on one part: from sending the files to the last round."""

import asyncio
import contextlib
import secrets
import zlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Protocol

from pydantic import BaseModel

from specmonkey.errors import UserError
from specmonkey.lab import agent, messages
from specmonkey.lab.folder import Borrowed, LabFolder, Machine, Part, alike
from specmonkey.lab.payload import Parcel, Payload
from specmonkey.lab.transport.cluster import Link, WorkerLost
from specmonkey.measure import pacing
from specmonkey.measure.request import Limits
from specmonkey.measure.run_folder import Journal, check_same_setting
from specmonkey.records import Failure, Measurement, Run

_TRANSFER_SECONDS = 600
_FAREWELL_SECONDS = 3
_CHUNK_BYTES = 4 * 2**20


class LabListener(Protocol):
    def say(self, text: str) -> None: ...

    def advance(self, label: str, run: Run, line: Measurement | Failure | None) -> None:
        """Told of a part's run so far, and of the line just written; at the start there is none."""


class _RemoteMeasurer:
    """A host's measurer, as seen from here."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._token = secrets.token_hex(8)
        self._heard: asyncio.Queue[str | WorkerLost] = asyncio.Queue()

    @contextlib.asynccontextmanager
    async def opened(self, harness: Parcel) -> AsyncIterator[None]:
        await self._link.call(agent.start, self._token, harness.digest)
        listening = asyncio.create_task(self._listen())
        try:
            yield
        finally:
            listening.cancel()
            with contextlib.suppress(WorkerLost):
                await self._link.call(agent.stop, self._token, seconds=_FAREWELL_SECONDS)

    async def _listen(self) -> None:
        """Goes on between blocks too, since that is how the worker knows that we are there."""
        try:
            while True:
                if line := await self._link.call(agent.receive, self._token):
                    self._heard.put_nowait(line)
        except WorkerLost as loss:
            self._heard.put_nowait(loss)

    async def tell(self, order: BaseModel) -> None:
        await self._link.call(agent.send, self._token, order.model_dump_json())

    async def hear(self) -> messages.Answer:
        heard = await self._heard.get()
        if isinstance(heard, WorkerLost):
            raise heard
        answer = messages.ANSWER.validate_json(heard)
        if isinstance(answer, messages.Refusal):
            raise UserError(answer.cause, answer.remedy)
        return answer


@dataclass
class Assignment:
    lab: LabFolder
    payload: Payload
    limits: Limits
    listener: LabListener
    part: Part
    # The part of the host that does the work: `part` itself, unless it is a stand-in.
    host: Part
    machine: Machine
    link: Link
    # Held while the machine is in use. Hosts that share a kernel share it.
    turn: asyncio.Lock
    has_recorded: bool = False

    async def run(self) -> None:
        """Returns when the part needs no more. Raises `WorkerLost`, or the host's `UserError`."""
        measurer = _RemoteMeasurer(self.link)
        async with contextlib.AsyncExitStack() as stack:
            async with self.turn:
                await self._send_missing()
                await stack.enter_async_context(measurer.opened(self.payload.harness))
                await measurer.tell(self.payload.set_up)
                ready = await measurer.hear()
            assert isinstance(ready, messages.Ready)
            journal = self._open_journal(ready)
            self.listener.advance(self.part.label, journal.run, None)
            while standing := pacing.next_round(journal.run, self.limits):
                if pacing.over_budget(journal.run, self.limits):
                    return
                async with self.turn:
                    await self._run_block(measurer, journal, standing)
            journal.finish()

    async def _send_missing(self) -> None:
        for archive in self.payload.archives:
            if not await self.link.call(agent.has_parcel, archive.digest):
                size = f"{archive.size / 2**20:.1f} MiB"
                self.listener.say(f"{self.host.label}: sending {archive.title} ({size})")
                await self._send(archive)

    async def _send(self, archive: Parcel) -> None:
        for offset in range(0, archive.size, _CHUNK_BYTES):
            chunk = await asyncio.to_thread(zlib.compress, archive.read(offset, _CHUNK_BYTES), 1)
            await self.link.call(
                agent.take_chunk, archive.digest, offset, chunk, seconds=_TRANSFER_SECONDS
            )
        await self.link.call(agent.unpack, archive.digest, seconds=_TRANSFER_SECONDS)

    def _open_journal(self, ready: messages.Ready) -> Journal:
        host = ready.host
        if earlier := self.lab.run_of(self.part):
            if self.host is not self.part and alike(host, earlier.manifest.host):
                host = earlier.manifest.host
            check_same_setting(earlier.manifest, host, ready.jobs)
        self.lab.hand_over(self.part, self.machine)
        folder = self.lab.folder_of(self.part)
        folder.mkdir(parents=True, exist_ok=True)
        return Journal(folder, host, ready.jobs, self.limits.precision)

    async def _run_block(
        self, measurer: _RemoteMeasurer, journal: Journal, standing: pacing.Standing
    ) -> None:
        job = standing.job
        number, index, tests = standing.first_gap()
        if self.host is not self.part:
            borrowed = Borrowed(job=job.name, round=number, by=self.host.label)
            self.lab.note_borrowed(self.part, borrowed)
        await measurer.tell(messages.RunBlock(job=job.name, round=number, index=index, tests=tests))
        while isinstance(answer := await measurer.hear(), messages.Queued | messages.Results):
            if isinstance(answer, messages.Queued):
                self.listener.say(f"{self.host.label}: taking turns with another `lab run`")
                continue
            for arm, state in answer.states.items():
                journal.note_state(job.name, arm, state)
            for line in answer.lines:
                journal.record(line)
                self.has_recorded = True
                self.listener.advance(self.part.label, journal.run, line)
            # The block is cut short, unless this was its last test.
            if answer.lines[-1].test != tests[-1] and pacing.over_budget(journal.run, self.limits):
                return
