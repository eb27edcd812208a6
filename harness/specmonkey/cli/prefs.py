"""`specmonkey prefs`: prints a preset for Firefox."""

import sys
from typing import Annotated

import typer

from specmonkey import firefox_prefs
from specmonkey.cli.options import PRESET_NAMES

EXAMPLES = ["prefs upstream --stock", "prefs strict --policies"]


def prefs(
    preset: Annotated[str, typer.Argument(help=f"One of {PRESET_NAMES}.")],
    stock: Annotated[
        bool, typer.Option("--stock", help="Print only the prefs that an unpatched Firefox has.")
    ] = False,
    policies: Annotated[
        bool,
        typer.Option("--policies", help="Print an enterprise policies.json, which locks them."),
    ] = False,
) -> None:
    """Print a preset as a user.js for a Firefox profile, or as a policies.json."""
    render = firefox_prefs.policies if policies else firefox_prefs.user_js
    print(render(preset, stock=stock), end="")
    if stock and (warning := firefox_prefs.stock_warning(preset)):
        print(f"warning: {warning}", file=sys.stderr)
