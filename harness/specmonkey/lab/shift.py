"""One worker's stretch of work on one part: from shipping the files to the last round."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Protocol

from specmonkey.lab import agent, messages
from specmonkey.lab.cargo import Cargo
from specmonkey.lab.ledger import Borrowed, Ledger, Machine, Part, alike
from specmonkey.lab.link import Conversation, Link
from specmonkey.measure import pacing
from specmonkey.measure.request import Limits
from specmonkey.measure.run_folder import Journal, check_same_setting
from specmonkey.records import Failure, Measurement, Run


class Listener(Protocol):
    def say(self, text: str) -> None: ...

    def advance(self, label: str, run: Run, line: Measurement | Failure | None) -> None:
        """Told of a part's run so far, and of the line just written; at the start there is none."""


@dataclass
class Shift:
    ledger: Ledger
    cargo: Cargo
    limits: Limits
    listener: Listener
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
        talk = Conversation(self.link)
        async with contextlib.AsyncExitStack() as stack:
            async with self.turn:
                await self._ship()
                await stack.enter_async_context(talk.opened(self.cargo.harness))
                await talk.tell(self.cargo.set_up)
                ready = await talk.hear()
            assert isinstance(ready, messages.Ready)
            journal = self._open_journal(ready)
            self.listener.advance(self.part.label, journal.run, None)
            while standing := pacing.next_round(journal.run, self.limits):
                if pacing.over_budget(journal.run, self.limits):
                    return
                async with self.turn:
                    await self._run_block(talk, journal, standing)
            journal.finish()

    async def _ship(self) -> None:
        for parcel in self.cargo.parcels:
            if not await self.link.call(agent.has_parcel, parcel.digest):
                size = f"{parcel.size / 2**20:.1f} MiB"
                self.listener.say(f"{self.host.label}: sending {parcel.title} ({size})")
                await self.link.deliver(parcel)

    def _open_journal(self, ready: messages.Ready) -> Journal:
        host = ready.host
        if earlier := self.ledger.run_of(self.part):
            if self.host is not self.part and alike(host, earlier.manifest.host):
                host = earlier.manifest.host
            check_same_setting(earlier.manifest, host, ready.jobs)
        self.ledger.hand_over(self.part, self.machine)
        folder = self.ledger.folder_of(self.part)
        folder.mkdir(parents=True, exist_ok=True)
        return Journal(folder, host, ready.jobs, self.limits.precision)

    async def _run_block(
        self, talk: Conversation, journal: Journal, standing: pacing.Standing
    ) -> None:
        job = standing.job
        number, index, tests = standing.first_gap()
        if self.host is not self.part:
            borrowed = Borrowed(job=job.name, round=number, by=self.host.label)
            self.ledger.note_borrowed(self.part, borrowed)
        await talk.tell(messages.RunBlock(job=job.name, round=number, index=index, tests=tests))
        while isinstance(answer := await talk.hear(), messages.Queued | messages.Results):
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
