"""`specmonkey js`: runs the hardened shell."""

from typing import Annotated

import typer

from specmonkey import catalogue
from specmonkey.build import ensure_shell, warn_if_shell_is_behind
from specmonkey.cli.options import EngineOption, PresetOption, SourceOption, engine_path, epilog
from specmonkey.runners.shell import foreground

# The shell's own options pass through.
COMMAND_SETTINGS = {
    "context_settings": {"ignore_unknown_options": True, "allow_interspersed_args": False},
    "epilog": epilog(
        "js app.js", "js my-project/", "js --preset hardened+retpoline -e 'print(6 * 7)'"
    ),
}


def js(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ARGS]...",
            help="Shell options, a script or project, and its arguments.",
        ),
    ] = None,
    preset: PresetOption = "hardened",
    engine: EngineOption = None,
    source: SourceOption = None,
) -> None:
    """Run the JS shell under a preset, building it first if need be."""
    flags = catalogue.shell_flags(catalogue.preset_prefs(preset))
    if engine:
        shell = engine_path(engine)
    else:
        shell = ensure_shell(source).path
        warn_if_shell_is_behind(source)
    raise typer.Exit(foreground.run(shell, flags, arguments or []))
