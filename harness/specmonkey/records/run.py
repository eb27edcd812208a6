"""What a run folder holds: a manifest, and a log with one line for each finished test."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

import pydantic.dataclasses
from pydantic import BaseModel, Field

from specmonkey.catalogue import Prefs
from specmonkey.host import Host
from specmonkey.plan.model import Plan
from specmonkey.records.values import EngineIdentity, NotNegative, Positive
from specmonkey.records.versioned import Versioned

Venue = Literal["shell", "firefox", "command"]
Schedule = Literal["interleaved", "sequential", "official"]
Seconds = Annotated[float, Field(ge=0, le=1e9)]
Count = Annotated[int, Field(ge=0, le=10**12)]
# Where a profile's sample was. `other` is JIT code of no script, and `compiling` is C++.
Tier = Literal["baseline_interpreter", "baseline", "ion", "wasm", "other", "compiling"]

# The least time of the user's own workload that can show a cost. Under it, much of the time is a
# process's start and exit, or the browser's loading of any page.
SHORTEST_MS: dict[Venue, float] = {"shell": 20, "firefox": 50, "command": 10}


class WorkloadIdentity(BaseModel, frozen=True):
    # A suite's name, or the name of the user's file, folder or program.
    name: str
    title: str
    # SHA-256 over its files and its driver.
    digest: str
    tests: list[str]
    # Tests that were asked for and cannot run here, each with the reason.
    skipped: dict[str, str] = {}
    # Why its score is not the suite's official one; empty if it is, or if it has no score.
    unofficial: list[str] = []
    # The command that ran, untimed, before each run of a measured command.
    prepare: str | None = None


class Job(BaseModel, frozen=True):
    """One workload in one venue, on one engine."""

    name: str
    venue: Venue
    workload: WorkloadIdentity
    engine: EngineIdentity
    schedule: Schedule
    plan: Plan
    # Mitigations and presets that were asked for, each with why it cannot be measured here.
    unmeasurable: dict[str, str] = {}
    # The state that each arm read back from the process that ran the workload.
    states: dict[str, Prefs] = {}
    # What the user called the engine.
    engine_name: str | None = None
    # Shared by jobs that differ in their engines, and whose blocks of one number ran as one.
    group: str | None = None
    # Whether each test also ran under Firefox's profiler.
    profiled: bool = False

    @property
    def is_suite(self) -> bool:
        """A suite keeps its own time, whereas the user's script, page or command is timed whole."""
        # Only a suite has the official schedule, and under any other it says why it is unofficial.
        return self.schedule == "official" or bool(self.workload.unofficial)


class Manifest(Versioned, frozen=True):
    specmonkey_version: str
    started: datetime
    host: Host
    jobs: list[Job]
    # The half-width in points that the run aimed for, if it stopped by precision.
    precision: float | None = None
    finished: bool = False
    # How many lines the log had when the run finished, so that a copy cut short is noticed.
    lines: int | None = None

    def group_of(self, job: Job) -> list[Job]:
        """The jobs that take turns with it, and itself."""
        return [each for each in self.jobs if each.group == job.group] if job.group else [job]


@pydantic.dataclasses.dataclass(frozen=True, slots=True)
class Profile:
    """A further run of a test, under the profiler. It counts samples of the page's main thread."""

    # At work, and in none of the tiers.
    outside: Count
    tiers: dict[Tier, Count]
    # In JIT code, for the functions that have most.
    functions: dict[str, Count]
    # A suite's own time, slowed by the profiler. A page's would include the profiler's thread.
    time: Positive | None = None


# A long run has a million of these, and a BaseModel takes over twice the memory.
@pydantic.dataclasses.dataclass(frozen=True, slots=True)
class Sample:
    """One test in one process."""

    # What the suite's own scoring makes of the iterations, in milliseconds: lower is better.
    time: Positive
    # The test's score, if its suite gives one. A suite's score is their geometric mean.
    score: Positive | None = None
    # What `time` was made from, such as JetStream's first, worst and average iterations.
    parts: dict[str, NotNegative] = Field(default_factory=dict)
    # The CPU time of a command and its children, where `time` is wall time.
    cpu: NotNegative | None = None
    # The step of the clock that gave `time`, where the runner knows it.
    tick: Positive | None = None
    # Why this test can show no cost, though it ran, as a clause that follows its name.
    doubt: str | None = None
    # The times of the runs just before this one, which warmed it up and do not count.
    warmups: list[Positive] | None = None
    profile: Profile | None = None
    # Why a profiled job has none here, as a clause that follows the test's name.
    unprofiled: str | None = None


class Measurement(BaseModel, frozen=True):
    """One test in every arm of one block."""

    kind: Literal["measurement"] = "measurement"
    job: str
    round: int
    block: int
    test: str
    # In the order in which the arms took their turns.
    samples: dict[str, Sample]
    # Wall time since the line before, so that a budget holds across a resume.
    seconds: Seconds


class Failure(BaseModel, frozen=True):
    """A test that failed in one arm, and so counts in no arm and no round of its job."""

    kind: Literal["failure"] = "failure"
    job: str
    round: int
    test: str
    arm: str
    reason: str
    seconds: Seconds


@dataclass(frozen=True)
class Run:
    manifest: Manifest
    measurements: list[Measurement]
    failures: list[Failure]

    def rows(self) -> list[dict[str, str | float | None]]:
        """Every sample, flat, as a data frame takes them."""
        return [
            {
                **line.model_dump(include={"job", "round", "block", "test"}),
                "arm": arm,
                "time": sample.time,
                "score": sample.score,
            }
            for line in self.measurements
            for arm, sample in line.samples.items()
        ]
