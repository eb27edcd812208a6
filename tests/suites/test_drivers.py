"""The Octane and JetStream drivers, on the real suites."""

import json
import os
import statistics
from pathlib import Path

import pytest

from measuring import run_request, specmonkey, write_suite
from specmonkey.suites.checkout import checkout_folder
from specmonkey.suites.description import bundled_suites


@pytest.fixture(params=["shell", "firefox"])
def engine(request):
    return request.getfixturevalue(request.param)


def copy_of(name, variable):
    suite = bundled_suites()[name]
    folder = Path(os.environ.get(variable) or checkout_folder(suite.name, suite.source))
    if not folder.exists():
        pytest.skip(f"{suite.title} is not cloned: measure it once, or set {variable} to a copy")
    return folder


@pytest.fixture
def jetstream():
    return copy_of("jetstream", "JETSTREAM_DIR")


@pytest.fixture
def jetstream_3():
    return copy_of("jetstream-3", "JETSTREAM_3_DIR")


def test_octane_is_scored_against_its_references(tmp_path, engine, source_tree):
    run = run_request(
        tmp_path,
        workloads=["octane"],
        tests=["crypto", "richards"],
        quick=True,
        engines=[engine],
        suite_dir=source_tree / "js/src/octane",
    )
    samples = {line.test: line.samples["upstream"] for line in run.measurements}
    assert samples["richards"].score * samples["richards"].time == pytest.approx(3530.2)
    crypto = samples["crypto"]
    assert set(crypto.parts) == {"Encrypt", "Decrypt"}
    assert crypto.time == pytest.approx(statistics.geometric_mean(crypto.parts.values()))
    assert "It leaves out 13 of the suite's tests." in run.manifest.jobs[0].workload.unofficial


def test_official_octane_has_its_latency_score(tmp_path, shell, source_tree):
    run = run_request(
        tmp_path,
        workloads=["octane"],
        tests=["splay"],
        schedule="official",
        engines=[shell],
        suite_dir=source_tree / "js/src/octane",
    )
    assert [line.test for line in run.measurements] == ["splay", "splay/latency"]
    assert run.manifest.finished


def test_jetstream_keeps_its_own_scoring(tmp_path, engine, jetstream):
    run = run_request(
        tmp_path,
        workloads=["jetstream"],
        tests=["async-fs", "quicksort-wasm", "UniPoker"],
        quick=True,
        engines=[engine],
        suite_dir=jetstream,
    )
    samples = {line.test: line.samples["off"] for line in run.measurements}
    assert {test: list(sample.parts) for test, sample in samples.items()} == {
        "quicksort-wasm": ["Startup", "Runtime"],
        "UniPoker": ["First", "Worst", "Average"],
        "async-fs": ["First", "Worst", "Average"],
    }
    for sample in samples.values():
        assert sample.score == pytest.approx(
            5000 / statistics.geometric_mean(sample.parts.values())
        )


def test_jetstream_3_keeps_its_own_scoring(tmp_path, engine, jetstream_3):
    # A plain test that checks its totals, wasm from a compressed file, and promises.
    tests = ["UniPoker", "argon2-wasm", "proxy-vue"]
    options = {"tests": tests, "quick": True, "engines": [engine], "suite_dir": jetstream_3}
    run = run_request(tmp_path, workloads=["jetstream-3"], **options)
    assert not run.failures
    assert {line.test for line in run.measurements} == set(tests)
    for line in run.measurements:
        sample = line.samples["off"]
        assert list(sample.parts) == ["First", "Worst", "Average"]
        assert sample.time == pytest.approx(statistics.geometric_mean(sample.parts.values()))
        assert sample.score == pytest.approx(5000 / sample.time)


def test_jetstream_3_names_the_tests_whose_files_are_missing(tmp_path, shell, jetstream_3):
    suite = bundled_suites()["jetstream-3"]
    copy = tmp_path / "cache/suites" / checkout_folder(suite.name, suite.source).name
    (copy / "Octane").mkdir(parents=True)
    for name in ("JetStreamDriver.js", "utils", "wasm", "Octane/richards.js"):
        (copy / name).symlink_to(jetstream_3 / name)
    options = {"cwd": tmp_path, "env": {**os.environ, "SPECMONKEY_CACHE": str(tmp_path / "cache")}}
    arguments = ["jetstream-3", f"--engine={shell}", "--json"]
    lacks = "this copy of the suite has no"

    few = ["--tests=richards,mandreel,splay", "--mitigations=none", "--quick", "--rounds=1"]
    done = specmonkey("measure", *arguments, *few, **options)
    assert f"mandreel is left out: {lacks} Octane/mandreel.js" in done.stderr
    (job,) = json.loads(done.stdout)["jobs"]
    assert job["tests"] == ["richards"]
    assert f"{lacks} ./Octane/splay.js" in job["failed"]["splay"]

    counted = specmonkey("count", *arguments, "--tests=richards,mandreel", **options)
    assert lacks in json.loads(counted.stdout)["left_out"]["jetstream-3/mandreel"]
    assert "Octane/richards.js" in counted.stdout


def test_a_suites_flags_reach_the_shell(tmp_path, shell):
    body = """
        const stack = await (async function inner() { await 0; return new Error().stack; })();
        harness.report(test, { time: stack.includes("async*") ? 2 : 1 });
    """
    name = write_suite(tmp_path / "suite", ["a"], body)
    with (tmp_path / name / "suite.toml").open("a") as description:
        description.write('shell_flags = ["--no-async-stacks"]\n')
    (line,) = run_request(tmp_path, workloads=[name], engines=[shell]).measurements
    assert {sample.time for sample in line.samples.values()} == {1}


def test_a_long_function_reaches_ion_as_it_does_in_a_browser(tmp_path, shell):
    body = """
        const long = Function("x", `${"x = (x * 3 + 1) | 0;".repeat(300)} return inIon() === true`);
        let calls = 0;
        while (!long(calls) && ++calls < 100000);
        harness.report(test, { time: 1, score: calls });
    """
    suite = write_suite(tmp_path / "mine", ["long"], body)
    run = run_request(tmp_path, workloads=[suite], engines=[shell])
    calls = [sample.score for line in run.measurements for sample in line.samples.values()]
    assert calls and max(calls) < 100000
