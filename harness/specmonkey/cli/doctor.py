"""`specmonkey doctor`: examines the host."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from specmonkey.doctor import examine

EXAMPLES = ["doctor", "doctor --json"]


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check this machine for what would spoil a measurement or stop a build."""
    findings = examine()
    if as_json:
        entries = [{**asdict(finding), "ok": finding.remedy is None} for finding in findings]
        typer.echo(json.dumps({"findings": entries}, indent=2))
        return
    width = max(len(finding.check) for finding in findings)
    for finding in findings:
        word, colour = ("warning", "yellow") if finding.remedy else ("ok", "green")
        label = typer.style(f"{word:8}", fg=colour)
        typer.echo(f"{label} {finding.check:{width}}  {finding.seen}")
        if finding.remedy:
            typer.echo(f"{'':8} {'':{width}}  {finding.remedy}")
