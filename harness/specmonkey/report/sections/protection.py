"""What the presets protect: the matrix from `specmonkey verify`, beside what they cost."""

from specmonkey.records import Manifest
from specmonkey.records.matrix import Matrix
from specmonkey.report import wording
from specmonkey.report.document import Alert, Chapter, Facts, Paragraph, Row, Section, Table


def alerts(manifest: Manifest, matrix: Matrix) -> list[Alert]:
    others = [job for job in manifest.jobs if job.engine.digest != matrix.engine.digest]
    # No browser is the checked shell. Beside that shell, the chapter's own words are enough.
    if len(others) < len(manifest.jobs):
        others = [job for job in others if job.venue == "shell"]
    if not others:
        return []
    return [
        Alert(
            "The protection matrix comes from another engine than the one that ran "
            f"{wording.listed(map(wording.job_title, others))}, and may not hold for it."
        )
    ]


def chapter(matrix: Matrix) -> Chapter:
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
