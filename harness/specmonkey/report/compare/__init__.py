"""A comparison's report, and the folder that it is written to."""

from collections.abc import Sequence
from pathlib import Path

from specmonkey.compare import compare_runs
from specmonkey.compare.comparison import DEFAULT_FLEET, Comparison
from specmonkey.compare.folders import COMPARISON
from specmonkey.errors import UserError
from specmonkey.grouping import grouped
from specmonkey.printable import counted
from specmonkey.records import versioned
from specmonkey.records.store import MANIFEST
from specmonkey.report import writer
from specmonkey.report.compare import chart, tables, words
from specmonkey.report.document import Alert, Report


def compare_folders(
    folders: Sequence[Path], out: Path, *, fleet: int = DEFAULT_FLEET
) -> Comparison:
    """Compares the runs that `folders` are or hold, and writes the comparison's files to `out`."""
    _check_out(out)
    comparison = compare_runs(folders, fleet=fleet)
    out.mkdir(parents=True, exist_ok=True)
    # First, so that a folder that was left half written is known for a comparison's.
    versioned.save(out / COMPARISON, comparison)
    writer.write_report(out, compose(comparison))
    return comparison


def _check_out(out: Path) -> None:
    """An earlier comparison may be replaced, and nothing else."""
    taken = any((out / name).exists() for name in writer.NAMES) and not (out / COMPARISON).exists()
    if taken or (out / MANIFEST).exists() or (out.exists() and not out.is_dir()):
        raise UserError(
            f"{out} is in use, and not by an earlier comparison.", "Give --out another folder."
        )


def compose(comparison: Comparison) -> Report:
    sentences = words.sentences(comparison)
    cpus = grouped(comparison.runs.values(), lambda host: (host.cpu, host.cpu_id))
    chapters = [
        tables.boots(comparison),
        chart.boundaries(comparison),
        *(tables.workload_chapter(workload, comparison.fleet) for workload in comparison.workloads),
        tables.hosts(comparison),
    ]
    return Report(
        title="What Spectre mitigations cost, side by side",
        answers=sentences,
        byline=(
            f"{counted(len(comparison.runs), 'run')} on {counted(len(cpus), 'kind')} "
            "of CPU. Arms were compared within each run; the runs were not interleaved with one "
            "another."
        ),
        alerts=[Alert(text) for text in comparison.warnings],
        headline=chart.figure(comparison, " ".join(sentences)),
        caption=chart.caption(comparison),
        chapters=[chapter for chapter in chapters if chapter],
        sheet=tables.sheet(comparison),
        command="compare",
    )
