"""One engine beside another that took turns with it: how their costs and times differ."""

from dataclasses import dataclass

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import EngineDifference
from specmonkey.plan.model import BASELINE
from specmonkey.records import Interval, Job
from specmonkey.report.document import Chapter, HeatMap, Paragraph, Row, Section, Table


@dataclass(frozen=True)
class EnginePair:
    reference: Job
    job: Job
    difference: EngineDifference

    def sentence(self) -> str:
        difference = self.difference
        if difference.inconclusive:
            return f"{self._title} is inconclusive: {difference.inconclusive}."
        clauses = [
            f"the cost of {arm} differs by {wording.estimate(points, ' points')}"
            if points.excludes_zero
            else f"no difference shows in the cost of {arm} ({wording.bounds(points)} points)"
            for arm, points in difference.arms.items()
        ]
        baseline = wording.estimate(difference.times[BASELINE])
        clauses.append(f"with every mitigation off, the time differs by {baseline}")
        return f"{self._title}: {'; '.join(clauses)}."

    def chapter(self) -> Chapter:
        difference = self.difference
        if difference.inconclusive:
            return Chapter(self._title, [Section("Difference", [Paragraph(self.sentence())])])
        old, new = self.reference.engine_name, self.job.engine_name
        note = Paragraph(
            f"The first figure is the cost on {new} minus that on {old}, where each is extra time "
            f"over that engine's own baseline. The second is the arm's extra time on {new} over "
            f"the same arm on {old}. Both have 95% intervals, and are negative where {new} wins."
        )
        rows = [
            _row(wording.arm_title(arm), difference.arms.get(arm), time)
            for arm, time in difference.times.items()
        ]
        rows += [_row(catalogue.title(name), share) for name, share in difference.shares.items()]
        if len(difference.shares) > 1:
            rows.append(_row("All together", difference.total))
        table = Table(("", "Difference in cost, in points", "Difference in time"), rows)
        sections = [Section("Difference", [note, table])]
        if len(difference.by_test) > 1:
            key = Paragraph(
                "The difference in cost, in points. A bold figure stands after allowing for all "
                "the comparisons in this table. The intervals are in estimates.csv."
            )
            by_test = {test: [*found.values()] for test, found in difference.by_test.items()}
            heat_map = HeatMap([*map(wording.arm_title, difference.arms)], by_test)
            sections.append(Section("Difference by test", [key, heat_map]))
        return Chapter(self._title, sections, [table])

    @property
    def _title(self) -> str:
        return f"{wording.job_title(self.job)}, against{wording.engine_suffix(self.reference)}"


def _row(title: str, cost: Interval | None, time: Interval | None = None) -> Row:
    points = f"{wording.signed(cost.value)} ({wording.bounds(cost)})" if cost else ""
    return Row(title, (points, wording.percent_with_bounds(time) if time else ""))
