"""Hosts and engines side by side: figures, the platform that stands out, and warnings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compare.hosts import costing, cpu, host, os_suite, save
from simulated import joined
from specmonkey.analysis import analyse
from specmonkey.compare import compare_runs
from specmonkey.compare.comparison import more_machines
from specmonkey.host.facts import EMULATOR
from specmonkey.records import EngineIdentity, Interval, load_run
from specmonkey.report import run as run_report
from specmonkey.report.compare import compose


def on_cpus(folder, *percents):
    for number, percent in enumerate(percents):
        save(folder / f"host{number}", costing(percent, number), cpu(number))
    return compare_runs([folder])


def test_each_figure_is_that_of_the_runs_own_report(tmp_path):
    (workload,) = on_cpus(tmp_path, 5, 20).workloads
    for outcome, run in zip(workload.outcomes, (costing(5, 0), costing(20, 1)), strict=True):
        (own,) = analyse(run).jobs
        costs = {cost.name: cost.extra_time for cost in outcome.costs}
        assert costs == {"total": own.total, **own.shares, **own.arms}


@pytest.mark.parametrize(
    ("percents", "apart", "direction"),
    [((10, 30, 10), 1, "more"), ((20, 21, 2), 2, "less"), ((10, 10, 10), None, None)],
)
def test_a_platform_stands_out_only_beyond_the_intervals(tmp_path, percents, apart, direction):
    (workload,) = on_cpus(tmp_path, *percents).workloads
    expected = None if apart is None else workload.outcomes[apart].platform
    assert (workload.contrast.stands_out, workload.contrast.direction) == (expected, direction)


def test_a_total_over_fewer_mitigations_does_not_stand_out(tmp_path):
    save(tmp_path / "both", costing(20), cpu(0))
    save(tmp_path / "one", costing(20, 1, mitigations=["index_masking"]), cpu(1))
    comparison = compare_runs([tmp_path])
    contrast = comparison.workloads[0].contrast
    assert contrast.cost.startswith("Preset") and contrast.stands_out is None
    assert any("the mitigations in the total" in warning for warning in comparison.warnings)


def test_guests_and_engines_are_platforms_of_their_own(tmp_path):
    newer = EngineIdentity(title="SpiderMonkey 154.0", digest="2" * 64, patched=True)
    save(tmp_path / "guest", costing(5, 1))
    save(tmp_path / "metal", costing(5, 2), host(virtual_machine=False))
    save(tmp_path / "newer", costing(15, 3), job={"engine": newer})
    comparison = compare_runs([tmp_path])
    (workload,) = comparison.workloads
    assert {o.run: o.platform.partition("), ")[2] for o in workload.outcomes} == {
        "guest": "guest, SpiderMonkey 153.0",
        "metal": "bare metal, SpiderMonkey 153.0",
        "newer": "guest, SpiderMonkey 154.0",
    }
    assert workload.contrast.stands_out.endswith("154.0")
    assert not any("not comparable" in warning for warning in comparison.warnings)


@pytest.mark.parametrize(
    ("run", "changes", "words"),
    [
        (costing(5, tests=["a"]), {}, "the tests that count"),
        (costing(5, failing=["b"]), {}, "Tests failed"),
        (costing(5, design="ladder"), {}, "the design"),
        (costing(5, codegen="upstream"), {}, "the instruction sequences"),
        (costing(5), {"finished": False}, "Unfinished"),
        (costing(5, rounds=0), {}, "in b is unknown: the run ended before"),
        (costing(5), {"on": host(always_restricted=["store_bypass"])}, "on in the baseline"),
        (os_suite(), {}, "No two runs share a workload"),
    ],
)
def test_unlike_runs_get_a_warning(tmp_path, run, changes, words):
    save(tmp_path / "a", costing(5, 1))
    save(tmp_path / "b", run, **changes)
    comparison = compare_runs([tmp_path])
    assert any(words in alert.text for alert in compose(comparison).alerts)


def test_the_os_boundary_stands_beside_the_sandbox(tmp_path):
    save(tmp_path / "both", joined(costing(10), os_suite()), cpu(0))
    refused = os_suite(1, mitigations=["indirect_branch"], unmeasurable={"ssbd": "no control"})
    save(tmp_path / "os", refused, cpu(1))
    document = compose(compare_runs([tmp_path]))
    assert [panel.title.partition(":")[0] for panel in document.headline.panels] == [
        "OS boundary",
        "JavaScript sandbox",
    ]
    (table,) = document.chapters[0].digest
    (os_0, js_0), (os_1, js_1) = (row.cells for row in table.rows)
    assert (os_0[:4], js_0[:3]) in {("+22.", "+10"), ("+22.", "+9.")}
    assert os_1.startswith("partial: +")
    assert js_1 == "not measured"


@given(st.integers(1, 10**6), st.integers(-900, 5000))
def test_the_machines_are_the_fewest_that_do_the_work(fleet, per_mille):
    percent = per_mille / 10
    more = more_machines(fleet, Interval(value=percent, low=percent - 1, high=percent + 1))
    assert (more.value - 1) * 1000 < fleet * per_mille <= more.value * 1000
    assert more.low <= more.value <= more.high


def test_an_emulated_run_has_no_cost_here_and_a_warning_in_its_own_report(tmp_path):
    folder = save(tmp_path / "a", costing(5), host(hypervisor=EMULATOR, command_line="nopti"))
    (outcome,) = compare_runs([folder]).workloads[0].outcomes
    assert outcome.costs == []
    run = load_run(folder)
    own = run_report.compose(run.manifest, analyse(run))
    assert "its times are no costs" in own.alerts[0].text
    assert own.chapters[-1].sections[0].blocks[0].values["Kernel command line"] == "nopti"
