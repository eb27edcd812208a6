"""Shows how far a run is: a live bar on a terminal, and a line now and then elsewhere."""

import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from specmonkey.measure import pacing
from specmonkey.measure.request import Limits
from specmonkey.records import Failure, Job, Measurement, Run

_SECONDS_BETWEEN_DRAWS = 0.25
_SECONDS_BETWEEN_LINES = 20


class MeasureProgress:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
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
        self._shown_at = float("-inf")
        self.started = False
        self.has_samples = False

    def __call__(self, run: Run, line: Measurement | Failure | None) -> None:
        self.has_samples = bool(run.measurements)
        if line is None:
            self._announce(run)
            return
        if isinstance(line, Failure):
            self._say(complaint(line))
        live = self._console.is_terminal
        pause = _SECONDS_BETWEEN_DRAWS if live else _SECONDS_BETWEEN_LINES
        if time.monotonic() - self._shown_at < pause:
            return
        self._shown_at = time.monotonic()
        spent, left = pacing.seconds_spent(run), pacing.seconds_left(run, self._limits)
        text = position(line, spent, left)
        total = None if left is None else spent + left
        self._bar.update(self._task, description=text, completed=spent, total=total, refresh=True)
        if not live:
            self._say(text)

    def _announce(self, run: Run) -> None:
        for job in run.manifest.jobs:
            self._say(announcement(job))
        self.started = True
        self._bar.start()

    def _say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def close(self) -> None:
        if self._console.is_terminal:
            self._bar.stop()


def announcement(job: Job) -> str:
    return (
        f"Measuring {job.name} on {job.engine.title}: {len(job.plan.arms)} arms, "
        f"{len(job.workload.tests)} of its tests, {job.schedule}"
    )


def complaint(line: Failure) -> str:
    return f"{line.job}: {line.test} failed in arm {line.arm}: {line.reason}"


def position(line: Measurement | Failure, spent: float, left: float | None) -> str:
    clock = f"{_clock(spent)} spent" if left is None else f"about {_clock(left)} left"
    return f"{clock}: {line.job}, round {line.round + 1}, {line.test}"


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
