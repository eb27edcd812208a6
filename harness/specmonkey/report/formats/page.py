"""`report.html`: one file that needs no network and no script."""

from bisect import bisect_right

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from specmonkey.analysis import wording
from specmonkey.analysis.estimates import JudgedInterval
from specmonkey.report.document import Figure, Report
from specmonkey.report.formats import chart

# Where the heat map's shades begin, in percent. They are fixed, so that reports can be compared.
_SHADES = (1, 2, 5, 10, 20)


def _shade(finding: JudgedInterval) -> str:
    hue = "slower" if finding.value > 0 else "faster"
    return f"{hue} s{bisect_right(_SHADES, abs(finding.value))}"


def _svg(figure: Figure, layout: chart.Layout) -> Markup:
    # Vega has escaped the figure's text.
    return Markup(chart.svg(figure, layout))


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("specmonkey.report.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        svg=_svg,
        shade=_shade,
        brief=wording.brief,
        bounds=wording.bounds,
    )
    template = environment.get_template("report.html.j2")
    return template.render(report=report, shades=_SHADES, wide=chart.WIDE, narrow=chart.NARROW)
