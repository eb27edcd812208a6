"""Users' own pages and scripts, unchanged, in a real browser."""

import pytest

from specmonkey.runners.base import Stop, WorkloadFailure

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
}


@pytest.fixture(scope="module")
def pages(launch, tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    (root / "ma pagé #1?.html").write_text(LATE_WORK)
    for name, (html, _) in FAULTY.items():
        (root / name).write_text(html)
    with launch(root, kind="page") as session:
        yield session


@pytest.mark.parametrize("name", FAULTY)
def test_a_page_that_goes_wrong_fails(pages, name):
    with pytest.raises(WorkloadFailure, match=FAULTY[name][1]):
        pages.run(name)
    assert not pages.worker.samples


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
