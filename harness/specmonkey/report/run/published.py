"""A run beside published figures, each in its own unit: a study's ladder, and LLVM's fences."""

import csv
import math
from collections.abc import Iterator

import numpy as np

from specmonkey import catalogue, paths
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import ScoreLost
from specmonkey.analysis.job_result import JobResult
from specmonkey.printable import counted
from specmonkey.records import Interval
from specmonkey.report.document import Bar, Bullets, Figure, Panel, Paragraph, Row, Section, Table

_STUDY_FIGURES = "behrens-2022-octane2.csv"
_STEPS = {
    "index_masking": catalogue.title("index_masking"),
    "object_mitigations": catalogue.title("object_mitigations"),
    "other_js": "Other JavaScript",
    "other_os": "Other OS",
    "ssbd": catalogue.title("ssbd"),
}
_HERE = "This host"
_CREDIT = (
    "The other CPUs were measured by Behrens, Belay and Kaashoek, “Performance Evolution of "
    "Mitigating Transient Execution Attacks” (EuroSys 2022). Their figures were read from a chart "
    "in Behrens's thesis, to about 0.1 points, and are shown without intervals. The unit is "
    "theirs: percent of the score lost, 1 − t(off) / t(on), which is less than the extra time "
    "shown elsewhere in this report. What differs:"
)
_LLVM_FIGURES = "llvm-2020-seses.csv"
_QUANTILES = {"min": 0, "q1": 25, "median": 50, "q3": 75, "max": 100}
_FENCE_HEADER = ("Throughput", "Geometric mean", "Min", "Q1", "Median", "Q3", "Max")


def _reference(name: str) -> list[dict[str, str]]:
    with (paths.project_dir() / "results/reference" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def ladder(result: JobResult) -> Section | None:
    here = result.estimates.score_lost
    if here is None or result.job.workload.name != "octane":
        return None
    cpus = _study()
    blocks = (_figure(here, cpus), Paragraph(_CREDIT), Bullets(list(_differences(result, here))))
    return Section("Beside the published study", [*blocks, _table(here, cpus)])


def _study() -> dict[str, dict[str, float]]:
    return {
        f"{row['vendor']} {row['cpu']}": {name: float(row[name]) for name in (*_STEPS, "total")}
        for row in _reference(_STUDY_FIGURES)
    }


def _figure(here: ScoreLost, cpus: dict[str, dict[str, float]]) -> Figure:
    steps = {step: here.steps[step].value for step in _STEPS if step in here.steps}
    ours = Bar(_HERE, wording.cost_with_bounds(here.total).lstrip("+"), steps, here.total, True)
    theirs = [
        Bar(cpu, f"{lost['total']:.1f}%", {step: lost[step] for step in _STEPS})
        for cpu, lost in cpus.items()
    ]
    description = "Octane 2 score lost to each mitigation, on this host and eight published CPUs"
    return Figure(description, "Octane 2 score lost, in %", [Panel([[ours], theirs])], _STEPS)


def _table(here: ScoreLost, cpus: dict[str, dict[str, float]]) -> Table:
    ours: list[Interval | None] = [*map(here.steps.get, _STEPS), here.total]
    rows = [
        Row(_HERE, [wording.unsigned(s.value) if s else "not measured" for s in ours], strong=True),
        Row("95% interval", [wording.bounds(step) if step else "" for step in ours]),
        *(Row(cpu, [f"{value:.1f}" for value in lost.values()]) for cpu, lost in cpus.items()),
    ]
    return Table(("Score lost, %", *_STEPS.values(), "Total"), rows)


def _differences(result: JobResult, here: ScoreLost) -> Iterator[str]:
    job = result.job
    place = "the browser too" if job.venue == "firefox" else "the shell, with no browser around it"
    yield f"The study ran an older Firefox. This run used {job.engine.title}, in {place}."
    yield (
        "Other OS stands for the kernel's remaining mitigations. They are set at boot and were "
        "the same in every arm here, so this host's total has no such part."
    )
    if job.plan.codegen != "upstream":
        yield "The study measured upstream's sequences, and this run specmonkey's hardened ones."
    for step, title in _STEPS.items():
        if step in job.unmeasurable:
            yield f"{title} is {wording.not_measurable(job.unmeasurable[step]).rstrip('.')}."
        elif step not in here.steps and step != "other_os":
            yield f"This ladder has no step for {title}."
    yield f"This run counts {len(result.estimates.tests)} of Octane's 15 tests."


def _throughput(extra_time: float) -> float:
    return 100 / (100 + extra_time) if extra_time > -100 else math.inf


def _fence_rows(result: JobResult) -> Iterator[Row]:
    estimates = result.estimates
    for theirs in _reference(_LLVM_FIGURES):
        name = theirs["mitigation"]
        if cost := estimates.arms.get(name):
            mean, low, high = map(_throughput, (cost.value, cost.high, cost.low))
            by_test = [_throughput(findings[name].value) for findings in estimates.by_test.values()]
            spread = np.percentile(by_test, list(_QUANTILES.values()))
            cells = [f"{mean:.3f} ({low:.3f} to {high:.3f})", *(f"{each:.3f}" for each in spread)]
            yield Row(catalogue.title(name), cells, strong=True)
            yield Row("LLVM, on BoringSSL", [theirs[key] for key in ("geomean", *_QUANTILES)])


def fences(result: JobResult) -> Section | None:
    rows = list(_fence_rows(result))
    if not rows:
        return None
    tests = counted(len(result.estimates.tests), "test")
    note = (
        f"Throughput as a fraction of the baseline's, over {tests}, with a 95% interval for the "
        "mean. LLVM's figures were published with its Speculative Execution Side Effect "
        "Suppression (2020), for another workload and CPU. They fence a whole program, whereas "
        "here the engine's C++ runs unfenced. No relaxation is secure."
    )
    return Section("Fences, beside LLVM's", [Paragraph(note), Table(_FENCE_HEADER, rows)])
