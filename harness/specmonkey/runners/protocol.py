"""What the scheduler asks of a runner. It knows nothing else about shells or browsers."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Protocol

from pydantic import TypeAdapter, ValidationError

from specmonkey import catalogue
from specmonkey.catalogue import Prefs, PrefValue
from specmonkey.errors import UserError
from specmonkey.plan.model import Arm
from specmonkey.records import EngineIdentity, Sample


class Stop(Enum):
    """Why a worker handed the CPU back."""

    SLICE_ENDED = auto()
    # It waits until every other arm has stopped at one too.
    CHECKPOINT = auto()
    FINISHED = auto()


class WorkloadFailure(Exception):
    """The test under way threw, crashed or gave no usable time. The message says which."""


class Worker(Protocol):
    """One arm. After its first `begin`, it uses no CPU between calls."""

    # What the process that runs the workload reported, once that has been checked.
    state: Prefs
    # By test, as they come since the last `begin`.
    samples: dict[str, Sample]

    def begin(self, tests: Sequence[str]) -> None:
        """Drops any work under way, even after a failure, and gets ready to run `tests`."""

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        """Runs to the next checkpoint or the end, or for one slice if it may be pre-empted.

        After `limit_seconds` it returns SLICE_ENDED in any case, and the scheduler calls it hung.
        """


class Runner(Protocol):
    engine: EngineIdentity
    # How many arms may be alive at once.
    max_live_arms: int

    def launch(self, arm: Arm, placement_seed: int) -> AbstractContextManager[Worker]: ...


def differences(expected: Mapping[str, object], found: Mapping[str, object]) -> str:
    """In words. Empty if there is none."""
    return "; ".join(
        f"{name} is {str(found.get(name, 'missing')).lower()}, not {str(value).lower()}"
        for name, value in expected.items()
        if found.get(name) != value
    )


def check_state(arm: Arm, expected: Mapping[str, PrefValue], found: Mapping[str, object]) -> Prefs:
    """Returns the state in force, or stops the run if it is not what the arm asked for."""
    if found.get(catalogue.CPU_NEEDS_UNBOX_MASKING) and catalogue.UNBOX_MASKING in expected:
        expected = catalogue.where_cpu_needs_unbox_masking(expected)
    if wrong := differences(expected, found):
        raise UserError(
            f"Arm '{arm.name}' did not take effect in the process that runs the workload: {wrong}.",
            "No sample of it was kept. Remove what overrides these settings (another pref of "
            "this arm, a policy or AutoConfig file, a wrapper around the engine) and run again.",
        )
    return dict(expected)


def parse_sample(reported: object) -> Sample:
    """A driver's result, or a failure that names what is wrong with it."""
    try:
        return TypeAdapter(Sample).validate_python(reported)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"])) or "time"
        wanted = "positive, finite" if field in ("time", "score") else "usable"
        raise WorkloadFailure(f"gave no {wanted} {field}: {reported}") from error
