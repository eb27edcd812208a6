"""`specmonkey cache`: shows and clears the cache folder."""

from typing import Annotated

import typer

from specmonkey.build import cache
from specmonkey.build.resources import GIB
from specmonkey.cli.options import epilog

app = typer.Typer(epilog=epilog("cache", "cache clear trees/unpatched"))


@app.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """Show where the cache is and what it holds, or clear it."""
    if context.invoked_subcommand:
        return
    for root in cache.roots():
        typer.echo(root)
    for part in cache.parts():
        remark = "" if part.is_clearable else " (never cleared)"
        typer.echo(f"{part.size / GIB:7.2f} GiB  {part.name}{remark}")


@app.command()
def clear(
    parts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PART]...", help="As `cache` lists them.", show_default="all"),
    ] = None,
) -> None:
    """Delete sources, builds and suites. They are made again when needed."""
    cleared = cache.clear(parts or [])
    typer.echo(f"Cleared {', '.join(cleared)}." if cleared else "There is nothing to clear.")
