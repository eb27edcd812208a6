"""One arm's Firefox. It opens pages, checks the state behind each, and is frozen between turns."""

import contextlib
import json
import queue
import shutil
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import psutil

from specmonkey.catalogue import PLACEMENT_SEED, Prefs
from specmonkey.errors import UserError
from specmonkey.runners.firefox import page_load, prefs, profiles
from specmonkey.runners.firefox.application import Application
from specmonkey.runners.firefox.processes import Processes
from specmonkey.runners.firefox.server import HOST, Message, Server
from specmonkey.runners.protocol import WorkloadFailure
from specmonkey.runners.workspace import Workspace

EMPTY_PAGE = '<!doctype html><link rel="icon" href="data:,">'
# Of one kept browser. Whatever luck it has must not be its arm's for the whole of a long run.
MOST_ROUNDS = 4
_LAUNCH_SECONDS = 180
# A page that takes longer to leave is hung, and its browser is replaced.
_LEAVE_SECONDS = 5
_CRASH_POLL_SECONDS = 0.25
_CRASHED = "crashed the browser or the page's process"

# What one of our own pages tells the probe, by its name. Up to our next one, pages get
# `watch-workers.js` after `watch`, and are profiled after `profile-next`. `time` and `profile` run
# a suite's test, once the garbage is collected, and the second names the microseconds between
# samples. `forget` lies in another process, empties the caches and storage, and names the
# placement seed of the processes to come.
Order = Literal["plain", "watch", "time", "profile", "profile-next", "read-profile", "forget"]


class Browser:
    processes: Processes

    def __init__(
        self,
        application: Application,
        settings: prefs.ArmPrefs,
        server: Server,
        workspace: Workspace,
        *,
        times_loads: bool,
        is_kept: bool,
        is_twin: bool,
    ) -> None:
        self.state: Prefs = {}
        self._application = application
        self._settings = settings
        self.server = server
        self._workspace = workspace
        self._times_loads = times_loads
        self._is_kept = is_kept
        self.is_twin = is_twin
        self._cleanup = contextlib.ExitStack()
        self._page = ""
        self._has_run_worker = False
        # The settings of the last round, until its page has been left.
        self._leaving: prefs.ArmPrefs | None = None
        self._rounds = 0
        # Messages that overtook their page's read-back.
        self._early: deque[Message] = deque()

    def start(self) -> None:
        """Returns at once, so that the browsers of a block start side by side."""
        self._ready, self._leaving = False, None
        home = Path(tempfile.mkdtemp(prefix="browser-", dir=self._workspace.scratch))
        # A process that is still dying may add a file. It goes with the workspace.
        self._cleanup.callback(shutil.rmtree, home, ignore_errors=True)
        ssbd = self._settings.inherits_ssbd
        self.processes = Processes(
            home, self._workspace.environment, ssbd=ssbd, is_twin=self.is_twin
        )
        self._cleanup.callback(self.processes.kill)
        self.processes.tell_playwright(json.dumps(self._launch_options(home)))

    def renew(self, settings: prefs.ArmPrefs) -> None:
        """Its next test finds a new process for the page, and nothing that earlier ones stored.

        Only the placement seed of `settings` may be new. Like `start`, it returns at once.
        """
        self._rounds += 1
        earlier, self._settings = self._settings, settings
        if self._ready and self._rounds <= MOST_ROUNDS:
            self._ready, self._leaving = False, earlier
            self.processes.thaw()
            self.server.release()
            seed = settings.prefs.get(PLACEMENT_SEED, "")
            self._navigate(self._publish_own_page(EMPTY_PAGE.encode(), "forget", f".{seed}"))
        elif self._rounds > 1:
            self._rounds = 1
            self.close()
            self.start()

    def _wait_until_ready(self) -> None:
        """Leaves a new browser frozen on an empty page, with its state checked."""
        if self._ready:
            return
        if self._leaving:
            self._finish_leaving()
        try:
            deadline = time.monotonic() + _LAUNCH_SECONDS
            with self.processes.ending_page(deadline):
                self.open_empty_page(deadline)
        except (TimeoutError, WorkloadFailure) as error:
            raise UserError(
                "Firefox did not start and report its state for arm "
                f"'{self._settings.arm.name}'.\n{self.processes.last_words()}".strip(),
                "Check that this Firefox runs with --headless, that it has WebDriver, and that "
                "no policy or pref of this arm blocks AutoConfig or pages on 127.0.0.1.",
            ) from error
        self.processes.settle(quiet_seconds=0.1, limit_seconds=3)
        self.processes.freeze()
        self._ready = True

    def _finish_leaving(self) -> None:
        """Firefox ends a process when its last page leaves. Failing that, the browser is new."""
        deadline = time.monotonic() + _LEAVE_SECONDS
        try:
            with self.processes.ending_page(deadline):
                self._wait_for_state(deadline)
            self._leaving = None
        except (TimeoutError, WorkloadFailure):
            self.close()
            self.start()

    def prepare(self, *, is_busy: bool) -> Prefs:
        """Makes it ready for a test, even if its page failed in the last, and gives its state."""
        if is_busy:
            self._abandon_page()
        self._has_run_worker = False
        self._wait_until_ready()
        return self.state

    def close(self) -> None:
        self._cleanup.close()

    def _abandon_page(self) -> None:
        """Gets away from a page in any condition, with a new browser if it must."""
        try:
            with self.awake():
                self.open_empty_page(time.monotonic() + _LEAVE_SECONDS)
        except (TimeoutError, WorkloadFailure):
            self.close()
            self.start()
        self.server.release()

    @contextlib.contextmanager
    def awake(self) -> Iterator[None]:
        self.processes.thaw()
        try:
            yield
        finally:
            self.processes.freeze()

    def open_empty_page(self, deadline: float, order: Order = "plain") -> None:
        self.open_own_page(EMPTY_PAGE.encode(), deadline, order)

    def read_profile(self, deadline: float) -> profiles.Recording:
        """Leaves the page that is being profiled."""
        self.open_empty_page(deadline, "read-profile")
        while (message := self.receive(deadline)).kind != "profile":
            if message.kind == "no-profile":
                raise WorkloadFailure(f"could not be sampled: {message.body}")
        if self._has_run_worker:
            raise WorkloadFailure("runs workers, and only the main thread is sampled")
        return profiles.Recording.model_validate(message.body)

    def open_own_page(
        self, html: bytes, deadline: float, order: Order = "plain", argument: str = ""
    ) -> None:
        self.open(self._publish_own_page(html, order, argument), deadline)

    def _publish_own_page(self, html: bytes, order: Order, argument: str = "") -> str:
        """From here on, what earlier pages sent is ignored."""
        self._page = self.server.publish(html, f"{argument}.{order}.html")
        self._early.clear()
        return self._page

    def open(self, path: str, deadline: float) -> None:
        """Returns once the process that holds the new page has shown the arm's state."""
        self._navigate(path)
        self._wait_for_state(deadline)

    def _navigate(self, path: str) -> None:
        self.processes.tell_playwright(self.server.origin + path)

    def _wait_for_state(self, deadline: float) -> None:
        while (message := self._next_message(deadline)).kind != "state":
            self._early.append(message)

    def receive(self, deadline: float) -> Message:
        """The page's next message. Raises TimeoutError at `deadline`."""
        return self._early.popleft() if self._early else self._next_message(deadline)

    def _next_message(self, deadline: float) -> Message:
        while (seconds_left := deadline - time.monotonic()) > 0:
            try:
                message = self.server.inbox.get(timeout=min(seconds_left, _CRASH_POLL_SECONDS))
            except queue.Empty:
                if self.processes.have_crashed():
                    raise WorkloadFailure(_CRASHED) from None
                continue
            if message.page == self._page:
                if message.kind == "state":
                    self._check(prefs.Reading.model_validate(message.body))
                elif message.kind == "guest":
                    self._check_guest(prefs.Reading.model_validate(message.body))
                elif message.kind == "worker":
                    self._has_run_worker = True
                return message
        raise TimeoutError

    def _check(self, reading: prefs.Reading) -> None:
        try:
            self.processes.follow_page(reading.pid)
            self.state = (self._leaving or self._settings).check(reading)
        except (psutil.NoSuchProcess, ProcessLookupError, FileNotFoundError) as error:
            raise WorkloadFailure(_CRASHED) from error

    def _check_guest(self, reading: prefs.Reading) -> None:
        """Another process that runs some of the page. It may be gone already."""
        with contextlib.suppress(psutil.NoSuchProcess, ProcessLookupError, FileNotFoundError):
            self._settings.check(reading)

    def _launch_options(self, home: Path) -> dict[str, object]:
        arm_prefs = self._settings.browser_prefs()
        probe = {
            "origin": self.server.origin,
            "prefix": self.server.prefix,
            "prefs": list(arm_prefs),
            "timesLoads": self._times_loads,
            "patience": page_load.PATIENCE,
            "profileBytes": profiles.MOST_BYTES,
        }
        inherited = self._workspace.environment
        return {
            "executable_path": str(self._application.executable),
            "user_data_dir": str(home / "profile"),
            "headless": True,
            "env": {
                **{name: value for name, value in inherited.items() if not name.startswith("XDG_")},
                "HOME": str(home),
                "TMPDIR": str(home),
                "MOZ_CRASHREPORTER_DISABLE": "1",
                # Remote settings obey their server pref only with this.
                "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
                "SPECMONKEY_PROBE": json.dumps(probe),
                **self.server.browser_environment(),
            },
            "firefox_user_prefs": {
                **prefs.shared_prefs(
                    HOST,
                    self.server.server_port,
                    self._application.installed_folder,
                    times_loads=self._times_loads,
                    is_kept=self._is_kept,
                ),
                **arm_prefs,
            },
        }
