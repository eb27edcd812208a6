"""Gives each host its part, and decides what becomes of the part of a host that is lost."""

import asyncio
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from specmonkey.errors import UserError
from specmonkey.lab.cargo import Cargo
from specmonkey.lab.cluster import Cluster, cancel_all
from specmonkey.lab.ledger import Ledger, Machine, Part, Undertaking, alike
from specmonkey.lab.link import Link, WorkerLost
from specmonkey.lab.roll import Roll
from specmonkey.lab.shift import Listener, Shift
from specmonkey.measure import pacing
from specmonkey.measure.run_folder import Journal

_TICK_SECONDS = 1
# A host is given up after so many shifts in a row that recorded nothing.
_MAX_STRIKES = 3


@dataclass
class _Progress:
    """Of one part."""

    # It is finished, or has used its budget.
    over: bool = False
    idle_since: float = field(default_factory=time.monotonic)
    strikes: Counter[Machine] = field(default_factory=Counter)
    trouble: str = "no worker of it is there"


class Coordinator:
    def __init__(
        self,
        undertaking: Undertaking,
        ledger: Ledger,
        cargo: Cargo,
        cluster: Cluster,
        listener: Listener,
    ) -> None:
        self._site = undertaking.site
        self._limits = undertaking.request.limits
        self._ledger = ledger
        self._cargo = cargo
        self._launchers = cluster.launchers
        self._listener = listener
        self._roll = Roll(cluster.client, listener.say)
        self._started = time.monotonic()
        self._progress: dict[str, _Progress] = defaultdict(_Progress)
        self._shifts: dict[asyncio.Task[None], Shift] = {}
        self._turns: dict[str | None, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._given_up: dict[str, str] = {}

    async def run(self) -> dict[str, str]:
        """Returns the hosts whose part is not done, each with the reason."""
        for part in self._ledger.parts:
            self._progress[part.label].over = self._was_finished(part)
        try:
            while await self._tick():
                pass
        finally:
            await cancel_all(list(self._shifts))
        return self._troubles()

    def _troubles(self) -> dict[str, str]:
        names = {part.machine.name for part in self._ledger.parts}
        troubles = {name: why for name, why in self._given_up.items() if name not in names}
        for part in self._ledger.parts:
            progress = self._progress[part.label]
            if not progress.over:
                troubles[part.label] = self._given_up.get(part.machine.name, progress.trouble)
        if self._is_short_of_hosts():
            troubles["--expect"] = f"{len(self._ledger.parts)} of {self._site.expect} hosts joined"
        return troubles

    def _was_finished(self, part: Part) -> bool:
        run = self._ledger.run_of(part)
        if not run or pacing.next_round(run, self._limits):
            return False
        manifest, folder = run.manifest, self._ledger.folder_of(part)
        Journal(folder, manifest.host, manifest.jobs, self._limits.precision).finish()
        return True

    async def _tick(self) -> bool:
        """False once there is nothing to do or to wait for."""
        # Asked before the roll, so that a worker that joins in between is in one or the other.
        starting = any(launcher.awaited for launcher in self._launchers)
        for launcher in self._launchers:
            if launcher.failure and launcher.name not in self._given_up:
                self._given_up[launcher.name] = launcher.failure
                self._listener.say(f"{launcher.name}: {launcher.failure}")
        for task in [task for task in self._shifts if task.done()]:
            self._end_shift(task)
        present = await self._roll.call()
        for machine, links in present.items():
            own = self._ledger.part_of(machine, present)
            busy = any(shift.machine == machine for shift in self._shifts.values())
            if not busy and (part := self._next_part(own, starting)):
                self._begin_shift(part, own, links)
        if self._shifts:
            await asyncio.wait(self._shifts, timeout=_TICK_SECONDS, return_when="FIRST_COMPLETED")
            return True
        expecting = self._is_short_of_hosts() and self._within_wait(self._started)
        if starting or expecting or any(map(self._is_awaited, self._ledger.parts)):
            await asyncio.sleep(_TICK_SECONDS / 4)
            return True
        # A wait may have ended since the hosts were offered their parts.
        owners = (self._ledger.part_of(machine, present) for machine in present)
        return any(self._next_part(own, starting) for own in owners)

    def _is_short_of_hosts(self) -> bool:
        return self._site.scheduler is not None and len(self._ledger.parts) < self._site.expect

    def _within_wait(self, since: float) -> bool:
        return time.monotonic() < since + self._site.wait

    def _is_open_to(self, part: Part, machine: Machine) -> bool:
        progress = self._progress[part.label]
        taken = any(shift.part is part for shift in self._shifts.values())
        return not (progress.over or taken) and progress.strikes[machine] < _MAX_STRIKES

    def _is_awaited(self, part: Part) -> bool:
        """Whether its own host may yet come back for it."""
        since = self._progress[part.label].idle_since
        return self._is_open_to(part, part.machine) and self._within_wait(since)

    def _next_part(self, own: Part, starting: bool) -> Part | None:
        if self._is_open_to(own, own.machine):
            return own
        if starting or not (self._site.stand_ins and self._progress[own.label].over):
            return None
        orphans = (
            part
            for part in self._ledger.parts
            if self._is_open_to(part, own.machine) and not self._is_awaited(part)
        )
        return next((part for part in orphans if self._can_stand_in(own, part)), None)

    def _can_stand_in(self, own: Part, part: Part) -> bool:
        mine, theirs = self._ledger.run_of(own), self._ledger.run_of(part)
        # With no round of its own, the part would bear the name of a host that it says nothing of.
        if not (mine and theirs and any(each.rounds >= 1 for each in pacing.standings(theirs))):
            return False
        return alike(mine.manifest.host, theirs.manifest.host)

    def _begin_shift(self, part: Part, own: Part, links: list[Link]) -> None:
        machine = own.machine
        if part is not own:
            self._listener.say(f"{part.label}: {own.label} is alike, and runs its remaining rounds")
        # A worker that hangs may still be on the roll, so each new try takes the next.
        link = links[self._progress[part.label].strikes[machine] % len(links)]
        shift = Shift(
            ledger=self._ledger,
            cargo=self._cargo,
            limits=self._limits,
            listener=self._listener,
            part=part,
            host=own,
            machine=machine,
            link=link,
            turn=self._turns[machine.boot_id or machine.name],
        )
        self._shifts[asyncio.create_task(shift.run())] = shift

    def _end_shift(self, task: asyncio.Task[None]) -> None:
        shift = self._shifts.pop(task)
        progress = self._progress[shift.part.label]
        try:
            task.result()
        except WorkerLost as loss:
            strikes = 0 if shift.has_recorded else progress.strikes[shift.machine] + 1
            trouble = f"lost: {loss}"
        except UserError as refusal:
            strikes, trouble = _MAX_STRIKES, f"{refusal.cause} {refusal.remedy}"
        else:
            progress.over = True
            return
        progress.strikes[shift.machine] = strikes
        if shift.host is shift.part:
            progress.idle_since, progress.trouble = time.monotonic(), trouble
        self._listener.say(f"{shift.host.label}: {trouble}")
