"""What the profiler makes of work whose place is known, in a real browser."""

import contextlib
import os
import time
from pathlib import Path

import pytest

from specmonkey.runners.firefox import profiles
from specmonkey.runners.firefox.processes import IDLE_SHARE
from specmonkey.runners.firefox.profiles import Place, Recording, count, function_name
from specmonkey.runners.firefox.suite_worker import SuiteWorker
from specmonkey.runners.protocol import Stop

WORK = """
function hot(n) { let s = 0; for (let i = 0; i < n; i++) s = (s << 5 ^ s) + i | 0; return s; }
function early(n) { let s = 1; for (let i = 0; i < n; i++) s = (s << 3 ^ s) + i | 0; return s; }
const text = "ab".repeat(1e6);
function native() { let s = 0; for (let i = 0; i < 20; i++) s += JSON.stringify(text).length; }
"""
DRIVER = """
// One function, which counts its argument down to zero.
const COUNTDOWN = "0061736d0100000001050160017f00030201000705010166"
  + "00000a10010e000340200041016b22000d000b0b";
// One function, which calls itself as deep as its argument says, and there calls m.f.
const DESCENT = "0061736d0100000001080260000060017f00020701016d016600000302010107050101670001"
  + "0a1301110020000440200041016b10010510000b0b";
const steps = {
  jit: () => hot(5e7),
  native,
  wasm() {
    const module = new WebAssembly.Module(Uint8Array.fromHex(COUNTDOWN));
    new WebAssembly.Instance(module).exports.f(2e8);
  },
  deep() {
    const module = new WebAssembly.Module(Uint8Array.fromHex(DESCENT));
    new WebAssembly.Instance(module, { m: { f: () => hot(5e6) } }).exports.g(2000);
  },
  waits: () => new Promise(done => setTimeout(done, 300)),
  worker: () => new Promise(done => (new Worker("worker.js").onmessage = done)),
  backdated: harness => harness.timed(0, harness.now()),
  shy() { if (location.pathname.includes("profile")) throw new Error("seen"); },
};
async function runSuite(harness) {
  const [test] = harness.tests;
  early(2e7);
  await harness.pause();
  await steps[test](harness);
  harness.report(test, { time: location.pathname.includes("profile") ? 2 : 1 });
}"""


@pytest.fixture(scope="module")
def sample_of(launch, tmp_path_factory):
    root = tmp_path_factory.mktemp("suite")
    (root / "driver.js").write_text(WORK + DRIVER)
    (root / "worker.js").write_text("postMessage(0)")
    with launch(root, driver=root / "driver.js", profiles=True) as session:

        def sample_of(test):
            session.run(test)
            return session.worker.samples[test]

        yield sample_of


def test_jit_code_is_counted_by_tier_and_function_from_the_first_checkpoint_on(sample_of):
    sample = sample_of("jit")
    assert (sample.time, sample.profile.time) == (1, 2)
    tiers, functions = sample.profile.tiers, sample.profile.functions
    assert tiers["ion"] > 2 * sample.profile.outside
    assert max(functions, key=functions.get) == "hot (driver.js:2:13)"
    assert not any("early" in name for name in functions)


def test_cxx_that_jit_code_calls_is_outside(sample_of):
    profile = sample_of("native").profile
    assert profile.outside > 10 * sum(profile.tiers.values())


def test_wasm_is_a_tier(sample_of):
    profile = sample_of("wasm").profile
    assert profile.tiers["wasm"] > 2 * profile.outside


def test_waiting_is_not_sampled(sample_of):
    waits, works = sample_of("waits"), sample_of("jit")
    assert waits.profile.outside < works.profile.tiers["ion"] / 2


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("worker", "runs workers"),
        ("shy", "seen"),
        ("backdated", "no checkpoint before its work"),
        ("deep", "nested too deeply"),
    ],
)
def test_what_cannot_be_profiled_keeps_its_time(sample_of, test, reason):
    sample = sample_of(test)
    assert (sample.time, sample.profile) == (1, None)
    assert reason in sample.unprofiled
    assert sample_of("native").profile


def spinning_sample(launch, root, *, depth, timed_ms, profiled_ms):
    (root / "driver.js").write_text(f"""
function spin(depth, end) {{
  if (depth) return spin(depth - 1, end) + 1;
  while (performance.now() < end) {{}}
}}
async function runSuite(harness) {{
  await harness.pause();
  const start = harness.now();
  spin({depth}, start + (location.pathname.includes("profile") ? {profiled_ms} : {timed_ms}));
  harness.report("any", {{ time: harness.now() - start }});
}}""")
    with launch(root, driver=root / "driver.js", profiles=True) as session:
        session.run("any")
        return session.worker.samples["any"]


def test_a_long_test_is_sampled_less_often(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(profiles, "_ENOUGH_SAMPLES", 50)
    sample = spinning_sample(launch, tmp_path, depth=0, timed_ms=500, profiled_ms=1000)
    taken = sample.profile.outside + sum(sample.profile.tiers.values())
    assert 0 < taken < 2 * 50 * sample.profile.time / sample.time


def test_a_profile_that_lost_its_start_is_not_used(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(profiles, "MOST_BYTES", 2**24)
    sample = spinning_sample(launch, tmp_path, depth=1000, timed_ms=10, profiled_ms=10_000)
    assert sample.profile is None
    assert "fill the profiler's memory" in sample.unprofiled


def test_a_page_is_profiled_up_to_its_late_work(launch, tmp_path):
    (tmp_path / "é").mkdir()
    (tmp_path / "é/my work.js").write_text(WORK)
    (tmp_path / "a.html").write_text(
        '<meta charset="utf-8"><script src="é/my work.js"></script>'
        "<script>setTimeout(() => hot(2e7), 300)</script>"
    )
    with launch(tmp_path, kind="page", profiles=True, quick=True) as session:
        session.run("a.html")
        functions = session.worker.samples["a.html"].profile.functions
    assert max(functions, key=functions.get) == "hot (my work.js:2:13)"


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("a/b< (http://127.0.0.1:35415/dist/app.js:9:998)[58]", "a/b< (app.js:9:998)"),
        ("http://127.0.0.1:1/app.js?v=a/b:1:2[3]", "app.js?v=a/b:1:2"),
        ("[Symbol.split] (self-hosted:3602:21)[16]", "[Symbol.split] (self-hosted:3602:21)"),
    ],
)
def test_a_function_has_one_name_in_every_browser(label, name):
    assert function_name(label) == name


def test_only_samples_inside_a_step_count():
    ion = Place(tier="ion", function="f[1]")
    baseline = Place(tier="baseline", function="f[2]")
    left_out = [(Place(tier="wasm", function="g[3]"), [6]), (Place(is_lost=True), [7])]
    times = [(ion, [0, 2, 3]), (Place(), [1, 5]), (baseline, [4]), *left_out]
    recording = Recording(start=0, times=times)
    profile = count(recording.within([0.5, 2.5, 3.5, 4.5]), time=1)
    assert (profile.outside, profile.tiers) == (1, {"ion": 1, "baseline": 1})
    assert profile.functions == {"f": 2}


def test_a_profiled_browser_comes_to_rest(launch, tmp_path, eventually):
    """A sampler that passed for work would hold each step up until the limit."""
    (tmp_path / "driver.js").write_text("async function runSuite(h) { await h.pause(); }")
    with launch(tmp_path, driver=tmp_path / "driver.js", profiles=True) as session:
        profiled = session.worker._profiled
        profiled.begin(["any"])
        assert profiled.advance(None, 120) is Stop.CHECKPOINT
        processes = profiled._browser.processes

        def only_the_sampler_works():
            before = processes.cpu_seconds(), processes._cpu_seconds_without_sampler()
            time.sleep(1)
            whole = processes.cpu_seconds() - before[0]
            work = processes._cpu_seconds_without_sampler() - before[1]
            return work < min(IDLE_SHARE, whole / 2)

        limit = 60
        with profiled._browser.awake():
            began = time.monotonic()
            processes.settle(quiet_seconds=0.2, limit_seconds=limit)
            assert time.monotonic() - began < limit
            # Firefox has chores of its own at any moment, so no given second need be quiet.
            eventually(only_the_sampler_works, limit)


def placements(process):
    """Each thread's name, CPUs and policy, with the main one first."""
    tasks = sorted(
        Path(f"/proc/{process}/task").iterdir(), key=lambda task: task.name != str(process)
    )
    found = []
    for task in tasks:
        thread = int(task.name)
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            name = (task / "comm").read_text().strip()
            found.append((name, os.sched_getaffinity(thread), os.sched_getscheduler(thread)))
    return found


def test_the_sampler_has_a_cpu_to_itself_for_the_profiled_steps_alone(
    launch, tmp_path, monkeypatch
):
    (tmp_path / "driver.js").write_text(
        "async function runSuite(h) { await h.pause(); h.report('any', { time: 1 }); }"
    )
    turns = []
    run = SuiteWorker._run

    def watched_run(worker, deadline):
        firefox, page = worker._browser.processes._watched
        turns.append(placements(page) + placements(firefox))
        return run(worker, deadline)

    monkeypatch.setattr(SuiteWorker, "_run", watched_run)
    with launch(tmp_path, driver=tmp_path / "driver.js", profiles=True) as session:
        session.run("any")
        session.run("any")
    allowed, policy = os.sched_getaffinity(0), os.sched_getscheduler(0)
    # Each time: the timed load and step, and then the profiled ones.
    assert len(turns) == 8
    for threads in turns[:3] + turns[4:7]:
        assert all(thread[1:] == (allowed, policy) for thread in threads)
    for main, *threads in turns[3::4]:
        (own,) = (cpus for name, cpus, _ in threads if name == "SamplerThread")
        assert len(own) == 1
        assert main[1:] == (allowed - own, policy)
        others = [thread[1:] for thread in threads if thread[0] != "SamplerThread"]
        assert others == [(allowed - own, os.SCHED_BATCH)] * len(others)
