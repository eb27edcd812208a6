"""Gives each host its part, and decides what becomes of the part of a host that is lost."""

import asyncio
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from specmonkey.errors import UserError
from specmonkey.grouping import collected
from specmonkey.lab import agent
from specmonkey.lab.assignment import Assignment, LabListener
from specmonkey.lab.folder import LabFolder, LabRequest, Machine, Part, alike
from specmonkey.lab.payload import Payload
from specmonkey.lab.transport.cluster import Cluster, Link, WorkerLost, cancel_all
from specmonkey.measure import pacing
from specmonkey.measure.run_folder import Journal

_TICK_SECONDS = 1
# A host is given up after so many assignments in a row that recorded nothing.
_MAX_FAILURES = 3


@dataclass
class _Progress:
    """Of one part."""

    # It is finished, or has used its budget.
    over: bool = False
    idle_since: float = field(default_factory=time.monotonic)
    failures: Counter[Machine] = field(default_factory=Counter)
    trouble: str = "no worker of it is there"


class Coordinator:
    def __init__(
        self,
        asked: LabRequest,
        lab: LabFolder,
        payload: Payload,
        cluster: Cluster,
        listener: LabListener,
    ) -> None:
        self._options = asked.site
        self._limits = asked.request.limits
        self._lab = lab
        self._payload = payload
        self._cluster = cluster
        self._listener = listener
        # A worker that cannot be used has no machine.
        self._machines: dict[Link, Machine | None] = {}
        self._started = time.monotonic()
        self._progress: dict[str, _Progress] = defaultdict(_Progress)
        self._running: dict[asyncio.Task[None], Assignment] = {}
        self._turns: dict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._given_up: dict[str, str] = {}

    async def run(self) -> dict[str, str]:
        """Returns the hosts whose part is not done, each with the reason."""
        for part in self._lab.parts:
            self._progress[part.label].over = self._was_finished(part)
        try:
            while await self._tick():
                pass
        finally:
            await cancel_all(list(self._running))
        return self._troubles()

    def _troubles(self) -> dict[str, str]:
        names = {part.machine.name for part in self._lab.parts}
        troubles = {name: why for name, why in self._given_up.items() if name not in names}
        for part in self._lab.parts:
            progress = self._progress[part.label]
            if not progress.over:
                troubles[part.label] = self._given_up.get(part.machine.name, progress.trouble)
        if self._is_short_of_hosts():
            troubles["--expect"] = f"{len(self._lab.parts)} of {self._options.expect} hosts joined"
        return troubles

    def _was_finished(self, part: Part) -> bool:
        run = self._lab.run_of(part)
        if not run or pacing.next_round(run, self._limits):
            return False
        manifest, folder = run.manifest, self._lab.folder_of(part)
        Journal(folder, manifest.host, manifest.jobs, self._limits.precision).finish()
        return True

    async def _tick(self) -> bool:
        """False once there is nothing to do or to wait for."""
        # Asked first, so that a worker that joins in between is either starting or present.
        starting = any(launcher.awaited for launcher in self._cluster.launchers)
        for launcher in self._cluster.launchers:
            if launcher.failure and launcher.name not in self._given_up:
                self._given_up[launcher.name] = launcher.failure
                self._listener.say(f"{launcher.name}: {launcher.failure}")
        for task in [task for task in self._running if task.done()]:
            self._take_back(task)
        present = await self._find_machines()
        for machine, links in present.items():
            own = self._lab.part_of(machine, present)
            busy = any(work.machine == machine for work in self._running.values())
            if not busy and (part := self._next_part(own, starting)):
                self._assign(part, own, links)
        if self._running:
            await asyncio.wait(self._running, timeout=_TICK_SECONDS, return_when="FIRST_COMPLETED")
            return True
        expecting = self._is_short_of_hosts() and self._within_wait(self._started)
        if starting or expecting or any(map(self._is_awaited, self._lab.parts)):
            await asyncio.sleep(_TICK_SECONDS / 4)
            return True
        # A wait may have ended since the hosts were offered their parts.
        owners = (self._lab.part_of(machine, present) for machine in present)
        return any(self._next_part(own, starting) for own in owners)

    async def _find_machines(self) -> dict[Machine, list[Link]]:
        links = await self._cluster.links()
        await asyncio.gather(*(self._meet(link) for link in links if link not in self._machines))
        return collected((machine, link) for link in links if (machine := self._machines[link]))

    async def _meet(self, link: Link) -> None:
        try:
            said = await link.call(agent.introduce)
            if said.pop("protocol") != agent.PROTOCOL:
                raise WorkerLost("it has another version of specmonkey")
            self._machines[link] = Machine(**said)
        except WorkerLost as reason:
            self._machines[link] = None
            self._listener.say(f"The worker at {link.address} is not used: {reason}")

    def _is_short_of_hosts(self) -> bool:
        return self._options.scheduler is not None and len(self._lab.parts) < self._options.expect

    def _within_wait(self, since: float) -> bool:
        return time.monotonic() < since + self._options.wait

    def _is_open_to(self, part: Part, machine: Machine) -> bool:
        progress = self._progress[part.label]
        taken = any(work.part is part for work in self._running.values())
        return not (progress.over or taken) and progress.failures[machine] < _MAX_FAILURES

    def _is_awaited(self, part: Part) -> bool:
        """Whether its own host may yet come back for it."""
        since = self._progress[part.label].idle_since
        return self._is_open_to(part, part.machine) and self._within_wait(since)

    def _next_part(self, own: Part, starting: bool) -> Part | None:
        if self._is_open_to(own, own.machine):
            return own
        if starting or not (self._options.stand_ins and self._progress[own.label].over):
            return None
        orphans = (
            part
            for part in self._lab.parts
            if self._is_open_to(part, own.machine) and not self._is_awaited(part)
        )
        return next((part for part in orphans if self._can_stand_in(own, part)), None)

    def _can_stand_in(self, own: Part, part: Part) -> bool:
        mine, theirs = self._lab.run_of(own), self._lab.run_of(part)
        # With no round of its own, the part would bear the name of a host that it says nothing of.
        if not (mine and theirs and any(each.rounds >= 1 for each in pacing.standings(theirs))):
            return False
        return alike(mine.manifest.host, theirs.manifest.host)

    def _assign(self, part: Part, own: Part, links: list[Link]) -> None:
        machine = own.machine
        if part is not own:
            self._listener.say(f"{part.label}: {own.label} is alike, and runs its remaining rounds")
        # A worker that hangs may still be listed, so each new try takes the next.
        link = links[self._progress[part.label].failures[machine] % len(links)]
        work = Assignment(
            lab=self._lab,
            payload=self._payload,
            limits=self._limits,
            listener=self._listener,
            part=part,
            host=own,
            machine=machine,
            link=link,
            turn=self._turns[machine.boot_id or machine.name],
        )
        self._running[asyncio.create_task(work.run())] = work

    def _take_back(self, task: asyncio.Task[None]) -> None:
        work = self._running.pop(task)
        progress = self._progress[work.part.label]
        try:
            task.result()
        except WorkerLost as loss:
            failures = 0 if work.has_recorded else progress.failures[work.machine] + 1
            trouble = f"lost: {loss}"
        except UserError as refusal:
            failures, trouble = _MAX_FAILURES, f"{refusal.cause} {refusal.remedy}"
        else:
            progress.over = True
            return
        progress.failures[work.machine] = failures
        if work.host is work.part:
            progress.idle_since, progress.trouble = time.monotonic(), trouble
        self._listener.say(f"{work.host.label}: {trouble}")
