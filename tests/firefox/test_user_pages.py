"""Users' own pages and scripts, unchanged, in a real browser."""

import pytest

from simulated import simulated_browser_run
from specmonkey.analysis import analyse
from specmonkey.runners.firefox import page_worker
from specmonkey.runners.protocol import Stop, WorkloadFailure

# Counts its loads, and fails the last one unless its late work was given time to run in the others.
LATE_WORK = """<!doctype html><meta charset="utf-8"><img src="missing.png"><script>
const count = name => (sessionStorage[name] = Number(sessionStorage[name] ?? 0) + 1);
if (count("loads") !== Number(sessionStorage.finished ?? 0) + 1) throw new Error("cut short");
alert("dismissed");
setTimeout(() => count("finished"), 200);
</script>"""

FAULTY = {
    "throws.html": ("<script>null.x</script>", r"threw TypeError.*throws\.html:1"),
    "late.html": ("<script>setTimeout(() => missing(), 200)</script>", "missing is not defined"),
    "rejects.html": ("<script>Promise.reject(new Error('no'))</script>", "rejected: no"),
    "lacks.html": ("<script src='gone.js'></script>", r"could not load gone\.js"),
    "frame.html": ("<iframe src='throws.html'></iframe>", "threw TypeError"),
    "moves.html": ("<script>location = 'late.html'</script>", "missing is not defined"),
    "no-frame.html": ("<iframe src='gone.html'></iframe>", r"could not load gone\.html"),
    "sandbox.html": ("<iframe sandbox=allow-scripts src=throws.html></iframe>", "threw TypeError"),
    "secret.html": ("<script src='.secret.js'></script>", r"could not load \.secret\.js"),
    "worker-404.html": ("<script>new Worker('missing.js')</script>", r"load missing\.js \(worker"),
    "worker-rejects.html": ("<script>new Worker('rejects.js')</script>", r"no \(rejects\.js:1"),
    "worker-syntax.html": ("<script>new Worker('malformed.js')</script>", "js: SyntaxError"),
    "worker-in-frame.html": ("<iframe src='worker-rejects.html'></iframe>", "rejected: Error: no"),
    "module.html": ("<script>new Worker('bare.js', {type: 'module'})</script>", "bare specifier"),
    "nested.html": ("<script>new Worker('nests.js')</script>", r"start the worker malformed\.js"),
    "shared.html": ("<script>new SharedWorker('throws.js')</script>", r"mine \(throws\.js:1"),
}

WORK = """function work(n) {
  const a = Array.from({ length: 1000 }, (_, i) => i);
  let s = 0;
  for (let k = 0; k < n; k++) for (let i = 0; i < 1000; i++) s = (s + a[(i * 7 + k) % 1000]) | 0;
  return s;
}
"""
# Each wait outlasts a page's rest, and all the work comes after the last.
WAITS = """<script type="module">
await new Promise(done => setTimeout(done, 800));
await fetch("relay.js");
for (const end = performance.now() + 800; performance.now() < end; )
  await new Promise(requestAnimationFrame);
new Worker("relay.js").onmessage = ({ target }) => {
  target.terminate();
  new SharedWorker("works.js");
};
</script>"""
FILES = {
    ".secret.js": "",
    "rejects.js": "Promise.reject(new Error('no'))",
    "throws.js": "throw new Error('mine')",
    "malformed.js": "function (",
    "bare.js": "import 'absent';",
    "nests.js": "new Worker('malformed.js', {type: 'module'})",
    "relay.js": "setTimeout(() => postMessage(0), 800)",
    "works.js": WORK + "work(150_000); close();",
    "waits é.html": "\ufeff" + WAITS.replace("\n", "\r\n"),
    "leftover.html": "<script>setTimeout(() => {}, 60_000)</script>",
    "hoards.html": "<script>hoard = new Uint8Array(400 * 2 ** 20).fill(1)</script>",
    "brief.html": f"<script>{WORK} work(200)</script>",
    "fixed.html": "<script>for (const t = Date.now(); Date.now() - t < 700; );</script>",
}


@pytest.fixture(scope="module")
def pages(launch, tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    (root / "ma pagé #1?.html").write_text(LATE_WORK)
    for name, (html, _) in FAULTY.items():
        (root / name).write_text(html)
    for name, text in FILES.items():
        (root / name).write_text(text, encoding="utf-8")
    with launch(root, kind="page") as session:
        yield session


@pytest.mark.parametrize("name", FAULTY)
def test_a_page_that_goes_wrong_fails(pages, name):
    with pytest.raises(WorkloadFailure, match=FAULTY[name][1]):
        pages.run(name)
    assert not pages.worker.samples


@pytest.fixture
def sample_of(pages, monkeypatch):
    monkeypatch.setattr(page_worker, "_TIMED_LOADS", 1)

    def sample_of(name):
        pages.run(name)
        return pages.worker.samples[name]

    return sample_of


def test_late_work_is_timed_and_a_timer_that_is_too_late_is_named(sample_of):
    idle, late = sample_of("leftover.html"), sample_of("waits é.html")
    assert "timer of 60 s" in idle.doubt
    assert late.doubt is None
    assert late.time > 12 * idle.time


def test_a_page_that_works_for_a_set_time_is_in_doubt(sample_of):
    assert "set time" in sample_of("fixed.html").doubt


def test_a_page_with_next_to_no_work_is_too_short(sample_of):
    run = simulated_browser_run(tests=["brief.html"], mitigations=[])
    (line,) = run.measurements
    line.samples.update(dict.fromkeys(line.samples, sample_of("brief.html")))
    assert "too short" in analyse(run).jobs[0].inconclusive


def test_a_load_does_not_inherit_the_garbage_of_the_last(pages):
    for _ in range(3):
        pages.worker.begin(["hoards.html"])
        pages.worker.advance(None, 120)
        with_hoard = pages.page_process().memory_info().rss
        pages.worker.begin(["brief.html"])
        pages.worker.advance(None, 120)
        assert pages.page_process().memory_info().rss < with_hoard - 300 * 2**20


def test_jit_hints_do_not_carry_over_between_loads(pages):
    (prefs,) = pages.workspace.scratch.glob("*/profile/user.js")
    assert '"javascript.options.jithints", false' in prefs.read_text()


def test_a_missing_page_fails(pages):
    with pytest.raises(WorkloadFailure, match="not a file"):
        pages.run("absent.html")


def test_a_page_is_loaded_once_in_each_turn(pages):
    assert pages.run("ma pagé #1?.html") == 5
    assert list(pages.worker.samples) == ["ma pagé #1?.html"]


def test_scripts(launch, tmp_path):
    (tmp_path / "l'été <1>.js").write_text("const é = 1; print(é);", encoding="utf-8")
    (tmp_path / "throws.js").write_text("throw new Error('mine')")
    (tmp_path / "module.mjs").write_text("export const one = 1;")
    with launch(tmp_path, kind="script") as session:
        with pytest.raises(WorkloadFailure, match=r"mine \(throws\.js:1\)"):
            session.run("throws.js")
        for sound in ("l'été <1>.js", "module.mjs"):
            session.worker.begin([sound])
            assert session.worker.advance(None, 60) is Stop.CHECKPOINT
