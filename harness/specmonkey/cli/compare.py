"""`specmonkey compare`: sets runs side by side."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from specmonkey import names
from specmonkey.cli import terminal
from specmonkey.errors import UserError
from specmonkey.printable import one_line

# SciPy and Altair take seconds to import, which no other command should pay.
if TYPE_CHECKING:
    from specmonkey.compare.gate import Gate

_REMEDIES = {
    "undecided": "An undecided interval reaches past the limit: measure more rounds or boots.",
    "missing": "What is missing never passes: measure it, or name with --gate the costs to hold.",
}

EXAMPLES = ["compare zen3 icelake --fleet 400", "compare runs --fail-above 6 --gate hardened"]


def compare(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Run folders, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for the comparison's files.")] = Path(
        "specmonkey-comparison"
    ),
    fleet: Annotated[
        int | None,
        typer.Option(metavar="N", help="Count the further machines for N. Default: 1000."),
    ] = None,
    fail_above: Annotated[
        str | None,
        typer.Option(
            metavar="PERCENT", help="Exit with 1 unless every cost is shown to be at most this."
        ),
    ] = None,
    gated: Annotated[
        list[str] | None,
        typer.Option(
            "--gate",
            metavar="COST,...",
            help="Hold only these to --fail-above: total, boot, or an arm's or mitigation's name.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the comparison as JSON, in place of the tables.")
    ] = False,
) -> None:
    """Set runs side by side: hosts, engines, or boots of one machine."""
    from specmonkey.compare.comparison import DEFAULT_FLEET
    from specmonkey.compare.gate import judge, parse_limit
    from specmonkey.report.compare import compare_folders, compose
    from specmonkey.report.writer import PAGE

    limit = None if fail_above is None else parse_limit(fail_above)
    if gated and limit is None:
        raise UserError("--gate has no limit to hold costs to.", "Give --fail-above too.")
    size = DEFAULT_FLEET if fleet is None else fleet
    comparison = compare_folders(folders, out.expanduser(), fleet=size)
    gate = None if limit is None else judge(comparison, limit, names.split_list(gated or []))
    fields = {**comparison.model_dump(mode="json"), "gate": gate and gate.model_dump()}
    printed = json.dumps(fields, indent=2) if as_json else None
    terminal.show_report(compose(comparison), out.expanduser() / PAGE, printed)
    if gate:
        print_gate(gate, err=as_json)
        raise typer.Exit(0 if gate.passed else 1)


def print_gate(gate: "Gate", *, err: bool) -> None:
    failed = [check for check in gate.checks if check.verdict != "within"]
    lines = [f"{check.verdict}: {check.subject}: {check.detail}" for check in failed]
    lines += [text for kind, text in _REMEDIES.items() if any(c.verdict == kind for c in failed)]
    within = f"{len(gate.checks) - len(failed)} of {len(gate.checks)} within the limit"
    lines.append(f"The gate at {gate.limit:g}% {'passed' if gate.passed else 'failed'}: {within}.")
    for line in lines:
        typer.echo(one_line(line), err=err)
