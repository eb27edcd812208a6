"""What the coordinator and a host's measuring process tell each other, as lines of JSON."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from specmonkey.catalogue import Prefs
from specmonkey.host import Host
from specmonkey.measure.request import MeasureRequest
from specmonkey.records import Failure, Job, Measurement


class JobOrder(BaseModel, frozen=True):
    """A request for one job. Its files are given by their path in the host's `received_dir`."""

    request: MeasureRequest
    workload: str | None = None
    suite_dir: str | None = None
    engine: str | None = None
    # By its path in the host's cache, where it spares the host a compiler.
    programs: dict[str, str] = {}


class SetUp(BaseModel, frozen=True):
    """The first order. The answer is `Ready` or `Refusal`."""

    jobs: list[JobOrder]


class RunBlock(BaseModel, frozen=True):
    job: str
    round: int
    index: int
    tests: list[str]


class Ready(BaseModel, frozen=True):
    kind: Literal["ready"] = "ready"
    host: Host
    jobs: list[Job]


class Queued(BaseModel, frozen=True):
    """Another run has the machine. The block begins when that one's ends."""

    kind: Literal["queued"] = "queued"


class Results(BaseModel, frozen=True):
    kind: Literal["results"] = "results"
    lines: list[Measurement | Failure]
    # By arm, as read back.
    states: dict[str, Prefs]


class BlockDone(BaseModel, frozen=True):
    kind: Literal["done"] = "done"


class Refusal(BaseModel, frozen=True):
    kind: Literal["refusal"] = "refusal"
    cause: str
    remedy: str


Answer = Ready | Queued | Results | BlockDone | Refusal
ANSWER: TypeAdapter[Answer] = TypeAdapter(Annotated[Answer, Field(discriminator="kind")])
