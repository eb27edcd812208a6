"""Runs workloads in Firefox: each arm gets a loopback server, a browser and a worker."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from specmonkey.plan.model import Arm
from specmonkey.runners.firefox import application, prefs
from specmonkey.runners.firefox.browser import Browser
from specmonkey.runners.firefox.page_worker import PageTraits, PageWorker
from specmonkey.runners.firefox.server import serve
from specmonkey.runners.firefox.suite_worker import SuiteWorker
from specmonkey.runners.protocol import Worker
from specmonkey.runners.workspace import Workspace
from specmonkey.suites.workload import Workload


class FirefoxRunner:
    # With its Playwright, a browser takes up to 0.9 GiB.
    max_live_arms = 7

    def __init__(
        self, executable: Path, workload: Workload, workspace: Workspace, *, interleaved: bool
    ) -> None:
        installed = executable.resolve()
        self.engine = application.identify(installed)
        copy = Path(tempfile.mkdtemp(prefix="firefox-", dir=workspace.scratch))
        self._application = application.copy_with_probe(installed, copy)
        self._workload = workload
        self._workspace = workspace
        self._interleaved = interleaved
        self._traits: dict[str, PageTraits] = {}

    @contextlib.contextmanager
    def launch(self, arm: Arm, placement_seed: int) -> Iterator[Worker]:
        settings = (
            prefs.for_patched(arm, placement_seed) if self.engine.patched else prefs.for_stock(arm)
        )
        is_suite = self._workload.kind == "suite"
        with serve(self._workload.root) as server:
            browser = Browser(
                self._application, settings, server, self._workspace, times_loads=not is_suite
            )
            with contextlib.closing(browser):
                browser.start()
                yield (
                    SuiteWorker(browser, self._workload, interleaved=self._interleaved)
                    if is_suite
                    else PageWorker(browser, self._workload, self._traits)
                )
