"""What a run's figures hold for: how each job was measured, and what the presets protect."""

from specmonkey.analysis import wording
from specmonkey.analysis.job_result import JobResult
from specmonkey.printable import counted
from specmonkey.records import Schedule
from specmonkey.records.matrix import Matrix
from specmonkey.report.document import Chapter, Facts, Paragraph, Row, Section, Table

_SCHEDULES: dict[Schedule, str] = {
    "interleaved": "interleaved. The arms take turns, so that drift reaches all of them alike.",
    "sequential": "sequential. One arm runs after another.",
    "official": "official. One arm after another runs the suite as its authors do.",
}
_SEQUENCES = {
    "hardened": "hardened. The shares are those of the patched instruction sequences.",
    "upstream": "upstream. The shares are those of the unpatched instruction sequences.",
}


def method(result: JobResult) -> Section:
    job, estimates = result.job, result.estimates
    facts = {"Program" if job.venue == "command" else "Engine": _engine(result)}
    if job.plan.pairs:
        facts["Design"] = f"{job.plan.design}, over {', '.join(job.plan.pairs)}"
    if job.plan.factors:
        facts["Design"] = f"{job.plan.design}, over {', '.join(job.plan.factors)}"
    if job.plan.factors and job.venue != "command":
        facts["Sequences"] = _SEQUENCES[job.plan.codegen]
    facts["Schedule"] = _SCHEDULES[job.schedule]
    if job.workload.prepare:
        facts["Before each run, untimed"] = job.workload.prepare
    facts["Size"] = (
        f"{counted(len(estimates.tests), 'test')}, {counted(len(job.plan.arms), 'arm')}"
        f" and {counted(estimates.rounds, 'round')}, with seed {job.plan.seed}"
    )
    facts["Read-back"] = (
        f"{len(job.states)} of {len(job.plan.arms)} arms confirmed their state from the process "
        "that ran the workload"
    )
    if estimates.baseline_time is not None:
        facts["Baseline time"] = f"{estimates.baseline_time:,.2f} ms, the tests' geometric mean"
    facts["Binary's SHA-256"] = job.engine.digest
    facts["Workload's SHA-256"] = job.workload.digest
    return Section("How it was measured", [Facts(facts)])


def _engine(result: JobResult) -> str:
    job = result.job
    if wording.is_stock(job):
        kind = "browser" if job.venue == "firefox" else "shell"
        return f"{job.engine.title}, a stock {kind} without specmonkey's patches"
    return job.engine.title + ("" if job.venue == "command" else ", with specmonkey's patches")


def protection(matrix: Matrix) -> Chapter:
    meaning = Paragraph(
        "specmonkey verify emulated the wrong edge of each branch that the shell's JITs compiled "
        "for each kind of access. A finding is a path on which forbidden memory reaches an "
        "address, a branch or a jump target, or is overwritten. The result holds for this shell, "
        "and says nothing of a stock browser."
    )
    facts = {wording.arm_title(preset): matrix.tally(preset) for preset in matrix.presets}
    facts |= {
        "Engine": matrix.engine.title,
        "Bounds": str(matrix.bounds),
        "Binary's SHA-256": matrix.engine.digest,
    }
    rows = [
        Row(row.title, [row.tier, *(str(row.cells[preset]) for preset in matrix.presets)])
        for row in matrix.rows
    ]
    return Chapter(
        "Protection",
        [
            Section("Mispredicted paths", [meaning, Facts(facts)]),
            Section("By access kind and tier", [Table(["Access", "Tier", *matrix.presets], rows)]),
        ],
    )
