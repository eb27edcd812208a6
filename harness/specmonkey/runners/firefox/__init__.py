"""Runs workloads in Firefox: each arm gets a loopback server, a browser and a worker."""

import contextlib
import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from specmonkey.plan.model import Arm
from specmonkey.runners.firefox import application, prefs
from specmonkey.runners.firefox.browser import Browser
from specmonkey.runners.firefox.page_worker import PageProfiler, PageTraits, PageWorker
from specmonkey.runners.firefox.profiled_worker import ProfiledWorker
from specmonkey.runners.firefox.server import serve
from specmonkey.runners.firefox.suite_worker import SuiteWorker
from specmonkey.runners.protocol import Worker
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.workload import Workload

# In a suite, each has two browsers. Five are the baseline and two pairs of a factorial's arms.
_MAX_PROFILED_ARMS = 5


class FirefoxRunner:
    # With its Playwright, a browser takes up to 0.9 GiB.
    max_live_arms = 7

    def __init__(
        self,
        executable: Path,
        workload: Workload,
        workspace: Workspace,
        *,
        interleaved: bool,
        quick: bool = False,
    ) -> None:
        installed = executable.resolve()
        self.engine = application.identify(installed)
        copy = Path(tempfile.mkdtemp(prefix="firefox-", dir=workspace.scratch))
        self._application = application.copy_with_probe(installed, copy)
        self._workload = workload
        self._workspace = workspace
        self._interleaved = interleaved
        self._quick = quick
        self._profiles = False
        # By arm, and by whether it is the one that is profiled.
        self._kept: dict[tuple[str, bool], Browser] | None = None
        self._traits: dict[str, PageTraits] = {}
        self._work_ms: dict[tuple[str, ...], float] = {}

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        with contextlib.ExitStack() as alive:
            browser = alive.enter_context(self._browser(arm, placement_seed))
            worker: Worker
            if self._workload.kind == "suite":
                suite_worker = functools.partial(
                    SuiteWorker,
                    workload=self._workload,
                    work_ms=self._work_ms,
                    interleaved=self._interleaved,
                    # A patched engine moves its code itself.
                    placement_seed=0 if self.engine.patched else placement_seed,
                )
                worker = suite_worker(browser)
                if self._profiles:
                    # A process that had run the test before would compile it in another way.
                    twin = alive.enter_context(self._browser(arm, placement_seed, is_twin=True))
                    worker = ProfiledWorker(worker, suite_worker(twin))
            else:
                worker = PageWorker(browser, self._workload, self._traits, quick=self._quick)
                if self._profiles:
                    profiler = PageProfiler(browser, self._workload, self._traits)
                    worker = ProfiledWorker(worker, profiler)
            yield worker

    def profile_too(self) -> None:
        """From here on, each test also runs under the profiler."""
        self._profiles = True
        if self._workload.kind == "suite":
            self.max_live_arms = _MAX_PROFILED_ARMS

    def keep_browsers(self) -> None:
        """From here on, an arm's browser waits for its next round, until the workspace closes."""
        self._kept = {}

    def _browser(
        self, arm: Arm, placement_seed: int, *, is_twin: bool = False
    ) -> contextlib.AbstractContextManager[Browser]:
        settings = (
            prefs.for_patched(arm, placement_seed) if self.engine.patched else prefs.for_stock(arm)
        )
        new = self._new_browser(settings, is_twin=is_twin)
        if self._kept is None:
            return new
        if (key := (arm.name, is_twin)) not in self._kept:
            self._kept[key] = self._workspace.resources.enter_context(new)
        self._kept[key].renew(settings)
        return contextlib.nullcontext(self._kept[key])

    @contextlib.contextmanager
    def _new_browser(self, settings: prefs.ArmPrefs, *, is_twin: bool) -> Iterator[Browser]:
        with serve(self._workload.root) as server:
            browser = Browser(
                self._application,
                settings,
                server,
                self._workspace,
                times_loads=self._workload.kind != "suite",
                is_kept=self._kept is not None,
                is_twin=is_twin,
            )
            with contextlib.closing(browser):
                browser.start()
                yield browser
