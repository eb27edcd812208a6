"""`specmonkey mitigations`: lists the catalogue."""

import dataclasses
import json
from typing import Annotated

import typer
from rich import box
from rich.padding import Padding
from rich.table import Table

from specmonkey import catalogue
from specmonkey.cli import terminal

EXAMPLES = ["mitigations", "mitigations --json"]

_HEADER = ("Name", "Against", "Tiers", "Presets", "What it does")


def mitigations(
    as_json: Annotated[bool, typer.Option("--json", help="Print the catalogue as JSON.")] = False,
) -> None:
    """List the mitigations, with their tiers and presets."""
    if as_json:
        listing = {
            "mitigations": [dataclasses.asdict(each) for each in catalogue.MITIGATIONS.values()],
            "prefs": [dataclasses.asdict(pref) for pref in catalogue.PREFS.values()],
            "presets": catalogue.PRESETS,
        }
        print(json.dumps(listing, indent=2))
        return
    console = terminal.console()
    rows = [_row(each) for each in catalogue.MITIGATIONS.values()]
    table = Table(*_HEADER, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    if console.measure(table).maximum < console.width:
        console.print(table)
        return
    for name, threat, tiers, presets, summary in rows:
        console.print(name, style="bold")
        facts = f"Against: {threat}. Tiers: {tiers}. Presets: {presets}."
        console.print(Padding(f"{summary}\n{facts}", (0, 0, 1, 4), expand=False), highlight=False)


def _row(mitigation: catalogue.Mitigation) -> tuple[str, str, str, str, str]:
    presets = [name for name, prefs in catalogue.PRESETS.items() if prefs.get(mitigation.pref)]
    tiers = "all" if mitigation.own_arm else ", ".join(mitigation.tiers) or "kernel"
    in_presets = ", ".join(presets) or "none"
    return mitigation.name, mitigation.threat, tiers, in_presets, mitigation.summary
