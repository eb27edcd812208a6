"""Times the user's own page or script, one load in each turn."""

import contextlib
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from specmonkey.catalogue import Prefs
from specmonkey.records import SHORTEST_MS, Sample
from specmonkey.runners.firefox.browser import EMPTY_PAGE, Browser, Order
from specmonkey.runners.firefox.page_load import Load, Pulse
from specmonkey.runners.firefox.profiles import Place, count
from specmonkey.runners.fixed_duration import DOUBT, SHRUNK
from specmonkey.runners.protocol import Stop, WorkloadFailure, parse_sample
from specmonkey.suites.workload import Workload

# One more comes first and is not counted: it fills the browser's caches.
_TIMED_LOADS, _QUICK_TIMED_LOADS = 5, 2
_PROFILED_LOADS = 2
_TICK_MS = 1


@dataclass
class PageTraits:
    """What the first loads showed of one page. It holds for all arms and rounds."""

    patience: float
    runs_for_set_time: bool | None = None


class PageWorker:
    def __init__(
        self,
        browser: Browser,
        workload: Workload,
        traits: dict[str, PageTraits],
        *,
        quick: bool = False,
    ) -> None:
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._browser = browser
        self._server = browser.server
        self._workload = workload
        self._traits = traits
        self._is_quick = quick
        self._waiting: list[str] = []
        self._loads: list[Load] = []
        self._under_way = False

    def begin(self, tests: Sequence[str]) -> None:
        self.state = self._browser.prepare(is_busy=self._under_way)
        self._under_way = False
        self._waiting = list(tests)
        self._loads = []
        self.samples = {}

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        self._under_way = True
        with self._browser.awake():
            try:
                self._take_turn(self._waiting[0], time.monotonic() + limit_seconds)
            except TimeoutError:
                return Stop.SLICE_ENDED
        self._under_way = False
        return Stop.CHECKPOINT if self._waiting else Stop.FINISHED

    def _take_turn(self, test: str, deadline: float) -> None:
        load = self._load(test, deadline, order="plain" if self._loads else "watch")
        self._loads.append(load)
        traits = self._traits.setdefault(test, PageTraits(load.patience_needed))
        timed = self._loads[1:]
        if len(timed) < (_QUICK_TIMED_LOADS if self._is_quick else _TIMED_LOADS):
            return
        if traits.runs_for_set_time is None:
            traits.runs_for_set_time = self._runs_for_set_time(test, timed, deadline)
        doubts = (DOUBT if traits.runs_for_set_time else each.doubt for each in timed)
        self.samples[self._waiting.pop(0)] = parse_sample(
            {
                "time": statistics.fmean(each.cost for each in timed),
                "tick": _TICK_MS,
                "doubt": next(filter(None, doubts), None),
            }
        )
        self._loads = []

    def _runs_for_set_time(self, test: str, timed: list[Load], deadline: float) -> bool:
        """Starved of CPU, a set task takes longer, and a set time gets less of it."""
        least = min(each.cost for each in timed)
        seconds = 2 + 2 * max(each.duration for each in timed) / 1000
        starved = (self._load(test, deadline, starve_seconds=seconds) for _ in range(2))
        return least >= SHORTEST_MS["firefox"] and all(
            each.cost < SHRUNK * least for each in starved
        )

    def _load(
        self, test: str, deadline: float, *, order: Order = "plain", starve_seconds: float = 0
    ) -> Load:
        if not self._server.has_file(self._server.root / test):
            raise WorkloadFailure(
                "is not a file that is served: it is missing, lies outside the workload's folder, "
                "or has a name or folder that starts with a dot"
            )
        # There the probe collects the last load's garbage, so that this one does not pay for it.
        self._browser.open_empty_page(deadline, order)
        while self._browser.receive(deadline).kind != "collected":
            pass
        processes = self._browser.processes
        processes.settle(quiet_seconds=0.02, limit_seconds=0.5)
        traits = self._traits.get(test)
        load = Load(traits.patience if traits else None, grace=1000 * starve_seconds)
        with processes.starved(starve_seconds) if starve_seconds else contextlib.nullcontext():
            self._browser.open(self._path(test), deadline)
            self._follow(load, deadline)
        return load

    def _follow(self, load: Load, deadline: float) -> None:
        while True:
            message = self._browser.receive(deadline)
            if message.kind == "uncaught":
                raise WorkloadFailure(message.body)
            if message.kind == "pulse" and load.ends_with(
                self._pulse(message.body), is_being_served=bool(self._server.sending)
            ):
                return

    def _pulse(self, sent: object) -> Pulse:
        return Pulse.model_validate(sent)

    def _path(self, test: str) -> str:
        path = "/" + quote(test, errors="surrogateescape")
        if self._workload.kind == "page":
            return path
        kind = "module" if test.lower().endswith(".mjs") else "text/javascript"
        # Scripts written for a shell call `print`, which in a browser would print on paper.
        page = f"{EMPTY_PAGE}<script>print = () => {{}};</script><body>"
        page += f'<script type="{kind}" src="{path}"></script>'
        return self._server.publish(page.encode(), ".html", own=False)


class PageProfiler(PageWorker):
    """Loads a page under the profiler, in a browser that has just timed it."""

    _places: Counter[Place]
    _cpu_before: float

    def _take_turn(self, test: str, deadline: float) -> None:
        if not self._loads:
            self._places = Counter()
        load = self._load(test, deadline, order="profile-next")
        self._loads.append(load)
        recording = self._browser.read_profile(deadline)
        self._places += recording.within([recording.start, recording.start + load.duration])
        if len(self._loads) == _PROFILED_LOADS:
            self.samples[self._waiting.pop(0)] = Sample(load.duration, profile=count(self._places))
            self._loads = []

    def _follow(self, load: Load, deadline: float) -> None:
        self._cpu_before = self._browser.processes.main_thread_ms()
        super()._follow(load, deadline)

    def _pulse(self, sent: object) -> Pulse:
        """The profiler's own thread never rests, so only the main one counts."""
        before, self._cpu_before = self._cpu_before, self._browser.processes.main_thread_ms()
        return super()._pulse(sent).model_copy(update={"used": round(self._cpu_before - before)})
