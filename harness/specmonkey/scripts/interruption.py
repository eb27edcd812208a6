"""Lets runs wind up after Ctrl-C or a polite kill, so that what they had is not lost."""

import contextlib
import signal
from collections.abc import Iterator


class Interruption:
    """Until `defer` is called, such a signal raises KeyboardInterrupt as usual."""

    def __init__(self) -> None:
        self.happened = False
        self._deferred: list[signal.Signals] = []

    def defer(self) -> None:
        """From now on it only sets `happened`. So does a second: `timeout` sends each twice."""
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is signal.default_int_handler:
                self._deferred.append(number)
                signal.signal(number, self._note)

    def _note(self, *_: object) -> None:
        self.happened = True

    def restore(self) -> None:
        while self._deferred:
            signal.signal(self._deferred.pop(), signal.default_int_handler)


@contextlib.contextmanager
def deferrable() -> Iterator[Interruption]:
    """Raises the KeyboardInterrupt that was put off, if any, at its end."""
    interruption = Interruption()
    try:
        yield interruption
    finally:
        interruption.restore()
    if interruption.happened:
        raise KeyboardInterrupt
