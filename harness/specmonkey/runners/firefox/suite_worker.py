"""Runs a suite's driver in our host page, from checkpoint to checkpoint."""

import contextlib
import json
import random
import time
from collections.abc import Sequence
from dataclasses import replace

from specmonkey.catalogue import Prefs
from specmonkey.records import Sample
from specmonkey.runners.firefox.application import ASSETS
from specmonkey.runners.firefox.browser import EMPTY_PAGE, Browser
from specmonkey.runners.firefox.processes import IDLE_SHARE
from specmonkey.runners.firefox.profiles import count, interval_microseconds
from specmonkey.runners.firefox.server import Message
from specmonkey.runners.protocol import Stop, WorkloadFailure, parse_sample
from specmonkey.suites.workload import Workload

# An uncaught error is fatal if the browser then does nothing for this long.
_STALL_SECONDS = 2


class SuiteWorker:
    def __init__(
        self,
        browser: Browser,
        workload: Workload,
        work_ms: dict[tuple[str, ...], float],
        *,
        interleaved: bool,
        placement_seed: int,
    ) -> None:
        """`work_ms` is how long tests took when first timed. All arms sample them by that."""
        assert workload.driver
        self.state: Prefs = {}
        self.samples: dict[str, Sample] = {}
        self._browser = browser
        self._server = server = browser.server
        self._host_script = server.publish((ASSETS / "host.js").read_bytes(), ".js")
        self._settings = {
            "mailbox": server.prefix,
            "driver": server.publish(workload.driver.read_bytes(), ".driver.js"),
            "options": workload.options,
            "interleaved": interleaved,
        }
        self._placement_seed = placement_seed
        self._profiles = browser.is_twin
        self._work_ms = work_ms
        self._tests: tuple[str, ...] = ()
        self._under_way = False

    def begin(self, tests: Sequence[str]) -> None:
        self.state = self._browser.prepare(is_busy=self._under_way)
        self._under_way = False
        self._tests = tuple(tests)
        self.samples = {}

    def advance(self, slice_seconds: float | None, limit_seconds: float) -> Stop:
        deadline = time.monotonic() + limit_seconds
        processes = self._browser.processes
        # Up to the first checkpoint nothing is sampled, and the page may load on every CPU.
        is_sampled = self._profiles and self._under_way
        cpus = processes.sampled_evenly() if is_sampled else contextlib.nullcontext()
        with cpus, self._browser.awake():
            try:
                if self._under_way:
                    # Timers that fell due in the freeze fire now, outside any timed span.
                    processes.settle(quiet_seconds=0.005, limit_seconds=0.25)
                    self._server.release()
                else:
                    self._under_way = True
                    self._open_host_page(deadline)
                return self._run(deadline)
            except TimeoutError:
                return Stop.SLICE_ENDED

    def _open_host_page(self, deadline: float) -> None:
        if self._profiles:
            interval = interval_microseconds(self._work_ms.get(self._tests, 0))
            self._browser.open_own_page(self._host_page(), deadline, "profile", f".{interval}")
        else:
            self._browser.open_own_page(self._host_page(), deadline, "time")

    def _host_page(self) -> bytes:
        seed = self._placement_seed
        gap = random.Random(f"{seed} {self._tests}").random() if seed else 0
        chosen = {**self._settings, "tests": self._tests, "gap": gap}
        settings = json.dumps(chosen).replace("<", "\\u003c")
        return (
            f'{EMPTY_PAGE}<script id="settings" type="application/json">{settings}</script>'
            f'<script src="{self._host_script}"></script><body>'
        ).encode()

    def _run(self, deadline: float) -> Stop:
        uncaught: str | None = None
        while True:
            message = self._receive(deadline, uncaught)
            match message.kind:
                case "checkpoint":
                    return Stop.CHECKPOINT
                case "sample":
                    self.samples[message.body["test"]] = parse_sample(message.body["sample"])
                    uncaught = None
                case "uncaught":
                    uncaught = uncaught or message.body
                case "failed":
                    raise WorkloadFailure(f"threw {message.body}")
                case "finished":
                    if any(test not in self.samples for test in self._tests):
                        raise WorkloadFailure("ended without reporting a time")
                    if self._profiles:
                        self._add_profile(message.body["edges"], deadline)
                    else:
                        self._work_ms.setdefault(self._tests, message.body["worked"])
                    self._under_way = False
                    return Stop.FINISHED

    def _add_profile(self, edges: list[float], deadline: float) -> None:
        if not edges:
            raise WorkloadFailure("has no checkpoint before its work")
        places = self._browser.read_profile(deadline).within(edges)
        for test, sample in self.samples.items():
            self.samples[test] = replace(sample, profile=count(places, sample.time))

    def _receive(self, deadline: float, uncaught: str | None) -> Message:
        """Suites throw harmless errors too, so one counts only if the page stalls after it."""
        processes = self._browser.processes
        while uncaught and time.monotonic() + _STALL_SECONDS < deadline:
            before = processes.cpu_seconds()
            try:
                return self._browser.receive(time.monotonic() + _STALL_SECONDS)
            except TimeoutError:
                if processes.cpu_seconds() - before < IDLE_SHARE * _STALL_SECONDS:
                    raise WorkloadFailure(uncaught) from None
        return self._browser.receive(deadline)
