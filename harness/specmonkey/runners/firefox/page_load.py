"""Decides, from the probe's pulses, when one load of a page is over and what it cost."""

from pydantic import BaseModel

from specmonkey.runners.protocol import WorkloadFailure

# All times are in milliseconds.
# How long a page that does no work is waited for, if something may yet wake it.
PATIENCE = 10_000
RESTLESS = 30_000
_REST = 500
# CPU time in one pulse. Below the first is the browser's housekeeping, and below the second an
# animation's or a clock's, which may go on for ever.
_STIRRING = 3
_WORKING = 10
# A timer this short that outlasts our patience has fired several times, and done no work.
_HEARTBEAT = 2_000


class Pulse(BaseModel):
    """From a process that holds the page, or one of its workers."""

    pid: int
    # CPU time on all threads, and time passed, since its last pulse.
    used: int
    elapsed: float
    # None in a process other than the top document's.
    is_loaded: bool | None
    # The delay of the next timer of each window and worker.
    timers: list[int]
    is_animating: bool
    has_workers: bool
    # All that Firefox has started for the page's site, with 0 for one that has no id yet.
    pids: list[int]


class Load:
    """Its cost is the CPU time of all the page's processes. Waiting adds none."""

    def __init__(self, patience: float | None = None, *, grace: float = 0) -> None:
        """`grace` is added to the time for which the page may work."""
        self.cost = 0
        # The time from the document's start to the end of what `cost` covers.
        self.duration = 0.0
        # Why there may be work that `cost` lacks.
        self.doubt: str | None = None
        # The patience that another load of this page needs.
        self.patience_needed = float(PATIENCE)
        self._patience = patience or PATIENCE
        self._longest_work = RESTLESS + grace
        self._latest: dict[int, Pulse] = {}
        self._now = 0.0
        self._used = 0
        self._used_before = 0
        self._loaded_at: float | None = None
        self._was_expecting = True
        self._longest_pause = 0.0
        # When each was last seen, with the CPU time until then.
        self._work = self._activity = (0.0, 0)

    def ends_with(self, pulse: Pulse, *, is_being_served: bool) -> bool:
        self._latest[pulse.pid] = pulse
        self._used += pulse.used
        if pulse.is_loaded is None:
            return False
        others = [self._latest.get(pid) for pid in pulse.pids if pid != pulse.pid]
        pulses = [pulse, *filter(None, others)]
        timers = [delay for each in pulses for delay in each.timers]
        is_expecting = (
            is_being_served
            # A process that is still starting, for a shared worker.
            or None in others
            or any(each.is_animating for each in pulses)
            or any(delay <= PATIENCE for delay in timers)
        )
        self._advance(pulse, is_expecting)
        # A worker may sleep in Atomics.wait, which sets no timer.
        return self._is_over(timers, may_wake=any(each.has_workers for each in pulses))

    def _advance(self, pulse: Pulse, is_expecting: bool) -> None:
        pause = self._now - self._work[0]
        self._now += pulse.elapsed
        used, self._used_before = self._used - self._used_before, self._used
        is_working = used >= _WORKING or self._loaded_at is None or not pulse.is_loaded
        if self._loaded_at is None and pulse.is_loaded:
            self._loaded_at = self._now
        if is_working:
            self._longest_pause = max(self._longest_pause, pause)
            self._work = (self._now, self._used)
            if self._loaded_at is not None and self._now - self._loaded_at > self._longest_work:
                raise WorkloadFailure(
                    f"was still at work {RESTLESS / 1000:g} s after it had loaded"
                )
        if is_working or used >= _STIRRING or is_expecting or self._was_expecting:
            self._activity = (self._now, self._used)
        self._was_expecting = is_expecting

    def _is_over(self, timers: list[int], *, may_wake: bool) -> bool:
        is_at_rest = self._now - self._activity[0] >= _REST
        is_out_of_patience = self._now - self._work[0] >= self._patience
        if not (is_out_of_patience or (is_at_rest and not may_wake)):
            return False
        # What never rests ends with its last work, or the wait would dilute the cost.
        self.duration, self.cost = self._activity if is_at_rest else self._work
        if is_out_of_patience:
            pause = max(self._longest_pause, self.duration - self._work[0])
            self.patience_needed = min(PATIENCE, 1.5 * pause + 2 * _REST)
        if (delay := max(timers, default=0)) > _HEARTBEAT:
            self.doubt = (
                f"left a timer of {delay / 1000:.0f} s waiting, whose work was not timed. "
                f"Clear it, or let the page's last timer fire within {PATIENCE / 1000:g} s"
            )
        return True
