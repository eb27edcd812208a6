"""`specmonkey js`: runs the hardened shell."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from specmonkey import catalogue
from specmonkey.build import ensure_shell, warn_if_shell_is_behind
from specmonkey.cli.build import SourceOption
from specmonkey.cli.examples import epilog
from specmonkey.runners.shell import foreground

# The shell's own options pass through.
COMMAND_SETTINGS = {
    "context_settings": {"ignore_unknown_options": True, "allow_interspersed_args": False},
    "epilog": epilog(
        "js app.js", "js my-project/", "js --preset hardened+retpoline -e 'print(6 * 7)'"
    ),
}

PRESET_NAMES = f"{', '.join(catalogue.PRESETS)}, or one with additions such as hardened+retpoline"

PresetOption = Annotated[str, typer.Option("--preset", help=f"One of {PRESET_NAMES}.")]


def js(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ARGS]...",
            help="Shell options, a script or project, and its arguments.",
        ),
    ] = None,
    preset: PresetOption = "hardened",
    engine: Annotated[
        str | None, typer.Option(metavar="PATH", help="Use this patched shell, and build nothing.")
    ] = None,
    source: SourceOption = None,
) -> None:
    """Run the JS shell under a preset, building it first if need be."""
    flags = catalogue.shell_flags(catalogue.preset_prefs(preset))
    if engine:
        shell = Path(shutil.which(engine) or engine).expanduser().absolute()
    else:
        shell = ensure_shell(source).path
        warn_if_shell_is_behind(source)
    raise typer.Exit(foreground.run(shell, flags, arguments or []))
