"""Times the user's own page or script, one load in each turn. The probe keeps the clock."""

import statistics
import time
from collections.abc import Sequence
from urllib.parse import quote

from specmonkey.catalogue import Prefs
from specmonkey.records import Sample
from specmonkey.runners.base import Stop, WorkloadFailure, parse_sample
from specmonkey.runners.firefox.browser import Browser
from specmonkey.runners.firefox.server import Server
from specmonkey.suites.workload import Workload

# One more comes first and is not counted: it fills the browser's caches.
_TIMED_LOADS = 5


class PageWorker:
    def __init__(self, browser: Browser, server: Server, workload: Workload) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._browser = browser
        self._server = server
        self._workload = workload
        self._waiting: list[str] = []
        self._times: list[float] = []
        self._under_way = False

    def begin(self, tests: Sequence[str]) -> None:
        self.state = self._browser.prepare(is_busy=self._under_way)
        self._under_way = False
        self._waiting = list(tests)
        self._times = []
        self.samples = {}

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        self._under_way = True
        with self._browser.awake():
            try:
                self._times.append(self._load(self._waiting[0], time.monotonic() + limit_seconds))
            except TimeoutError:
                return Stop.SLICE_ENDED
        self._under_way = False
        if len(self._times) > _TIMED_LOADS:
            mean = statistics.fmean(self._times[1:])
            self.samples[self._waiting.pop(0)] = parse_sample({"time": mean})
            self._times = []
        return Stop.CHECKPOINT if self._waiting else Stop.FINISHED

    def _load(self, test: str, deadline: float) -> float:
        if not self._server.has_file(self._workload.root / test):
            raise WorkloadFailure("is not a file inside the workload's folder")
        # There the probe collects the last load's garbage, so that this one does not pay for it.
        self._browser.open_empty_page(deadline)
        while self._browser.receive(deadline).kind != "collected":
            pass
        self._browser.processes.settle(quiet_seconds=0.02, limit_seconds=0.5)
        self._browser.open(self._path(test), deadline)
        while True:
            message = self._browser.receive(deadline)
            match message.kind:
                case "rested":
                    return float(message.body)
                case "uncaught" | "restless":
                    raise WorkloadFailure(message.body)

    def _path(self, test: str) -> str:
        path = "/" + quote(test, errors="surrogateescape")
        if self._workload.kind == "page":
            return path
        kind = "module" if test.lower().endswith(".mjs") else "text/javascript"
        # Scripts written for a shell call `print`, which in a browser would print on paper.
        page = (
            '<!doctype html><link rel="icon" href="data:,">'
            "<script>print = () => {};</script><body>"
            f'<script type="{kind}" src="{path}"></script>'
        )
        return self._server.publish(page.encode(), ".html", own=False)
