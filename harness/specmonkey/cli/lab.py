"""`specmonkey lab`: the ladder of boots, and one plan on many hosts."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from specmonkey.cli import lab_run
from specmonkey.cli.options import epilog
from specmonkey.host import describe_host
from specmonkey.printable import counted, one_line

# SciPy and Altair take seconds to import, which no other command should pay.
if TYPE_CHECKING:
    from specmonkey.lab.ladder import Ladder, Rung

_HOW = """\
Boot a rung by adding its words to the kernel's command line, in place of any others on
mitigations. All below the default leave the machine open to attack. In each boot, measure the same
workload into one folder, such as boots/, and then:
  specmonkey lab boots        to see what is left
  specmonkey compare boots    for the table
Three boots of each rung, taken in turn, let the intervals allow for the variance between boots.
specmonkey never changes the boot loader, and never reboots."""


class _LadderByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["ladder", *args])


app = typer.Typer(
    cls=_LadderByDefault,
    help="Measure across boots and across machines. With no command, print the ladder of boots.",
    epilog=epilog("lab", "lab boots", "lab run octane os --hosts zen3,icelake"),
)
app.add_typer(lab_run.app)


@app.command()
def ladder(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="The runs so far, or folders of them."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the ladders as JSON.")] = False,
) -> None:
    """Print the kernel command lines that matter on this CPU, and which are still to run."""
    from specmonkey.lab.ladder import ladders

    found = ladders(folders or [], describe_host())
    if as_json:
        typer.echo(json.dumps({"ladders": [each.model_dump() for each in found]}, indent=2))
        return
    for each in found:
        _print_ladder(each)
    typer.echo(_HOW)


def _print_ladder(found: "Ladder") -> None:
    whose = "This machine" if found.is_this_machine else "Another machine"
    typer.secho(one_line(f"{whose}: {found.cpu}"), bold=True)
    for number, rung in enumerate(found.rungs):
        now = ", booted now" if rung.booted_now else ""
        typer.echo(f"{number:3}  {rung.title}: {one_line(_state(rung))}{now}")
        # On a line of its own and unwrapped, so that it can be copied.
        typer.echo(f"       {rung.command_line or '(no words: the default)'}")
    for run, reason in found.uncounted.items():
        typer.echo(one_line(f"Not counted: {run}, since {reason}."))
    left = sum(not rung.boots for rung in found.rungs)
    typer.echo(f"Still to run: {left} of {len(found.rungs)} rungs.\n")


def _state(rung: "Rung") -> str:
    if rung.boots:
        return f"done in {counted(rung.boots, 'boot')}"
    return f"to run for {', '.join(rung.lacking)}" if rung.runs else "to run"
