"""Draws what a lab leaves: each host's report, and the comparison of all."""

from collections.abc import Sequence
from pathlib import Path

from specmonkey.analysis import analyse
from specmonkey.compare.comparison import Comparison
from specmonkey.records import load_run
from specmonkey.report.compare import compare_folders
from specmonkey.report.run import compose
from specmonkey.report.writer import write_report


def write_reports(folder: Path, hosts: Sequence[Path]) -> Comparison:
    for host in hosts:
        run = load_run(host)
        write_report(host, compose(run.manifest, analyse(run)))
    return compare_folders(hosts, folder)
