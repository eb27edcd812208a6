"""The processes of one browser: started, frozen, watched and killed as one."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from specmonkey.catalogue import SSBD
from specmonkey.host import libc, speculation
from specmonkey.runners.child import controls_for
from specmonkey.runners.firefox import sampler_cpu

_MAIN = Path(__file__).with_name("playwright_main.py")
# Below this share of one CPU, a browser is only keeping its timers.
IDLE_SHARE = 0.1
# A starved browser runs and is frozen by turns, for this long.
_FED_SECONDS = 0.006
_STARVED_SECONDS = 0.034


class Processes:
    """`playwright_main`, Playwright's driver and Firefox. All that they write goes into `home`."""

    def __init__(
        self, home: Path, environment: Mapping[str, str], *, ssbd: bool, is_twin: bool
    ) -> None:
        """A twin runs a suite under the profiler, and is never timed."""
        self._log = home / "playwright.log"
        self._is_twin = is_twin
        # The controls belong to a thread and pass to its children, so one thread is spent on them.
        with ThreadPoolExecutor(1) as thread:
            self._main = thread.submit(self._spawn, home, environment, ssbd).result()
        self._groups = {self._main.pid}
        self._page: psutil.Process | None = None
        self._watched: list[int] = []

    def _spawn(
        self, home: Path, environment: Mapping[str, str], ssbd: bool
    ) -> subprocess.Popen[bytes]:
        for control, restricted in controls_for({SSBD: ssbd}).items():
            speculation.restrict(control, restricted)
        if self._is_twin:
            libc.wake_on_time()
        with self._log.open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", _MAIN],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env={**environment, "TMPDIR": str(home)},
                start_new_session=True,
            )

    def tell_playwright(self, line: str) -> None:
        assert self._main.stdin
        with contextlib.suppress(BrokenPipeError):  # `have_crashed` reports it.
            self._main.stdin.write(f"{line}\n".encode())

    def follow_page(self, pid: int) -> None:
        """Notes which process holds the page. Playwright made its Firefox a group leader."""
        page = psutil.Process(pid)
        # Its group will be signalled, so a number that has passed to a stranger must not do.
        if self._main.pid not in (parent.pid for parent in page.parents()):
            raise psutil.NoSuchProcess(pid)
        self._page = page
        firefox = os.getpgid(pid)
        self._groups.add(firefox)
        self._watched = [firefox, pid]

    @contextlib.contextmanager
    def ending_page(self, deadline: float) -> Iterator[None]:
        """The page's process is meant to end. Raises TimeoutError if it has not by `deadline`."""
        page, self._page = self._page, None
        yield
        while page and not _is_gone(page):
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.005)

    def have_crashed(self) -> bool:
        return (self._page is not None and _is_gone(self._page)) or self._main.poll() is not None

    def last_words(self) -> str:
        return "\n".join(self._log.read_text(errors="replace").strip().splitlines()[-12:])

    def cpu_seconds(self) -> float:
        """Used so far by the page's process and by Firefox's main one."""
        return sum(map(libc.cpu_seconds, self._watched))

    def main_thread_ms(self) -> float:
        """The CPU time of the page's main thread, or 0 if it is gone or the kernel keeps none."""
        try:
            nanoseconds = Path(f"/proc/{self._watched[-1]}/schedstat").read_text().split()[0]
        except OSError:
            return 0
        return int(nanoseconds) / 1e6

    def settle(self, quiet_seconds: float, limit_seconds: float) -> None:
        """Waits until the browser has been idle for `quiet_seconds`, or for the limit."""
        used = self._cpu_seconds_without_sampler if self._is_twin else self.cpu_seconds
        deadline = time.monotonic() + limit_seconds
        while time.monotonic() < deadline:
            before = used()
            time.sleep(quiet_seconds)
            if used() - before < IDLE_SHARE * quiet_seconds:
                return

    def _cpu_seconds_without_sampler(self) -> float:
        """The profiler's thread never rests, so of the page's process only the main one counts."""
        return libc.cpu_seconds(self._watched[0]) + self.main_thread_ms() / 1000

    def sampled_evenly(self) -> contextlib.AbstractContextManager[None]:
        firefox, page = self._watched
        return sampler_cpu.reserved(page, [firefox])

    def freeze(self) -> None:
        _signal(self._groups, signal.SIGSTOP)

    def thaw(self) -> None:
        _signal(self._groups, signal.SIGCONT)

    @contextlib.contextmanager
    def starved(self, limit_seconds: float) -> Iterator[None]:
        """Leaves the browser little CPU time while the clocks run on."""
        deadline = time.monotonic() + limit_seconds
        is_over = threading.Event()

        def starve() -> None:
            while not is_over.wait(_FED_SECONDS) and time.monotonic() < deadline:
                self.freeze()
                is_over.wait(_STARVED_SECONDS)
                self.thaw()

        thread = threading.Thread(target=starve)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def kill(self) -> None:
        """There is nothing to save, and a graceful close can stall."""
        self.freeze()
        is_alive = self._main.poll() is None
        family = psutil.Process(self._main.pid).children(recursive=True) if is_alive else []
        # Before its first page Firefox is known only as a descendant.
        for process in family:
            with contextlib.suppress(ProcessLookupError):
                self._groups.add(os.getpgid(process.pid))
        _signal(self._groups, signal.SIGKILL)
        self._main.communicate()


def _is_gone(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _signal(groups: Iterable[int], number: signal.Signals) -> None:
    for group in list(groups):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, number)
