"""A process that holds the kernels of one arm, and runs one when told."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from specmonkey.build import ensure_program
from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.micro.uses import NATIVE_ARMS, SHELL_ARMS
from specmonkey.paths import project_dir
from specmonkey.plan.model import Arm
from specmonkey.runners.child import Child, check_kernel_state, controls_for
from specmonkey.runners.shell.engine import Shell
from specmonkey.runners.shell.launch import MARKER, ON_MAIN_THREAD, Launch
from specmonkey.runners.shell.process import ShellProcess
from specmonkey.runners.shell.script import Script
from specmonkey.runners.workspace import Workspace

_KERNELS = project_dir() / "benchmarks/micro"
# Without entry in mid-loop, a kernel that ends in Ion has run there from its start.
_SHELL_FLAGS = (*ON_MAIN_THREAD, "--fast-warmup", "--ion-osr=off")
_ANSWER_SECONDS = 30
_REMEDY = "Use the shell that `specmonkey build shell` makes, on a machine that is not overloaded."


def ensure_native_program() -> Path:
    return ensure_program("micro", sorted(_KERNELS.glob("*.[chS]")))


class Bench:
    def __init__(self, arm: Arm, child: Child, shell_state: Prefs | None = None) -> None:
        self.child = child
        self._arm = arm
        # By kernel, in one turn of its loop.
        self.steps: dict[str, int] = self._answer("Its start")["steps"]
        self.state = shell_state or check_kernel_state(arm, child.kernel_state())

    def run(self, kernel: str, turns: int) -> None:
        self.child.send(f"{kernel} {turns}")
        self._answer(f"Kernel {kernel}")

    def finish(self) -> None:
        """Lets it exit by itself, as the shell must to write its counts."""
        self.child.end_input()
        self.child.wait(time.monotonic() + _ANSWER_SECONDS)

    def _answer(self, subject: str) -> dict[str, Any]:
        child = self.child
        line = child.read_message(MARKER.encode(), time.monotonic() + _ANSWER_SECONDS)
        if line:
            answer: dict[str, Any] = json.loads(line)
            if not (failure := answer.get("failure")):
                return answer
        else:
            failure = "did not answer" if child.exit_code is None else child.how_it_ended()
        raise UserError(f"{subject} failed in arm '{self._arm.name}': it {failure}.", _REMEDY)


@dataclass(frozen=True)
class Benches:
    shell: Shell
    program: Path
    workspace: Workspace

    @contextlib.contextmanager
    def start(
        self, name: str, kernels: Sequence[str], placement_seed: int, *flags: str
    ) -> Iterator[Bench]:
        arm = Arm(name=name, prefs=(NATIVE_ARMS | SHELL_ARMS)[name])
        if name in NATIVE_ARMS:
            child = Child(
                [str(self.program), MARKER, str(placement_seed)],
                folder=self.workspace.scratch,
                environment=self.workspace.environment,
                restrict=controls_for(arm.prefs),
            )
            with contextlib.closing(child):
                yield Bench(arm, child)
            return
        settings = self.shell.settings(arm, placement_seed)
        arguments = [*flags, str(_KERNELS / "kernels.js"), MARKER, *kernels]
        launch = Launch(
            self.shell.path,
            Script(name, self.workspace.scratch, arguments),
            first_flags=_SHELL_FLAGS,
            waits=True,
        )
        with contextlib.closing(ShellProcess(launch, settings, self.workspace)) as process:
            state = process.read_back()
            process.child.send("go")
            yield Bench(arm, process.child, state)
