"""`specmonkey js`: runs the hardened shell."""

import os
import signal
from typing import Annotated

import typer

from specmonkey import catalogue
from specmonkey.build import ensure_shell, warn_if_shell_is_behind
from specmonkey.cli.build import SourceOption
from specmonkey.cli.examples import epilog

# The shell's own options pass through.
COMMAND_SETTINGS = {
    "context_settings": {"ignore_unknown_options": True, "allow_interspersed_args": False},
    "epilog": epilog("js app.js", "js --preset hardened+retpoline -e 'print(6 * 7)'"),
}

PRESET_NAMES = f"{', '.join(catalogue.PRESETS)}, or one with additions such as hardened+retpoline"

PresetOption = Annotated[str, typer.Option("--preset", help=f"One of {PRESET_NAMES}.")]


def js(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ARGS]...", help="The shell's own options, and a script."),
    ] = None,
    preset: PresetOption = "hardened",
    source: SourceOption = None,
) -> None:
    """Run the JS shell under a preset, building it first if need be."""
    flags = catalogue.shell_flags(catalogue.preset_prefs(preset))
    shell = ensure_shell(source).path
    warn_if_shell_is_behind(source)
    # Python ignores SIGPIPE, and the shell would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(shell, [str(shell), *flags, *(arguments or [])])
