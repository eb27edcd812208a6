"""The driver API, faults and freezing, in one real browser."""

import socket
import time
from pathlib import Path

import psutil
import pytest

from needs import needs_ssbd
from specmonkey import catalogue
from specmonkey.host import speculation
from specmonkey.records import Sample
from specmonkey.runners.protocol import Stop, WorkloadFailure

HAS_SSBD = speculation.why_fixed("store_bypass") is None
PREFS = {
    "spectre.index_masking": True,
    "spectre.jit_to_cxx_calls": True,
    "spectre.ssbd": HAS_SSBD,
    "dom.maxHardwareConcurrency": 1,
}
# Notes what anyone but the page itself does with the page's own APIs.
SPY = """<!doctype html><script>
var calls = [];
for (const [owner, name] of [
  [EventTarget.prototype, "addEventListener"],
  [MutationObserver.prototype, "observe"],
  [window, "eval"],
]) {
  const original = owner[name];
  owner[name] = function (...args) { calls.push(name); return original.apply(this, args); };
}
</script>"""


@pytest.fixture(scope="module")
def elsewhere():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module")
def session(launch, elsewhere, tmp_path_factory):
    root = tmp_path_factory.mktemp("suite")
    (root / "déjà #1.js").write_text("const loaded = 'é';", encoding="utf-8")
    (root / "throws.js").write_text("throw new Error('at load');")
    (root / "malformed.js").write_text("function (")
    (root / "spy.html").write_text(SPY)
    options = {"text": "</script>", "elsewhere": f"http://127.0.0.1:{elsewhere.getsockname()[1]}/"}
    driver = Path(__file__).with_name("driver.js")
    with launch(root, driver=driver, options=options, prefs=PREFS) as session:
        yield session


def test_a_test_does_not_inherit_the_garbage_of_the_last(session):
    session.run("hoards")
    with_hoard = session.page_process().memory_info().rss
    session.run("plain")
    assert session.page_process().memory_info().rss < with_hoard - 300 * 2**20


def test_state_is_read_back(session):
    state = dict(session.worker.state)
    assert state.pop(catalogue.SSBD) == speculation.is_restricted(
        "store_bypass", session.page_process().pid
    )
    assert state == {
        "spectre.index_masking": True,
        "spectre.object_mitigations": False,
        "spectre.string_mitigations": False,
        "spectre.value_masking": False,
        "spectre.jit_to_cxx_calls": True,
        "spectre.disable_for_isolated_content": False,
        "dom.maxHardwareConcurrency": 1,
    }


@needs_ssbd
def test_ssbd_reaches_the_page_and_not_the_harness(session):
    assert speculation.is_restricted("store_bypass", session.page_process().pid)
    assert not speculation.is_restricted("store_bypass", psutil.Process().pid)


def test_checkpoints_and_samples(session):
    assert session.run("steps", "loads", "harmlessError") == 3
    sample = Sample(time=2, score=3, parts={"first": 4})
    assert session.worker.samples == dict.fromkeys(["steps", "loads", "harmlessError"], sample)


def test_short_steps_share_a_turn(session):
    assert 1 <= session.run("shortSteps") < 100


def test_playwright_leaves_the_page_alone(session):
    assert session.run("untouched") == 0


def test_no_other_address_is_reached(session, elsewhere):
    session.run("callsOut")
    with pytest.raises(BlockingIOError):
        elsewhere.accept()


def test_a_waiting_browser_uses_no_cpu(session, eventually):
    session.worker.begin(["spinsWhileWaiting"])
    assert session.worker.advance(None, 60) is Stop.CHECKPOINT
    processes = session.processes()
    assert session.page_process() in processes
    idle = (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
    eventually(lambda: all(process.status() in idle for process in processes))
    before = [process.cpu_times() for process in processes]
    time.sleep(0.3)
    assert [process.cpu_times() for process in processes] == before


def test_begin_drops_a_test_that_waits_at_a_checkpoint(session):
    session.worker.begin(["steps"])
    assert session.worker.advance(None, 60) is Stop.CHECKPOINT
    assert session.run("plain") == 0
    assert list(session.worker.samples) == ["plain"]


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("throws", r"threw RangeError: on purpose \(driver\.js:\d+\)$"),
        ("stalls", "in a timer"),
        ("loadsMissing", "could not load missing.js$"),
        ("loadsThrowing", r"at load \(throws\.js:1\)$"),
        ("loadsMalformed", "SyntaxError"),
        ("nanScore", "NaN"),
        ("infinitePart", r"no usable parts\..*Infinity"),
        ("zero", "no positive, finite time"),
        ("silent", "without reporting"),
    ],
)
def test_a_fault_fails_the_test_under_way(session, test, reason):
    with pytest.raises(WorkloadFailure, match=reason):
        session.run("plain", test)
    assert list(session.worker.samples) == ["plain"]


def test_a_hung_page_times_out_and_is_replaced(session):
    session.worker.begin(["hangs"])
    assert session.worker.advance(None, 3) is Stop.SLICE_ENDED
    assert session.run("plain") == 0


def test_a_crashed_page_fails_and_is_replaced(session):
    session.worker.begin(["steps"])
    assert session.worker.advance(None, 60) is Stop.CHECKPOINT
    session.page_process().kill()
    with pytest.raises(WorkloadFailure, match="crashed"):
        session.worker.advance(None, 60)
    assert session.run("plain") == 0


def test_a_coarse_clock_is_recorded(launch, tmp_path):
    driver = Path(__file__).with_name("driver.js")
    with launch(tmp_path, driver=driver, prefs={"privacy.resistFingerprinting": True}) as session:
        session.run("plain")
        assert session.worker.samples["plain"].tick > 16
