"""The versus design: hardened's cost as a ratio of upstream's, row by row and test by test."""

from specmonkey import catalogue
from specmonkey.analysis import wording
from specmonkey.analysis.estimates import TOLERATED_SLOWDOWN, Versus
from specmonkey.analysis.job_result import JobResult
from specmonkey.analysis.wording import percent_with_bounds, ratio_with_bounds
from specmonkey.plan.model import PRESETS_PAIR, SSBD_PAIR
from specmonkey.printable import counted
from specmonkey.report.document import Bar, Paragraph, Row, Section, Table

_TITLES = {PRESETS_PAIR: "All four mitigations", SSBD_PAIR: "All four on top of SSBD"}


def _rows(result: JobResult) -> dict[str, Versus | str]:
    """By title: the estimates, or why this host has none."""
    if not result.estimates.versus:
        return {}
    missing = {
        SSBD_PAIR if name == "ssbd" else name: why for name, why in result.job.unmeasurable.items()
    }
    rows: dict[str, Versus | str] = {**result.estimates.versus, **missing}
    return {
        _TITLES.get(name) or f"{catalogue.title(name)} alone": row for name, row in rows.items()
    }


def claim(result: JobResult) -> str:
    row = result.estimates.versus[PRESETS_PAIR]
    both = f"{wording.signed(row.hardened.value)}% against {wording.signed(row.upstream.value)}%"
    if row.ratio is None:
        return f"hardened's cost has no ratio to upstream's ({both}), since {wording.NO_RATIO}"
    return (
        f"hardened costs {wording.ratio(row.ratio.value)} times what upstream does "
        f"(95% interval {wording.ratio_bounds(row.ratio)}): {both} in run time"
    )


def key(result: JobResult) -> str:
    """What a reader of the chart alone needs to know."""
    text = "Each ratio is hardened's extra time over upstream's."
    if SSBD_PAIR in result.estimates.versus:
        return f"{text} On top of SSBD, extra time is over SSBD alone."
    return text


def bars(result: JobResult) -> list[list[Bar]]:
    return [_bars(title, row) for title, row in _rows(result).items()]


def _bars(title: str, row: Versus | str) -> list[Bar]:
    if isinstance(row, str):
        return [Bar(title, wording.NOT_MEASURABLE, {})]
    ratio = f"ratio {ratio_with_bounds(row.ratio)}" if row.ratio else "no ratio"
    sides = (("upstream", "theirs", row.upstream), ("hardened", "ours", row.hardened))
    costs = (Bar(name, percent_with_bounds(c), {key: c.value}, c) for name, key, c in sides)
    return [Bar(title, ratio, {}, strong=True), *costs]


def _row(title: str, row: Versus | str) -> Row:
    if isinstance(row, str):
        return Row(title, remark=wording.not_measurable(row))
    ratio = ratio_with_bounds(row.ratio) if row.ratio else f"none: {wording.NO_RATIO}"
    cells = (percent_with_bounds(row.upstream), percent_with_bounds(row.hardened), ratio)
    return Row(title, cells, strong=title == _TITLES[PRESETS_PAIR])


def _table(result: JobResult) -> Table:
    rows = [_row(title, row) for title, row in _rows(result).items()]
    return Table(("", "Upstream", "Hardened", "Ratio"), rows)


def ratios(result: JobResult) -> Section | None:
    if not result.estimates.versus:
        return None
    note = (
        "Extra time and ratios, with 95% intervals. “All four” are the upstream and hardened "
        f"presets, which have the mitigations that Firefox ships. {key(result)}"
    )
    return Section("Hardened versus upstream", [Paragraph(note), _table(result)])


def _test_table(result: JobResult) -> Table:
    rows = [
        Row(test, (f"{wording.signed(f.value)}%", wording.bounds(f)), strong=f.significant)
        for test, f in result.estimates.versus_by_test.items()
    ]
    return Table(("Test", "Hardened over upstream", "Joint 95% interval"), rows)


def _verdict(result: JobResult) -> Paragraph:
    findings = result.estimates.versus_by_test
    slower = [test for test, finding in findings.items() if finding.significant]
    undecided = [t for t, f in findings.items() if f.low <= TOLERATED_SLOWDOWN < f.high]
    by = f"under hardened than under upstream by significantly more than {TOLERATED_SLOWDOWN}%"
    text = f"Slower {by}: {wording.listed(slower)}." if slower else f"No test is slower {by}."
    if undecided:
        text += f" Such a slowdown is not ruled out for {counted(len(undecided), 'test')}"
        text += " besides." if slower else "."
    return Paragraph(text)


def by_test(result: JobResult) -> Section | None:
    if not result.estimates.versus_by_test:
        return None
    note = (
        "Each figure is the hardened preset's extra time over the upstream preset, so a negative "
        "one means that hardened is faster. The intervals are widened so that, with 95% "
        "confidence, all of them hold at once."
    )
    blocks = (_verdict(result), Paragraph(note), _test_table(result))
    return Section("Hardened versus upstream, by test", blocks)


def digest(result: JobResult) -> list[Table | Paragraph]:
    if not result.estimates.versus:
        return []
    return [_table(result), _test_table(result), _verdict(result)]
