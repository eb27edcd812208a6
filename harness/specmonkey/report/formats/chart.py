"""Draws a figure as SVG with Altair.

Rows are placed in pixels, not by a band scale: labels are free text and may repeat, and a narrow
chart moves them above their bars so that no text has to shrink.
"""

import json
import textwrap
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import altair as alt

from specmonkey import catalogue
from specmonkey.analysis.wording import without_tier
from specmonkey.printable import one_line
from specmonkey.report.document import Bar, Figure, Heading, Panel
from specmonkey.report.formats import vega

_INK, _MUTED, _GRID, _NEUTRAL = "#1b1f24", "#57606a", "#e3e6ea", "#aeb7c2"
# After Okabe and Ito, for readers with any colour vision; light enough to show a black line.
_PALETTE = ("#4a9ad4", "#eda72b", "#35b28c", "#d48bb4", "#e2d552", "#e2743a", "#9ad2f2")
_COLOURS = {
    **dict(zip(catalogue.MITIGATIONS, cycle(_PALETTE))),
    "other_js": _PALETTE[2],
    "hardened": "#8594ad",
    "ours": _PALETTE[0],
}
_FONT = "Helvetica, Arial, Liberation Sans, sans-serif"
_FONT_SIZE = 12
_LETTER_WIDTH = 6.6
# Text is measured in Liberation Sans, and the reader's font may be wider.
_FONT_SLACK = 0.88
_BAR_HEIGHT = 14
_LINE_HEIGHT = 17
_GAP = 10

_Mark = dict[str, str | float]


@dataclass(frozen=True)
class Layout:
    width: int
    margin: int
    # Room for the labels and the figures beside the bars; 0 puts them above.
    left: int
    right: int

    @property
    def plot_width(self) -> int:
        return self.width - 2 * self.margin - self.left - self.right

    @property
    def text_width(self) -> int:
        return self.width - 2 * self.margin


WIDE = Layout(width=840, margin=16, left=185, right=215)
NARROW = Layout(width=340, margin=10, left=0, right=0)


@dataclass
class _Sheet:
    """Collects a figure's marks from top to bottom."""

    layout: Layout
    y: float = 0
    texts: list[_Mark] = field(default_factory=list)
    swatches: list[_Mark] = field(default_factory=list)
    segments: list[_Mark] = field(default_factory=list)
    intervals: list[_Mark] = field(default_factory=list)
    # The stretches of y that hold bars: grid lines keep out of the text between them.
    strips: list[tuple[float, float]] = field(default_factory=list)

    def write(self, text: str, x: float, room: float, style: str, align: str = "left") -> None:
        place = {"x": x - self.layout.left, "y": self.y, "limit": room * _FONT_SLACK}
        self.texts.append({"text": one_line(text), "style": style, "align": align, **place})

    def add_line(self, text: str, style: str) -> None:
        room = self.layout.text_width
        letter_width = {"title": 9, "strong": 7.4}.get(style, _LETTER_WIDTH)
        for line in textwrap.wrap(one_line(text), int(room / letter_width), max_lines=3):
            self.y += _LINE_HEIGHT
            self.write(line, 0, room, style)

    def add_legend(self, legend: dict[str, str]) -> None:
        room = max([150, *(25 + 7 * len(title) for title in legend.values())])
        columns = max(1, self.layout.text_width // room)
        for index, (key, title) in enumerate(legend.items()):
            x = index % columns * room
            self.y += 0 if x else _LINE_HEIGHT
            self.swatches.append({"x": x + 6 - self.layout.left, "y": self.y, **_fill(key)})
            self.write(title, x + 17, room, "plain")
        self.y += _GAP if legend else 0

    def add_panel(self, panel: Panel) -> None:
        self.add_line(panel.title, "title")
        for subtitle in panel.subtitles:
            self.add_line(subtitle, "muted")
        self.y += _GAP if panel.title else 0
        top = self.y + _GAP
        for group in filter(None, panel.groups):
            for item in group:
                if isinstance(item, Bar):
                    self.add_bar(item)
                    continue
                if self.layout.left and self.y > top + _GAP:
                    self.strips.append((top, self.y + 4))
                self.add_heading(item)
                top = self.y + _GAP
            self.y += _GAP
        if self.layout.left:
            self.strips.append((top, self.y + 4))

    def add_heading(self, heading: Heading) -> None:
        self.y += 4
        self.add_line(heading.text, "strong")

    def add_bar(self, bar: Bar) -> None:
        layout = self.layout
        self.y += 22
        self.write(
            bar.label,
            0,
            layout.left or layout.text_width * 0.9,
            "strong" if bar.strong else "plain",
        )
        if not layout.left and len(bar.label + bar.text) * _LETTER_WIDTH > layout.text_width:
            self.y += _LINE_HEIGHT
        detected = bar.interval.excludes_zero if bar.interval else bool(bar.segments) or bar.strong
        style = ("strong" if bar.strong else "plain") if detected else "muted"
        self.write(bar.text, layout.text_width, layout.text_width, style, "right")
        if not layout.left and bar.segments:
            self.y += _LINE_HEIGHT
            self.strips.append((self.y - 9, self.y + 9))

        edges = {True: 0.0, False: 0.0}
        for key, value in bar.segments.items():
            start = edges[value > 0]
            edges[value > 0] += value
            self.segments.append({"low": start, "high": start + value, "y": self.y, **_fill(key)})
        if bar.interval:
            self.intervals.append({**bar.interval.model_dump(), "y": self.y})


def _fill(key: str) -> _Mark:
    return {"fill": _COLOURS.get(without_tier(key), _NEUTRAL)}


def _ticks(sheet: _Sheet) -> tuple[list[float], list[float]]:
    """The scale's domain, and round values inside it."""
    ends = [float(m[end]) for m in sheet.segments + sheet.intervals for end in ("low", "high")]
    low, high = min([0, *ends]), max([0.1, *ends])
    steps = (digit * 10.0**power for power in range(-2, 300) for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= 7)
    pad = (high - low) * 0.02
    ticks = [n * step for n in range(int(low / step), int(high / step) + 1)]
    return [low - pad, high + pad], ticks


def _chart(marks: list[_Mark]) -> Any:
    return alt.Chart({"values": marks}).encode(y=alt.Y("y:Q", scale=None))


def _text_layers(texts: list[_Mark]) -> list[Any]:
    styles: dict[str, dict[str, Any]] = {
        "title": {"color": _INK, "fontSize": 14, "fontWeight": "bold"},
        "strong": {"color": _INK, "fontWeight": "bold"},
        "plain": {"color": _INK},
        "muted": {"color": _MUTED},
    }
    from_data = {"limit": alt.expr("datum.limit"), "align": alt.expr("datum.align")}
    return [
        _chart([text for text in texts if text["style"] == name])
        .mark_text(**{"fontSize": _FONT_SIZE, "baseline": "middle", **from_data, **style})
        .encode(x=alt.X("x:Q", scale=None), text="text:N")
        for name, style in styles.items()
    ]


def _bar_layers(sheet: _Sheet, axis_title: str) -> list[Any]:
    domain, ticks = _ticks(sheet)
    scale = alt.Scale(domain=domain, nice=False)
    axis = alt.Axis(title=axis_title, values=ticks, format=",.2~f", grid=False, domain=False)
    low, value = (alt.X(name, scale=scale, axis=axis) for name in ("low:Q", "value:Q"))
    grid: list[_Mark] = [
        {"value": tick, "y": top, "bottom": bottom, "fill": _GRID if tick else _MUTED}
        for top, bottom in sheet.strips
        for tick in ticks
    ]
    colour = alt.Color("fill:N", scale=None)
    segments = _chart(sheet.segments).mark_rule(strokeWidth=_BAR_HEIGHT)
    intervals = _chart(sheet.intervals)
    swatches = _chart(sheet.swatches).mark_square(size=130, opacity=1)
    return [
        _chart(grid).mark_rule().encode(x=value, y2="bottom:Q", color=colour),
        segments.encode(x=low, x2="high:Q", color=colour),
        intervals.mark_rule(color=_INK, strokeWidth=1.5).encode(x=low, x2="high:Q"),
        intervals.mark_circle(color=_INK, size=22, opacity=1).encode(x=value),
        swatches.encode(x=alt.X("x:Q", scale=None), color=colour),
    ]


def svg(figure: Figure, layout: Layout = WIDE) -> str:
    sheet = _Sheet(layout, y=-_GAP)
    sheet.add_legend(figure.legend or {})
    for index, panel in enumerate(figure.panels):
        sheet.y += 2 * _GAP if index else 0
        sheet.add_panel(panel)

    layers = _text_layers(sheet.texts)
    if sheet.segments:
        layers = _bar_layers(sheet, figure.axis) + layers
    height = sheet.y + 4
    padding = {
        "left": layout.margin + layout.left,
        "right": layout.margin + layout.right,
        "top": layout.margin,
        "bottom": layout.margin + (36 if sheet.segments else 0),
    }
    chart = (
        alt.layer(*layers)
        .properties(width=layout.plot_width, height=height, padding=padding, autosize="none")
        # An opaque ground keeps the chart legible on a dark page.
        .configure(background="white", font=_FONT, aria=False)
        .configure_view(stroke=None)
        .configure_axis(
            labelFontSize=_FONT_SIZE,
            labelColor=_MUTED,
            tickColor=_GRID,
            titleFontSize=_FONT_SIZE,
            titleFontWeight="normal",
            titleColor=_MUTED,
            titlePadding=8,
        )
    )
    return vega.to_svg(json.dumps(chart.to_dict(validate=False)))
