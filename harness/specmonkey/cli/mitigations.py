"""`specmonkey mitigations`: lists the catalogue."""

import dataclasses
import json
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from specmonkey import catalogue
from specmonkey.cli.examples import epilog

COMMAND_SETTINGS = {"epilog": epilog("mitigations", "mitigations --json")}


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
    table = Table("Name", "Against", "What it does", "Tiers", "Presets", box=box.SIMPLE_HEAD)
    table.columns[0].no_wrap = True
    for each in catalogue.MITIGATIONS.values():
        presets = [name for name, prefs in catalogue.PRESETS.items() if prefs.get(each.pref)]
        tiers = "all" if each.own_arm else ", ".join(each.tiers) or "kernel"
        table.add_row(each.name, each.threat, each.summary, tiers, ", ".join(presets))
    Console().print(table)
