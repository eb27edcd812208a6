"""Sets stored runs side by side: hosts, engines, and boots of one machine."""

from collections.abc import Sequence
from pathlib import Path

from specmonkey.compare import boots, cautions
from specmonkey.compare.comparison import DEFAULT_FLEET, MAX_FLEET, Comparison
from specmonkey.compare.entries import load_entries
from specmonkey.compare.folders import find_runs
from specmonkey.compare.workloads import side_by_side
from specmonkey.errors import UserError


def compare_runs(folders: Sequence[Path], *, fleet: int = DEFAULT_FLEET) -> Comparison:
    if not 1 <= fleet <= MAX_FLEET:
        raise UserError(f"{fleet} is no size for a fleet.", f"Give 1 to {MAX_FLEET:,} machines.")
    found = find_runs(folders)
    entries = load_entries(found.runs)
    tables = [(ladder, boots.boot_table(ladder, fleet)) for ladder in boots.ladders(entries)]
    return Comparison(
        runs={entry.run: entry.host for entry in entries},
        left_out=found.left_out,
        fleet=fleet,
        workloads=side_by_side(entries, fleet),
        boot_tables=[table for _, table in tables],
        warnings=[
            *cautions.about_runs(entries, found.left_out),
            *cautions.about_boots(entries, tables),
        ],
    )
