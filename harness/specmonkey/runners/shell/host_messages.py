"""What `host.js` has told of one run."""

import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, Json, TypeAdapter

from specmonkey import catalogue
from specmonkey.runners.protocol import WorkloadFailure, differences, parse_sample
from specmonkey.runners.shell.script import Script


class _State(BaseModel):
    kind: Literal["state"]
    # From a patched shell, and from a stock one.
    spectre: dict[str, Any] | None = None
    jit_options: dict[str, int] = Field({}, alias="jitOptions")
    # Those outside the catalogue.
    prefs: dict[str, Any]

    def by_pref(self) -> dict[str, object]:
        if self.spectre is not None:
            own = {f"spectre.{name}": value for name, value in self.spectre.items()}
        else:
            own = {**catalogue.in_jit_options(self.jit_options), catalogue.UPSTREAM_CODEGEN: True}
        return {**own, **self.prefs}


class _Sample(BaseModel):
    kind: Literal["sample"]
    test: str
    sample: Json[Any]
    readings: int
    # From the first reading to the last.
    elapsed: float


class _Failed(BaseModel):
    kind: Literal["failed"]
    reason: str


class _Plain(BaseModel):
    kind: Literal["clock", "checkpoint", "finished"]


_Message = _State | _Sample | _Failed | _Plain
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="kind")])


class Span(NamedTuple):
    """From a driver's first reading of the clock to its last."""

    readings: int
    # Its length over the time that the test reports: for Octane, the number of iterations.
    scale: float


@dataclass
class HostMessages:
    script: Script
    # The shell's working folder, which may be a stand-in for the script's.
    folder: Path
    # By pref, before the script began.
    state: dict[str, object] | None = None
    # How the script changed that, if it ever did.
    change: str | None = None
    failure: str | None = None
    has_finished: bool = False
    # By test, whatever its driver reported.
    reported: dict[str, object] = field(default_factory=dict)
    spans: dict[str, Span] = field(default_factory=dict)

    def note(self, line: bytes) -> str | None:
        """Gives the message's kind. A line that is none has only the marker in common with one."""
        try:
            message = _MESSAGE.validate_python(json.loads(line.decode(errors="replace")))
        except ValueError:
            return None
        match message:
            case _State() if self.state is None:
                self.state = message.by_pref()
            case _State() if self.state and not self.change:
                changed = differences(self.state, message.by_pref())
                self.change = f"changed its own settings as it ran: {changed}"
            case _Sample():
                self._note_sample(message)
            case _Failed():
                self.failure = self.failure or self.in_users_terms(message.reason)
            case _Plain(kind="finished"):
                self.has_finished = True
        return message.kind

    def _note_sample(self, message: _Sample) -> None:
        self.reported[message.test] = message.sample
        if message.elapsed > 0:
            with contextlib.suppress(WorkloadFailure):
                scale = message.elapsed / parse_sample(message.sample).time
                self.spans[message.test] = Span(message.readings, scale)

    def in_users_terms(self, text: str) -> str:
        """One line, which names the user's files and no folder: a run is shared with others."""
        if program := self.script.program:
            text = program.translate(text)
        text = text.replace(f"{self.folder}/", "").encode(errors="replace").decode()
        return " ".join(text.split())
