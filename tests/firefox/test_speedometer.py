"""The real Speedometers, through their drivers."""

import statistics
import tomllib

import pytest

from specmonkey import paths
from specmonkey.runners.firefox.profiles import Recording
from specmonkey.runners.protocol import WorkloadFailure
from specmonkey.suites.description import read_description

# Two quick sub-suites of three steps, and the product of a score and its time.
SUITES = {
    "speedometer-3.1": (["TodoMVC-WebComponents", "TodoMVC-Vue"], 1000),
    "speedometer-2.1": (["VueJS-TodoMVC", "Preact-TodoMVC"], 20000),
}
# Also reports the score that the suite's own client works out.
WITH_OWN_SCORE = """
const runDriver = runSuite;
runSuite = async harness => {
  await runDriver(harness);
  const scores = benchmarkClient._measuredValuesList.map(({ score }) => score);
  const own = scores.reduce((sum, score) => sum + score) / scores.length;
  harness.report("own", { time: scores.length, score: own });
};"""


@pytest.mark.parametrize(
    ("name", "interleaved"),
    [("speedometer-3.1", True), ("speedometer-2.1", True), ("speedometer-3.1", False)],
)
def test_scores_combine_to_the_suites_own(launch, source_tree, tmp_path, name, interleaved):
    folder = paths.project_dir() / "benchmarks" / name
    description = tomllib.loads((folder / "suite.toml").read_text())
    tests, scale = SUITES[name]
    assert set(tests) < set(description["tests"])
    driver = tmp_path / "driver.js"
    driver.write_text((folder / "driver.js").read_text() + WITH_OWN_SCORE)
    root = source_tree / description["source"]["tree"]
    options = {"iterations": 2, "official": not interleaved}

    with launch(root, driver=driver, options=options, interleaved=interleaved) as session:
        assert session.run(*tests) == (2 * 2 * 3 if interleaved else 0)
        samples = dict(session.worker.samples)
        with pytest.raises(WorkloadFailure, match="no suite Nonesuch"):
            session.run("Nonesuch")

    own = samples.pop("own")
    assert own.time == 2
    assert list(samples) == tests
    assert statistics.geometric_mean(s.score for s in samples.values()) == pytest.approx(own.score)
    assert [s.score * s.time for s in samples.values()] == pytest.approx([scale, scale])


@pytest.mark.parametrize(
    ("name", "test"),
    [("speedometer-3.1", "TodoMVC-Preact-Complex-DOM"), ("speedometer-2.1", "Preact-TodoMVC")],
)
def test_a_profile_covers_only_what_the_suite_times(launch, source_tree, monkeypatch, name, test):
    edges = []
    within = Recording.within
    monkeypatch.setattr(Recording, "within", lambda it, at: edges.extend(at) or within(it, at))
    suite = read_description(paths.project_dir() / "benchmarks" / name)
    root = source_tree / suite.source.tree
    with launch(root, driver=suite.driver, options=suite.options, profiles=True) as session:
        session.run(test)
        profile = session.worker.samples[test].profile
    assert profile.tiers
    # The suite makes its marks just outside the times that it reads.
    assert sum(edges[1::2]) - sum(edges[::2]) == pytest.approx(profile.time, rel=0.15)
