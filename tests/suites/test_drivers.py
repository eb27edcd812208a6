"""The Octane and JetStream drivers, on the real suites."""

import os
import statistics
from pathlib import Path

import pytest

from measuring import run_request
from specmonkey.suites.checkout import checkout_folder
from specmonkey.suites.description import bundled_suites


@pytest.fixture(params=["shell", "firefox"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def jetstream():
    suite = bundled_suites()["jetstream"]
    folder = Path(os.environ.get("JETSTREAM_DIR") or checkout_folder(suite.name, suite.source))
    if not folder.exists():
        pytest.skip("JetStream is not cloned: measure it once, or set JETSTREAM_DIR to a copy")
    return folder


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
