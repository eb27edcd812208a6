"""`report.html` in the real Firefox, wide and narrow."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from compare.hosts import booted, costing, cpu, make, os_suite, save
from report.examples import HOSTILE, around, hostile, inconclusive, job, ladder, run
from simulated import joined
from specmonkey import catalogue
from specmonkey.printable import one_line
from specmonkey.report.compare import compare_folders
from specmonkey.report.run import compose
from specmonkey.report.writer import write_report
from specmonkey.runners.firefox.prefs import shared_prefs

TIERED = {f"{tier}.{m.name}": 1.5 for m in catalogue.UPSTREAM_FIVE for tier in m.tiers}
RUNS = {
    "several": run(
        ladder(unmeasurable={"indirect_branch": "the kernel has no such control"}),
        job("Speedometer 3.1", venue="firefox", patched=False, estimates={"control": around(1)}),
        inconclusive(),
    ),
    "crowded": run(
        job(design="solo", shares=TIERED, tests=[f"string-unpack-code-{n}" for n in range(64)])
    ),
    "hostile": run(hostile()),
}

# For each visible chart: its labels, their least size on screen, and those cut off or overlapping.
CHARTS = """() => {
  const box = element => element.getBoundingClientRect();
  const size = text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
  const before = (a, b) => a.right <= b.left + 2 || a.bottom <= b.top + 3;
  const overlap = (a, b) => a != b && !before(box(a), box(b)) && !before(box(b), box(a));
  const inside = (a, b) =>
    a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  return [...document.querySelectorAll("svg")].filter(svg => svg.checkVisibility()).map(svg => {
    const texts = [...svg.querySelectorAll("text:not([opacity='0'])")];
    return {
      labels: texts.length,
      size: Math.min(...texts.map(size)),
      spoiled: texts
        .filter(text => !inside(box(text), box(svg)) || texts.some(other => overlap(text, other)))
        .map(text => text.textContent),
    };
  });
}"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def write_comparison(folder):
    for number in range(30):
        both = joined(costing(5 + number, number), os_suite(number))
        save(folder / f"rack-{number}.a-long-domain.example.org", both, cpu(number))
    for seed, line in enumerate(("mitigations=off", "mds=off", "")):
        save(folder / f"boot-{seed}", make(seed), booted(line), slower=1 + seed / 20)
    compare_folders([folder], folder)


@pytest.fixture(scope="module")
def show(firefox, tmp_path_factory):
    """Opens one of `RUNS` at a width, and returns the page and the addresses that it asked for."""
    folder = tmp_path_factory.mktemp("reports")
    for name, example in RUNS.items():
        (folder / name).mkdir()
        write_report(folder / name, compose(*example))
    write_comparison(folder / "compared")

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host, port = server.server_address
    with server, sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=firefox,
            firefox_user_prefs=shared_prefs(
                host, port, firefox.resolve().parent, times_loads=False
            ),
            env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        )
        page = browser.new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))

        def open_report(name, width):
            requests.clear()
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(f"http://{host}:{port}/{name}/report.html")
            return page, requests

        yield open_report
        browser.close()
        server.shutdown()


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize(
    ("name", "figures"), [("several", 2), ("crowded", 1), ("hostile", 1), ("compared", 2)]
)
def test_fits_with_legible_charts_and_asks_for_nothing(show, name, figures, width):
    page, requests = show(name, width)
    assert page.evaluate("innerWidth") == width
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    charts = page.evaluate(CHARTS)
    assert len(charts) == figures
    for chart in charts:
        assert chart["labels"] > 10
        assert chart["size"] >= 11
        assert chart["spoiled"] == []
    assert [url for url in requests if not url.startswith("data:")] == [page.url]


def test_a_failed_control_shows_on_the_first_screen(show):
    page, _ = show("several", 1280)
    warning = page.locator(".alert").first
    assert "the control failed" in warning.inner_text()
    assert 0 < warning.bounding_box()["y"] < 800


def test_the_heat_map_marks_the_findings_that_stand(show):
    page, _ = show("crowded", 1280)
    (estimates,) = RUNS["crowded"][1].jobs
    stands = [cell.significant for row in estimates.by_test.values() for cell in row.values()]
    is_bold = "cells => cells.map(cell => getComputedStyle(cell).fontWeight > 500)"
    assert page.locator(".heat td").evaluate_all(is_bold) == stands
    assert page.locator(".heat").bounding_box()["width"] <= page.evaluate(
        "document.body.clientWidth"
    )


def test_hostile_names_stay_text(show):
    page, _ = show("hostile", 1280)
    assert page.locator("script, img, [onerror]").count() == 0
    assert one_line(HOSTILE) in one_line(page.locator("h1").inner_text())
    assert page.locator("svg text", has_text="=1+1 <img").count() > 0
