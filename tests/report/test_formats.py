"""Each format draws the figures faithfully, and keeps users' text as text."""

import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from report.examples import HOSTILE, around, hostile, inconclusive, job, run
from specmonkey.printable import one_line
from specmonkey.report.document import Bar, Figure, Panel
from specmonkey.report.formats import chart, markdown, spreadsheet
from specmonkey.report.formats.terminal import print_summary, print_tables
from specmonkey.report.run import compose

SVG = "{http://www.w3.org/2000/svg}"
PIECES = [*"\\`*_[]()<>|&~#!-+=@$:;.,\"' \t\n\r\x1b1aé", "&amp;", "<b>", "http://", "www.", "1. "]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


def with_name(name):
    return run(job(name, arms={name: 5.0}, tests=[name, "b"], workload={"unofficial": [name]}))


def sheet_rows(example):
    return list(csv.DictReader(io.StringIO(spreadsheet.render(compose(*example).sheet))))


def parse_markdown(example):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.parse(markdown.render(compose(*example), "chart.svg"))


def structure(tokens):
    return [(token.type, [child.type for child in token.children or []]) for token in tokens]


@given(names)
@example(HOSTILE)
@settings(max_examples=60)
def test_a_name_is_never_markdown(name):
    tokens = parse_markdown(with_name(name))
    assert structure(tokens) == structure(parse_markdown(with_name("plain")))
    texts = [child.content for token in tokens for child in token.children or []]
    # The arm in two rows and a heading row, the test, and the reason.
    assert texts.count(one_line(name)) >= 5


@given(names)
@example(HOSTILE)
def test_a_name_is_never_a_formula(name):
    for row in sheet_rows(with_name(name)):
        assert row["job"] in (one_line(name), f"'{one_line(name)}")
        for column in ("job", "name", "test", "note"):
            assert not row[column].lstrip().startswith(("=", "+", "-", "@"))


def test_the_sheet_has_numbers_for_estimates_and_reasons_for_the_rest():
    rows = sheet_rows(run(job(unmeasurable={"strict": "no SSBD"}), inconclusive()))
    cells = {(row["quantity"], row["name"], row["test"]): list(row.values())[4:] for row in rows}
    unit = "percent_extra_time"
    assert cells["share", "value_masking", ""] == ["-0.3", "-0.8", "0.2", unit, "", ""]
    assert cells["test", "ssbd", "deltablue"] == ["7.0", "6.0", "8.0", unit, "true", ""]
    assert cells["hardened_over_upstream", "", ""][:4] == ["0.75", "0.69", "0.81", "ratio"]
    assert cells["not_measurable", "strict", ""] == ["", "", "", "", "", "no SSBD"]
    assert cells["inconclusive", "", ""][-1] == "only 1 round is complete"


def test_the_terminal_prints_names_as_they_are():
    console = Console(file=io.StringIO(), width=1000)
    report = compose(*run(hostile()))
    print_tables(report, console)
    print_summary(report, Path("[red]/report.html"), console)
    printed = console.file.getvalue()
    assert f"On {one_line(HOSTILE)} in" in printed
    assert re.search(re.escape(one_line(HOSTILE)) + r" +\+5\.0% +4\.5 to 5\.5", printed)
    assert "Report: [red]/report.html" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("layout", [chart.WIDE, chart.NARROW])
def test_bars_stack_outwards_from_zero_on_the_scale_of_the_axis(layout):
    bar = Bar("All", "+6%", {"index_masking": 3.0, "value_masking": -1.0, "ssbd": 4.0}, around(6.0))
    root = ElementTree.fromstring(chart.svg(Figure("", "Axis", [Panel([[bar]])]), layout))

    def x(element):
        return float(re.match(r"translate\(([-\d.e]+)", element.get("transform"))[1])

    ticks = {text.text: x(text) for text in root.iter(f"{SVG}text")}
    unit = (ticks["6"] - ticks["0"]) / 6
    spans = [
        (end - ticks["0"]) / unit
        for line in root.iter(f"{SVG}line")
        if float(line.get("x2"))
        for end in (x(line), x(line) + float(line.get("x2")))
    ]
    assert spans == pytest.approx([0, 3, 0, -1, 3, 7, 5.5, 6.5], abs=0.05)


@pytest.mark.parametrize(
    ("cost", "ticks"),
    [(0.11, "0 0.02 0.04 0.06 0.08 0.1"), (39.0, "0 10 20 30"), (-1500.0, "−1,500 −1,000 −500 0")],
)
def test_ticks_are_plain_round_numbers(cost, ticks):
    figure = Figure("", "Axis", [Panel([[Bar("Label", "Text", {"ssbd": cost})]])])
    texts = [text.text for text in ElementTree.fromstring(chart.svg(figure)).iter(f"{SVG}text")]
    assert [text for text in texts if not text.isalpha()] == ticks.split()


@pytest.mark.parametrize("example", [hostile(), inconclusive()])
def test_the_chart_is_inert_xml_on_an_opaque_ground(example):
    root = ElementTree.fromstring(chart.svg(compose(*run(example)).headline))
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags <= {"svg", "g", "rect", "path", "line", "text"}
    assert (root[0].get("fill"), root[0].get("width")) == ("white", root.get("width"))
