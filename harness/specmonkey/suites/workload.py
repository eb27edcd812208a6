"""A workload that is ready to run: where its files are, and how to drive it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from specmonkey.projects import Program
from specmonkey.records import WorkloadIdentity


@dataclass(frozen=True)
class Workload:
    identity: WorkloadIdentity
    # For a script or a page, each test is the name of a file in `root`.
    kind: Literal["suite", "script", "page", "command"]
    # The shell's working folder, and all that the server may serve.
    root: Path
    # A suite's driver, and what it finds in `harness.options`.
    driver: Path | None = None
    options: dict[str, JsonValue] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    # By test, for scripts in the shell.
    programs: dict[str, Program] = field(default_factory=dict)
