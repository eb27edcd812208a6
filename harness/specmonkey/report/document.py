"""A report before it has a format. Every string here is plain text, which each format escapes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from specmonkey.analysis.estimates import JudgedInterval
from specmonkey.records import Interval

EXTRA_TIME_AXIS = "Extra time in %, with 95% intervals"


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Alert:
    """Something that limits how far the figures can be trusted."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Facts:
    values: dict[str, str]


@dataclass(frozen=True)
class Row:
    label: str
    cells: Sequence[str] = ()
    # Stands in place of the cells. A row with neither heads the rows below it.
    remark: str = ""
    strong: bool = False
    # The places of cells that stand out in a row that does not.
    strong_cells: Sequence[int] = ()


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Row]


@dataclass(frozen=True)
class HeatMap:
    columns: Sequence[str]
    rows: dict[str, list[JudgedInterval]]


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    # Stacked outwards from zero. The keys choose the colours.
    segments: dict[str, float]
    interval: Interval | None = None
    strong: bool = False


@dataclass(frozen=True)
class Heading:
    """Names the bars below it, with the whole width to do so."""

    text: str


@dataclass(frozen=True)
class Panel:
    # A gap sets each group of bars apart.
    groups: Sequence[Sequence[Bar | Heading]]
    title: str = ""
    subtitles: Sequence[str] = ()


@dataclass(frozen=True)
class Figure:
    """Panels of horizontal bars on one scale."""

    description: str
    axis: str
    panels: Sequence[Panel]
    # Titles by segment key, for segments that have no labelled bar of their own.
    legend: dict[str, str] | None = None


Element = Paragraph | Alert | Bullets | Facts | Table | HeatMap | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Element]


@dataclass(frozen=True)
class Chapter:
    title: str
    sections: Sequence[Section]
    # The chapter in brief, for the terminal.
    digest: Sequence[Table | Paragraph] = ()


SheetRow = Mapping[str, str | float | bool]


@dataclass(frozen=True)
class Sheet:
    """The figures for a spreadsheet. A row may leave out any column."""

    columns: Sequence[str]
    rows: Sequence[SheetRow]


@dataclass(frozen=True)
class Report:
    title: str
    # One sentence for each job.
    answers: Sequence[str]
    byline: str
    alerts: Sequence[Alert]
    headline: Figure | None
    caption: str
    chapters: Sequence[Chapter]
    sheet: Sheet
    # The arguments of `specmonkey` that draw it again.
    command: str

    def without_figures(self, why: str) -> "Report":
        """The tables hold all that the figures show."""

        def bare(section: Section) -> Section:
            return replace(section, blocks=[b for b in section.blocks if not isinstance(b, Figure)])

        return replace(
            self,
            alerts=[*self.alerts, Alert(why)],
            headline=None,
            caption="",
            chapters=[replace(c, sections=[*map(bare, c.sections)]) for c in self.chapters],
        )
