"""A running shell: the one place that starts it, reads its state back and says how it failed."""

import contextlib
import time
from dataclasses import replace
from pathlib import Path

from specmonkey.catalogue import Prefs
from specmonkey.errors import UserError
from specmonkey.paths import project_dir
from specmonkey.runners.child import Child
from specmonkey.runners.protocol import check_state
from specmonkey.runners.shell.engine import Settings
from specmonkey.runners.shell.host_messages import HostMessages
from specmonkey.runners.shell.launch import MARKER, Launch
from specmonkey.runners.view import own_view
from specmonkey.runners.workspace import Workspace

_START_SECONDS = 60


def _is_the_users(driver: Path) -> bool:
    return not driver.is_relative_to(project_dir() / "benchmarks")


class ShellProcess:
    def __init__(self, launch: Launch, settings: Settings, workspace: Workspace) -> None:
        self._script = script = launch.script
        self._settings = settings
        launch = replace(launch, first_flags=[*launch.first_flags, *settings.flags])
        with contextlib.ExitStack() as held:
            view = None
            if script.program or (script.driver and _is_the_users(script.driver.path)):
                view = held.enter_context(own_view(script.folder, workspace))
            self.messages = HostMessages(script, view.folder if view else script.folder)
            self.child = Child(
                launch.command(settings.foreign),
                folder=script.folder,
                environment=launch.environment({**workspace.environment, **settings.environment}),
                restrict=settings.restrict,
                view=view,
            )
            held.callback(self.child.close)
            self._held = held.pop_all()

    def next_message(self, deadline: float) -> str | None:
        """Notes it, and gives its kind. None at `deadline` or the end."""
        while (line := self.child.read_message(MARKER.encode(), deadline)) is not None:
            if kind := self.messages.note(line):
                return kind
        return None

    def catch_up(self) -> None:
        """Takes in the messages that it has sent, without waiting for more."""
        for line in self.child.catch_up(MARKER.encode()):
            self.messages.note(line)

    def read_back(self) -> Prefs:
        """The state in force in a shell that waits, if it is what the arm asked for."""
        arm, child = self._settings.arm, self.child
        self.next_message(time.monotonic() + _START_SECONDS)
        if self.messages.state is None:
            ending = "did not answer" if child.exit_code is None else child.how_it_ended()
            raise UserError(
                f"The shell did not start for arm '{arm.name}': it {ending}",
                "Check that arm's prefs; `specmonkey mitigations` lists them.",
            )
        # The kernel's word on SSBD goes over the engine's.
        found = {**self.messages.state, **child.kernel_state()}
        return check_state(arm, self._settings.expected, found)

    def mismatch(self) -> str | None:
        """For a shell that did not wait: how its state ever differed from the arm's, if it did."""
        if (state := self.messages.state) is None:
            return None
        try:
            check_state(self._settings.arm, self._settings.expected, state)
        except UserError as error:
            return error.cause.rstrip(".")
        return self.messages.change and f"It {self.messages.change}"

    def failure(self) -> str | None:
        """Why the script did not run to its end, once it has failed or the shell has ended."""
        messages, child, script = self.messages, self.child, self._script
        if messages.failure or child.exit_code is None:
            return messages.failure
        ending = messages.in_users_terms(child.how_it_ended())
        if messages.state is None:
            return f"did not start: the shell {ending}"
        if failure := script.failure(child.exit_code, ending, child.errors):
            return failure
        if script.driver and not messages.has_finished:
            return "ended before its driver had finished"
        if script.program and not messages.has_finished:
            return f"did not finish: the shell {ending}"
        if script.program and child.left_children:
            return "left a process running, whose work would not be timed or checked"
        return None

    def close(self) -> None:
        self._held.close()
