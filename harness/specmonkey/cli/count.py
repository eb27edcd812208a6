"""`specmonkey count`: its options."""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

from specmonkey import catalogue, names
from specmonkey.cli.build import SourceOption
from specmonkey.cli.examples import epilog
from specmonkey.cli.js import PRESET_NAMES
from specmonkey.count import session, text
from specmonkey.environment import stray_variables
from specmonkey.measure.options import parse_duration

COMMAND_SETTINGS = {
    "epilog": epilog("count app.js", "count octane --tests richards --preset upstream,hardened")
}

_DEFAULT_TOP = 20


def count(
    workloads: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Scripts, projects, folders, or shell suites.",
            show_default=False,
        ),
    ],
    preset: Annotated[
        list[str] | None,
        typer.Option(help=f"Some of {PRESET_NAMES}. Default: hardened."),
    ] = None,
    tests: Annotated[
        list[str] | None, typer.Option(help="Only these tests of a suite or a folder.")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, help=f"Rows in each table. Default: {_DEFAULT_TOP}, or all in JSON."),
    ] = None,
    timeout: Annotated[str, typer.Option(help="When one run counts as hung.")] = "10m",
    engine: Annotated[
        str | None, typer.Option(metavar="PATH", help="Use this patched shell, and build nothing.")
    ] = None,
    source: SourceOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """Count the poisons that a script executes, by kind and by line."""
    presets = map(catalogue.resolve_preset, names.split_list(preset or []))
    request = session.Request(
        workloads=workloads,
        tests=names.split_list(tests or []),
        presets=list(dict.fromkeys(presets)) or ["hardened"],
        engine=Path(shutil.which(engine) or engine).expanduser().absolute() if engine else None,
        source=source,
        timeout=parse_duration(timeout, "--timeout"),
    )
    if stray := stray_variables(os.environ):
        typer.echo(f"Ignoring {', '.join(stray)}, which would change the presets.", err=True)

    counts = session.run(request)
    if as_json:
        shown = {"by_kind": counts.by_kind[:top], "by_line": counts.by_line[:top]}
        typer.echo(counts.model_copy(update=shown).model_dump_json(indent=1))
    else:
        typer.echo(text.render(counts, top or _DEFAULT_TOP))
