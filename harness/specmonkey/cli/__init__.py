"""The `specmonkey` command. Its modules parse and print, nothing more."""

import importlib
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from specmonkey.cli import terminal
from specmonkey.cli.options import epilog
from specmonkey.errors import UserError

# Each lives in the module of its name, as a Typer `app`, or as that function with `EXAMPLES`.
_COMMANDS = (
    "advise",
    "measure",
    "report",
    "compare",
    "verify",
    "count",
    "micro",
    "lab",
    "mitigations",
    "prefs",
    "doctor",
    "build",
    "path",
    "js",
    "firefox",
    "jit-test",
    "patches",
    "cache",
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"specmonkey {version('specmonkey')}")
        raise typer.Exit


def _top_level(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Spectre hardening for SpiderMonkey, and what each mitigation costs."""


def _make_app(first_word: str) -> typer.Typer:
    app = typer.Typer(
        callback=_top_level,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    # SciPy and Playwright take a second to import, which `specmonkey js` should not pay.
    for command in [first_word] if first_word in _COMMANDS else _COMMANDS:
        name = command.replace("-", "_")
        module = importlib.import_module(f"{__name__}.{'build' if name == 'path' else name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=command)
        else:
            settings = getattr(module, "COMMAND_SETTINGS", {})
            app.command(command, epilog=epilog(*module.EXAMPLES), **settings)(getattr(module, name))
    return app


def main() -> None:
    if sys.platform != "linux":
        sys.exit("specmonkey runs on Linux only. Use a Linux machine, or a virtual one.")
    terminal.catch_interrupts()
    terminal.print_any_name()
    try:
        _make_app("".join(sys.argv[1:2]))(prog_name="specmonkey")
    except UserError as error:
        print(f"error: {error.cause}\n{error.remedy}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"error: {error}\nCheck that path's permissions and free space.", file=sys.stderr)
        sys.exit(2)
