"""The heavy options: fences beside LLVM's figures, and randpoline beside retpoline."""

import csv
import math
from collections.abc import Iterator

import numpy as np

from specmonkey import catalogue, paths
from specmonkey.report import wording
from specmonkey.report.document import Paragraph, Row, Section, Table
from specmonkey.report.result import Result

_LLVM_FIGURES = "results/reference/llvm-2020-seses.csv"
_QUANTILES = {"min": 0, "q1": 25, "median": 50, "q3": 75, "max": 100}
_HEADER = ("Throughput", "Geometric mean", "Min", "Q1", "Median", "Q3", "Max")


def _throughput(extra_time: float) -> float:
    return 100 / (100 + extra_time) if extra_time > -100 else math.inf


def _fence_rows(result: Result) -> Iterator[Row]:
    estimates = result.estimates
    with (paths.project_dir() / _LLVM_FIGURES).open(encoding="utf-8", newline="") as file:
        published = {row["mitigation"]: row for row in csv.DictReader(file)}
    for name, theirs in published.items():
        if cost := estimates.arms.get(name):
            mean, low, high = map(_throughput, (cost.value, cost.high, cost.low))
            by_test = [_throughput(findings[name].value) for findings in estimates.by_test.values()]
            spread = np.percentile(by_test, list(_QUANTILES.values()))
            cells = [f"{mean:.3f} ({low:.3f} to {high:.3f})", *(f"{each:.3f}" for each in spread)]
            yield Row(catalogue.title(name), cells, strong=True)
            yield Row("LLVM, on BoringSSL", [theirs[key] for key in ("geomean", *_QUANTILES)])


def fences(result: Result) -> Section | None:
    rows = list(_fence_rows(result))
    if not rows:
        return None
    note = (
        "Throughput as a fraction of the baseline's, over "
        f"{wording.count(len(result.estimates.tests), 'test')}, with a 95% interval for the mean. "
        "LLVM's figures were published with its Speculative Execution Side Effect Suppression "
        "(2020), for another workload and CPU. They fence a whole program, whereas here the "
        "engine's C++ runs unfenced. No relaxation is secure."
    )
    return Section("Fences, beside LLVM's", [Paragraph(note), Table(_HEADER, rows)])


def _sentences(result: Result) -> Iterator[str]:
    estimates = result.estimates
    if ratio := estimates.randpoline_over_retpoline:
        yield (
            f"The randpoline adds {wording.ratio(ratio.value)} times what the retpoline adds "
            f"(95% interval {wording.ratio_bounds(ratio)})."
        )
    for name, gain in estimates.direct_branch_gains.items():
        yield f"Under {name}, direct branches save {wording.estimate(gain, ' points')}."
    for name in estimates.arms:
        prefs = result.job.plan.arm(name).prefs
        if prefs.get(catalogue.RANDPOLINE):
            bits = wording.count(catalogue.entropy_bits(prefs), "bit")
            yield f"Under {name}, each site's slot has {bits} of entropy."


def indirect_branches(result: Result) -> Section | None:
    text = " ".join(_sentences(result))
    return Section("Indirect branches", [Paragraph(text)]) if text else None


def digest(result: Result) -> list[Table | Paragraph]:
    rows, text = list(_fence_rows(result)), " ".join(_sentences(result))
    return [*([Table(_HEADER, rows)] if rows else []), *([Paragraph(text)] if text else [])]
