"""One thing for the shell to run, wherever it came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from specmonkey.projects.bundles import Position
from specmonkey.projects.program import Program

# The compiler that gives each wasm tier.
WASM_FLAGS = {
    "wasm-baseline": "--wasm-compiler=baseline",
    "wasm-ion": "--wasm-compiler=optimizing",
}


def unless_zero(status: int, ending: str, errors: str) -> str | None:
    return ending if status else None


@dataclass(frozen=True)
class Driver:
    """A suite's driver, and what it finds in `harness`."""

    path: Path
    tests: Sequence[str]
    options: Mapping[str, JsonValue]
    # If set, the driver's readings of the clock are counted, and the shell ends at this one.
    stop_at_reading: int | None = None


@dataclass(frozen=True)
class Script:
    """A user's program, a suite's driver, or else whatever `arguments` tell the shell to run."""

    name: str
    # The shell's working folder.
    folder: Path
    arguments: Sequence[str] = ()
    variant: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    program: Program | None = None
    driver: Driver | None = None
    # From the exit status, the shell's last words and its standard error: why it failed, if so.
    failure: Callable[[int, str, str], str | None] = unless_zero
    # Why it is not to be run at all.
    left_out: str | None = None
    # Whether to run it again with the wasm compiler that it did not reach.
    wants_both_wasm_tiers: bool = False
    # Flags for the instrument that watches this run. Its own arguments cannot overrule them.
    fixed_flags: Sequence[str] = ()

    @property
    def refusal(self) -> str | None:
        """Why it fails before any shell is started."""
        return self.program.failure if self.program else None

    def locate(self, file: str, line: int, column: int = 0) -> Position:
        """Where a place that the shell names lies in the sources, from `folder` if it is there."""
        if not self.program:
            return Position(file, line)
        position = self.program.locate(file, line, column)
        # It may have run in a copy of its folder, whose path ends in that folder's.
        _, folder, rest = position.file.partition(f"{self.folder.resolve()}/")
        return position._replace(file=f"./{rest.removeprefix('./')}") if folder else position
