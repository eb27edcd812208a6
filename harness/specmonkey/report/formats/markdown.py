"""`report.md`, in GitHub's Markdown. Of the charts it shows the headline; tables hold the rest."""

import re
from collections.abc import Iterable, Sequence
from typing import assert_never

from specmonkey.analysis import wording
from specmonkey.printable import one_line
from specmonkey.report.document import (
    Alert,
    Bullets,
    Element,
    Facts,
    Figure,
    HeatMap,
    Paragraph,
    Report,
    Row,
    Table,
)

# Inline markup, and what GitHub would turn into a link, a mention or a formula.
_INLINE = re.compile(r"[\\`*\[\]<>|&~#$@]|(?<![^\W_])_|_(?![^\W_])|(?<!\d):(?=\S)|(?<=www)\.", re.I)
# The place before the character that would start a list or a rule.
_LINE_START = re.compile(r"^(?=[-+=])|^\d+(?=[.)](?: |$))")


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", one_line(text))


def _line(text: str) -> str:
    return _LINE_START.sub(r"\g<0>\\", _inline(text))


def _bold(markdown: str, strong: bool) -> str:
    return f"**{markdown}**" if strong and markdown else markdown


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[_inline(title) for title in header], ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cells(row: Row) -> list[str]:
    cells = enumerate((row.label, *(row.cells or [row.remark])), -1)
    return [_bold(_inline(cell), row.strong or place in row.strong_cells) for place, cell in cells]


def _block(block: Element) -> str:
    match block:
        case Paragraph(text):
            return _line(text)
        case Alert(text):
            return f"> **Warning.** {_inline(text)}"
        case Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case Facts(values):
            return _block(Bullets([f"{name}: {value}" for name, value in values.items()]))
        case Table(header, rows):
            return _table(header, map(_cells, rows))
        case HeatMap(columns, by_test):
            lines = (
                [_inline(test), *(_bold(wording.brief(f.value), f.significant) for f in findings)]
                for test, findings in by_test.items()
            )
            return _table(("Test", *columns), lines)
        case Figure():
            return ""
        case _:
            assert_never(block)


def render(report: Report, chart_file: str) -> str:
    parts = [
        *map(_line, report.answers),
        _line(report.byline),
        *map(_block, report.alerts),
        f"![{_inline(report.title)}]({chart_file})" if report.headline else "",
        _line(report.caption),
    ]
    for chapter in report.chapters:
        parts.append(f"## {_inline(chapter.title)}")
        for section in chapter.sections:
            parts += [f"### {_inline(section.title)}", *map(_block, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"
