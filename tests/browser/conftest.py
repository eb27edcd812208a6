"""These tests need the patched browser, and are skipped until it has been built."""

import contextlib
import json
import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from specmonkey import build
from specmonkey.catalogue import BROWSER_PREFIX
from specmonkey.runners.firefox import application
from specmonkey.runners.firefox.prefs import shared_prefs
from specmonkey.runners.firefox.server import HOST, serve

# Gives workers `getJSTestingFunctions`. Firefox allows it only with the network cut off.
TEST_MODE = {"security.turn_off_all_security_so_that_viruses_can_take_over_this_computer": True}
WORKER = "postMessage(getJSTestingFunctions().getSpectreState())"
ASK_WORKER = "new Promise(done => new Worker('/worker.js').onmessage = event => done(event.data))"


@pytest.fixture(scope="session")
def hardened_firefox():
    if "SPECMONKEY_TEST_BROWSER" in os.environ:
        return Path(os.environ["SPECMONKEY_TEST_BROWSER"])
    browser = build.find_browser()
    if browser is None:
        pytest.skip("the browser is not built: run `tools/specmonkey build firefox`")
    return browser


def by_pref(state):
    return {f"spectre.{name}": value for name, value in state.items()}


def from_cell(text):
    with contextlib.suppress(ValueError):
        return json.loads(text)
    return text


class Window:
    """A browser with one web page open."""

    def __init__(self, context, origin, home):
        self.support = home / "support.json"
        self.page = context.pages[-1]
        self.page.goto(origin)

    def worker_state(self):
        return by_pref(self.page.evaluate(ASK_WORKER))

    def page_process(self):
        """Its id and its state, as about:support shows them."""
        self.support.touch()
        while True:
            titles, *rows = json.loads(self.support.read_text() or "[]") or [[]]
            for column, title in enumerate(titles):
                state = {row[0]: from_cell(row[column]) for row in rows if row[column]}
                for process in title.split(", "):
                    if process.startswith("webCOOP+COEP") and "answer" not in state:
                        return int(process.split()[1]), by_pref(state)
            time.sleep(0.1)


@pytest.fixture
def start(hardened_firefox, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("<!doctype html>")
    (tmp_path / "site/worker.js").write_text(WORKER)
    folder = tmp_path / "firefox"
    executable = application.copy_with_probe(hardened_firefox, folder).executable
    application.write_autoconfig(folder, Path(__file__).with_name("read_support.js"))

    @contextlib.contextmanager
    def start(prefs, policies=None):
        if policies:
            (folder / "distribution").unlink(missing_ok=True)
            (folder / "distribution").mkdir()
            (folder / "distribution/policies.json").write_text(policies)
        with serve(tmp_path / "site") as server, sync_playwright() as playwright:
            shared = shared_prefs(
                HOST, server.server_port, hardened_firefox.parent, times_loads=False
            )
            own = {BROWSER_PREFIX + name: value for name, value in prefs.items()}
            context = playwright.firefox.launch_persistent_context(
                tmp_path / "profile",
                channel="moz-firefox",
                executable_path=executable,
                firefox_user_prefs={**shared, **TEST_MODE, **own},
                env={
                    **os.environ,
                    **server.browser_environment(),
                    "HOME": str(tmp_path),
                    "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1",
                    "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
                },
            )
            with contextlib.closing(context):
                yield Window(context, server.origin, tmp_path)

    return start
