"""A ladder on Octane beside the eight CPUs of the published study, in the study's unit."""

import csv
from collections.abc import Iterator

from specmonkey import catalogue, paths
from specmonkey.analysis.estimates import ScoreLost
from specmonkey.records import Interval
from specmonkey.report import wording
from specmonkey.report.document import Bar, Bullets, Figure, Panel, Paragraph, Row, Section, Table
from specmonkey.report.result import Result

_FIGURES = "results/reference/behrens-2022-octane2.csv"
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


def comparison(result: Result) -> Section | None:
    here = result.estimates.score_lost
    if here is None or result.job.workload.name != "octane":
        return None
    cpus = _published()
    blocks = (_figure(here, cpus), Paragraph(_CREDIT), Bullets(list(_differences(result, here))))
    return Section("Beside the published study", [*blocks, _table(here, cpus)])


def _published() -> dict[str, dict[str, float]]:
    with (paths.project_dir() / _FIGURES).open(encoding="utf-8", newline="") as file:
        return {
            f"{row['vendor']} {row['cpu']}": {name: float(row[name]) for name in (*_STEPS, "total")}
            for row in csv.DictReader(file)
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


def _differences(result: Result, here: ScoreLost) -> Iterator[str]:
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
