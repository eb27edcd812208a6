"""The command line of every shell that runs a script: its flags, `host.js`, and the script."""

import functools
import json
import locale
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from specmonkey.printable import is_utf8
from specmonkey.projects import supplied
from specmonkey.projects.program import Program
from specmonkey.runners.shell.script import Script

_HOST = Path(__file__).with_name("host.js").read_text()
_SEE_TO_THE_END = "globalThis[Symbol.for('specmonkey.seeToTheEnd')]()"
# The same in every run, since it lies in the script's heap.
MARKER = "\x1especmonkey\x1e"
# Without helper threads, Ion would refuse functions of over 2,000 bytes, which a browser compiles.
ON_MAIN_THREAD = ("--no-threads", "--ion-limit-script-size=off")


@dataclass(frozen=True)
class Launch:
    shell: Path
    script: Script
    # Flags that the script's own may overrule, and flags that they may not.
    first_flags: Sequence[str] = ()
    last_flags: Sequence[str] = ()
    # What a driver's `harness.now()` reads. The steady clock counts its own readings, and a
    # program's timers then follow such a one too.
    clock: Literal["wall", "cpu", "steady"] = "wall"
    # Whether it waits for a line of input once it has told its state, and at each checkpoint.
    waits: bool = False
    # Whether an instrument logs its JIT code.
    is_logged: bool = False
    # Where the messages about a user's program go.
    channel: str = "/dev/stdout"
    # The program's file as the user gave it, if the shell starts in the user's working folder.
    typed_as: str | None = None

    def command(self, foreign_prefs: Sequence[str] = ()) -> list[str]:
        configuration = {
            "marker": MARKER,
            "channel": self.channel,
            "foreign": foreign_prefs,
            "waits": self.waits,
            "isLogged": self.is_logged,
            **self._subject(),
        }
        host = ["-e", f"{_HOST}({json.dumps(configuration)})"]
        if (program := self.script.program) and program.is_beyond_load:
            host += ["-f", self._path_of(program), "-e", _SEE_TO_THE_END]
        first = [str(self.shell), *flags_to_start_in(self.script.folder), *self.first_flags]
        return [*first, *host, *self.script.arguments, *self.last_flags]

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        # The shell spells the names of files in the locale's encoding.
        accents = {"LC_ALL": "C.UTF-8"} if _is_locale_ascii() else {}
        return {**inherited, **accents, "PWD": str(self.script.folder), **self.script.environment}

    def _subject(self) -> dict[str, object]:
        if program := self.script.program:
            script = {
                "path": self._path_of(program),
                "isModule": program.is_module,
                "isLeftToShell": program.is_beyond_load,
                "repeats": self.clock == "steady",
                "typedAs": self.typed_as,
            }
            return {"script": script, "globals": supplied.GLOBALS}
        if driver := self.script.driver:
            suite = {
                "driver": str(driver.path),
                "tests": driver.tests,
                "options": driver.options,
                "clock": self.clock if driver.stop_at_reading is None else "span",
                "stopAtReading": driver.stop_at_reading,
            }
            return {"suite": suite}
        return {}

    def _path_of(self, program: Program) -> str:
        if self.typed_as is None:
            return program.path
        # The shell looks for a module that has a relative name under its --module-load-path.
        whole = program.file.parent / program.path
        return str(whole) if program.is_module and is_utf8(whole) else self.typed_as


def flags_to_start_in(folder: Path) -> list[str]:
    """The shell does not start in a folder whose name it cannot decode, unless it has another."""
    return [] if is_utf8(folder) else ["--module-load-path=/proc/self/cwd"]


@functools.cache
def _is_locale_ascii() -> bool:
    """As it is for the C locale, and for one that is not installed."""
    kept = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, "")
        return locale.nl_langinfo(locale.CODESET) == "ANSI_X3.4-1968"
    except locale.Error:
        return True
    finally:
        locale.setlocale(locale.LC_ALL, kept)
