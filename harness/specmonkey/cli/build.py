"""`specmonkey build` and `specmonkey path`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from specmonkey.build import ensure_browser, ensure_library, ensure_shell, library, products
from specmonkey.build.browser import require_browser
from specmonkey.build.shell import require_shell
from specmonkey.build.unpack import ensure_tree
from specmonkey.cli.options import (
    SourceOption,
    epilog,
)
from specmonkey.errors import UserError

UnpatchedOption = Annotated[
    bool, typer.Option("--unpatched", help="Upstream's engine, without our patches.")
]
DebugOption = Annotated[
    bool, typer.Option("--debug", help="The shell with assertions, which is too slow to measure.")
]


COMMAND_SETTINGS = {
    "epilog": epilog("build shell", "build lib --prefix ~/mozjs", "build firefox", "path shell")
}


class Target(StrEnum):
    SHELL = "shell"
    LIB = "lib"
    FIREFOX = "firefox"


class Place(StrEnum):
    SHELL = "shell"
    LIB = "lib"
    FIREFOX = "firefox"
    SOURCE = "source"


def build(
    product: Annotated[Target, typer.Argument(case_sensitive=False, help="What to build.")],
    source: SourceOption = None,
    unpatched: UnpatchedOption = False,
    debug: DebugOption = False,
    prefix: Annotated[
        Path | None,
        typer.Option(help="The folder to install the library in.", show_default="the cache"),
    ] = None,
) -> None:
    """Build the hardened shell, library or browser, of Firefox's newest point release."""
    _check_options(product, unpatched, debug, prefix)
    if product is Target.LIB:
        built = ensure_library(source, prefix, update=True)
    elif product is Target.FIREFOX:
        built = ensure_browser(source, update=True)
    else:
        built = ensure_shell(source, patched=not unpatched, debug=debug, update=True)
    typer.echo(f"The {built.title} of Firefox {built.version} is ready: {built.path}")


def path(
    place: Annotated[Place, typer.Argument(case_sensitive=False, help="What to locate.")],
    source: SourceOption = None,
    unpatched: UnpatchedOption = False,
    debug: DebugOption = False,
) -> None:
    """Print where a product or the source is. It builds nothing but the ordinary shell."""
    if place is Place.SOURCE:
        typer.echo(ensure_tree(source, name="unpatched" if unpatched else "patched").source)
        return
    _check_options(Target(place), unpatched, debug)
    if place is Place.LIB:
        typer.echo(products.require(library.RECIPE, source))
    elif place is Place.FIREFOX:
        typer.echo(require_browser(source))
    elif unpatched or debug:
        typer.echo(require_shell(source, patched=not unpatched, debug=debug))
    else:
        typer.echo(ensure_shell(source).path)


def _check_options(
    target: Target, unpatched: bool, debug: bool, prefix: Path | None = None
) -> None:
    for option, is_given, owner in (
        ("--unpatched", unpatched, Target.SHELL),
        ("--debug", debug, Target.SHELL),
        ("--prefix", prefix is not None, Target.LIB),
    ):
        if is_given and target is not owner:
            raise UserError(f"{option} is for {owner}, and not for {target}.", "Leave it out.")
