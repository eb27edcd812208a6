"""Shows how far a run is: a live bar on a terminal, and elsewhere a line now and then."""

import math
import sys
import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from specmonkey.measure import pacing
from specmonkey.measure.request import Limits
from specmonkey.printable import one_line
from specmonkey.records import Failure, Job, Measurement, Run

_SECONDS_BETWEEN_DRAWS = 0.25
_SECONDS_BETWEEN_LINES = 20


def say(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


class ProgressLines:
    """A line for each event, and now and then one for the position of each host."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._pause: float = _SECONDS_BETWEEN_LINES
        self._shown_at: dict[str, float] = {}
        self.started = False

    def say(self, text: str) -> None:
        say(text)

    def advance(self, label: str, run: Run, line: Measurement | Failure | None) -> None:
        """`label` names the host, in a lab. At the start there is no `line`."""
        host = label and f"{label}: "
        self.started = True
        if line is None:
            for job in run.manifest.jobs:
                self.say(
                    f"{host}Measuring {job.name} with {job.engine.title}: "
                    f"{len(job.plan.arms)} arms, "
                    f"{len(job.workload.tests)} of its tests, {job.schedule}"
                )
                for test, why in job.workload.skipped.items():
                    self.say(f"{host}{job.name}: {test} is left out: {why}")
            return
        if isinstance(line, Failure):
            self.say(f"{host}{line.job}: {line.test} failed in arm {line.arm}: {line.reason}")
        self._show(label, run, f"{line.job}, round {line.round + 1}, {line.test}")

    def _show(self, label: str, run: Run, place: str, since_line: float = 0) -> None:
        if time.monotonic() - self._shown_at.get(label, -math.inf) >= self._pause:
            self._shown_at[label] = time.monotonic()
            spent, left = pacing.seconds_spent(run), pacing.seconds_left(run, self._limits)
            spent += since_line
            if left is not None and since_line:
                # Past the estimate, nothing is known.
                left = left - since_line if left > since_line else None
            clock = f"{_clock(spent)} spent" if left is None else f"about {_clock(left)} left"
            text = ": ".join(filter(None, [label, clock, place]))
            self._show_position(text, spent, None if left is None else spent + left)

    def _show_position(self, text: str, spent: float, total: float | None) -> None:
        self.say(text)


class ProgressBar(ProgressLines):
    """For a run on this host alone. On a terminal, the position is a bar."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        # No thread redraws it, so that it takes no CPU while an arm is being timed.
        self._bar = Progress(
            BarColumn(bar_width=20),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            auto_refresh=False,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("Starting", total=None)
        if self._console.is_terminal:
            self._pause = _SECONDS_BETWEEN_DRAWS
        self.has_samples = False
        self._line_at = time.monotonic()

    def __call__(self, run: Run, line: Measurement | Failure | None) -> None:
        self.has_samples = bool(run.measurements)
        self._line_at = time.monotonic()
        self.advance("", run, line)
        if line is None:
            self._bar.start()

    def turn(self, run: Run, job: Job, round: int) -> None:
        self._show("", run, f"{job.name}, round {round + 1}", time.monotonic() - self._line_at)

    def say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def _show_position(self, text: str, spent: float, total: float | None) -> None:
        self._bar.update(self._task, description=text, completed=spent, total=total, refresh=True)
        if not self._console.is_terminal:
            self.say(text)

    def close(self) -> None:
        if self._console.is_terminal:
            self._bar.stop()


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
