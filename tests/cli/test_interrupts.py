"""A signal stops the harness even where Python would drop its exception."""

import signal
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, subprocess, time
from specmonkey.cli import terminal

def stop(*_):
    signal.raise_signal({number})

signal.signal(signal.SIGINT, signal.default_int_handler)
terminal.catch_interrupts()
{statement}
time.sleep(20)
"""
PLACES = {
    "finaliser": "type('Doomed', (), {'__del__': stop})()",
    "fork": "os.register_at_fork(after_in_parent=stop); subprocess.run(['true'], preexec_fn=int)",
}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("place", PLACES)
def test_an_interrupt_is_not_lost(place, stop):
    program = PROGRAM.format(number=int(stop), statement=PLACES[place])
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == -signal.SIGINT, done.stderr
