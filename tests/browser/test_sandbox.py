"""A page's process may read and tighten its store-bypass setting, and reaches no other control."""

from pathlib import Path

import pytest

from engine.preload import compile_preload

# From linux/prctl.h.
GET, SET = 52, 53
STORE_BYPASS, INDIRECT_BRANCH, L1D_FLUSH = 0, 1, 2
ENABLE, DISABLE, FORCE_DISABLE, DISABLE_NOEXEC = 2, 4, 8, 16
HIGH_BIT = 1 << 32

ADMITTED = [(GET, STORE_BYPASS, 0), (SET, STORE_BYPASS, DISABLE)]
REFUSED = [
    (SET, STORE_BYPASS, ENABLE),
    (SET, STORE_BYPASS, FORCE_DISABLE),
    (SET, STORE_BYPASS, DISABLE_NOEXEC),
    (SET, STORE_BYPASS, DISABLE | ENABLE),
    (SET, STORE_BYPASS, DISABLE | HIGH_BIT),
    (SET, STORE_BYPASS | HIGH_BIT, DISABLE),
    (GET, INDIRECT_BRANCH, 0),
    (SET, INDIRECT_BRANCH, ENABLE),
    (SET, INDIRECT_BRANCH, DISABLE),
    (GET, L1D_FLUSH, 0),
    (SET, L1D_FLUSH, DISABLE),
]
KEEP_WORKER = (
    "new Promise(done => (window.kept = new Worker('/worker.js')).onmessage = () => done())"
)


@pytest.mark.timeout(120)
def test_the_sandbox_admits_two_calls_and_refuses_the_rest(start, tmp_path, monkeypatch):
    calls = ADMITTED + REFUSED
    library = compile_preload(Path(__file__).with_name("try_prctls.c"), tmp_path)
    monkeypatch.setenv("LD_PRELOAD", library)
    monkeypatch.setenv("TRY_PRCTLS", " ".join(str(number) for call in calls for number in call))
    with start({}) as window:
        window.page.evaluate(KEEP_WORKER)
        threads = Path(f"/proc/{window.page_process()[0]}/task").glob("*/comm")
        names = {thread.read_text().strip() for thread in threads}
    (answers,) = (name[1:] for name in names if name.startswith("?"))
    assert [call for call, answer in zip(calls, answers, strict=True) if answer == "y"] == ADMITTED
