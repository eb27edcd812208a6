"""`specmonkey micro` with the real shell and the real program. No test looks at a time."""

import json
import shutil

import pytest
from typer import Typer
from typer.testing import CliRunner

from measuring import ENOUGH_WORK, run_request, specmonkey, write_suite
from micro.examples import HOST, made_up_run
from specmonkey.cli.micro import micro
from specmonkey.errors import UserError
from specmonkey.host import speculation
from specmonkey.micro.executed import count_executed, open_recorded
from specmonkey.records import versioned
from specmonkey.records.micro import MICRO_RUN, load_micro

# `with` keeps Ion from inlining `get` into its caller, and so from hoisting its guard.
GETS = """
const get = object => object.x;
const gets = calls => { with ({}) {} for (var i = 0, o = {x: 1}; i < calls; i++) get(o); };
"""


@pytest.fixture(scope="module")
def measured(shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("micro") / "a run"
    options = ("--engine", shell.absolute(), "--rounds", 3, "--budget", "1s", "--json")
    done = specmonkey("micro", "--out", folder, *options)
    assert done.returncode == 0, done.stderr
    return folder, json.loads(done.stdout)


def invoke(*words):
    app = Typer()
    app.command()(micro)
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def stored(folder, run):
    folder.mkdir()
    versioned.save(folder / MICRO_RUN, run)
    return folder


def test_every_use_is_priced_or_has_a_reason(measured):
    uses = measured[1]["costs"]["uses"]
    masks = ("index", "shape", "shape_twice", "string", "value")
    assert uses.keys() == {
        *(f"{mask}.{codegen}" for mask in masks for codegen in ("upstream", "hardened")),
        *("lfence", "verw", "direct", "indirect", "retpoline", "randpoline"),
        *("store", "store_ssbd", "ssbd", "control"),
    }
    assert uses["ssbd"]["unmeasurable"] == speculation.why_fixed("store_bypass")
    for use in uses.values():
        assert list(use["prices"]) == ([] if use["unmeasurable"] else ["latency", "throughput"])
        for price in use["prices"].values():
            assert price["cycles"]["low"] < price["cycles"]["value"] < price["cycles"]["high"]


@pytest.mark.parametrize(
    ("use", "op"),
    [
        ("index.upstream", "SpectreMaskIndex"),
        ("index.hardened", "SpectreMaskIndex"),
        ("shape.upstream", "GuardShape"),
        ("shape.hardened", "SpectreSelectingLoad"),
        ("shape_twice.upstream", "GuardShape"),
        ("shape_twice.hardened", "GuardShape"),
        ("string.upstream", "CharCodeAt"),
        ("string.hardened", "CharCodeAt"),
        ("value.upstream", "Box"),
        ("value.hardened", "Box"),
    ],
)
def test_a_step_executes_one_poison_of_its_kind(measured, use, op):
    for price in measured[1]["costs"]["uses"][use]["prices"].values():
        assert [(poison["op"], poison["per_step"]) for poison in price["poisons"]] == [(op, 1)]


def test_each_arm_read_its_state_back(measured):
    states = load_micro(measured[0]).states
    on = {name for name, value in states["value_masking.upstream"].items() if value is True}
    assert {"spectre.ion.value_masking", "spectre.upstream_codegen"} <= on
    assert "spectre.index_masking" not in on
    if not speculation.why_fixed("store_bypass"):
        assert [states[arm]["spectre.ssbd"] for arm in ("native", "native+ssbd")] == [False, True]


def test_a_copy_that_an_editor_saved_is_redrawn_the_same(measured, tmp_path):
    folder, findings = measured
    text = (folder / MICRO_RUN).read_text()
    (tmp_path / MICRO_RUN).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert json.loads(invoke(f"{tmp_path}/", "--json").stdout) == findings
    assert (tmp_path / "report.md").read_text() == (folder / "report.md").read_text()


def test_the_status_tells_whether_two_runs_agree(tmp_path):
    first, near, far = (
        stored(tmp_path / str(latency), made_up_run({"[red]<b>": (latency, 1)}))
        for latency in (2, 2.1, 3)
    )
    agreed, differed = invoke(first, "--against", near), invoke(first, "--against", far)
    assert (agreed.exit_code, differed.exit_code) == (0, 1)
    assert "differ on 1 of 2" in differed.stdout
    assert "calibrated clock" in agreed.stdout
    assert "[red]<b>" in agreed.stdout
    assert "<b>" not in (first / "report.html").read_text()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "Upgrade"),
        (lambda text: text.replace('"native/add"', '"other"', 1), "no sample of native/add"),
        (lambda text: text.replace('"nanoseconds": 0.5', '"nanoseconds": 0'), "greater than"),
        (lambda text: text.replace('"nanoseconds": 0.5', '"nanoseconds": 1e308'), "less than"),
    ],
)
def test_a_damaged_run_is_refused(tmp_path, damage, message):
    file = stored(tmp_path / "run", made_up_run({"a": (2, 1)})) / MICRO_RUN
    file.write_text(damage(file.read_text()))
    with pytest.raises(UserError, match=message):
        invoke(file.parent)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["used"], "not a run of `micro`"),
        (["used", "--rounds", "3"], "for a new run"),
        (["--out", "used"], "in use already"),
        (["--against", "used"], "not a run of `micro`"),
        (["--explain", "used"], "not a run folder"),
        (["--workload", "app.js"], "Add --explain"),
        (["--budget", "2h"], "limit of an hour"),
        (["--budget", "90"], "Give it a unit"),
        (["--engine", "true"], "has no counter"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "used").mkdir()
    (tmp_path / "used/notes.txt").touch()
    with pytest.raises(UserError, match=message):
        invoke(*words)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes.txt", "used"]


@pytest.fixture(scope="module")
def recorded(shell, tmp_path_factory):
    """A suite that times 4 iterations of 50,000 guards between untimed work, and a script."""
    folder = tmp_path_factory.mktemp("recorded")
    body = f"""{GETS}
        gets(300000);
        const start = harness.now();
        gets(4 * 50000);
        const time = (harness.now() - start) / 4;
        gets(100000);
        harness.report(test, {{time}});
    """
    # Only a module may await, and only sloppy code may use `with`.
    script = f"console.log(await ((0, eval)(`{GETS} gets(100000); {ENOUGH_WORK}`)));"
    (folder / "app.js").write_text(script)
    workloads = [write_suite(folder / "ours", ["gets"], body), "app.js"]
    run = run_request(folder, rounds=3, workloads=workloads, engines=[shell.absolute()])
    return folder, run


def test_only_the_timed_work_is_counted_and_set_against_all_of_its_time(shell, measured, recorded):
    folder, run = recorded
    micro_run = load_micro(measured[0])
    places = [str(folder / "ours"), str(folder / "app.js")]
    opened = open_recorded(folder / "run", micro_run.host, places, None)
    executed = count_executed(opened, micro_run, shell.absolute(), None)
    suite, script = (next(iter(job.tests.values())) for job in executed.jobs)
    assert executed.warnings == []
    assert suite.poisons["hardened"]["SpectreSelectingLoad"] == pytest.approx(200_000, abs=10)
    assert script.poisons["hardened"]["SpectreSelectingLoad"] == pytest.approx(99_000, abs=1000)
    times = [line.samples for line in run.measurements if line.test == "gets"]
    iterations = [samples[arm].time for samples in times for arm in ("off", "control")]
    assert min(iterations) <= suite.nanoseconds / 4e6 <= max(iterations)


def test_an_explanation_is_kept_with_the_run(shell, measured, recorded, tmp_path, monkeypatch):
    monkeypatch.chdir(recorded[0])
    shutil.copy(measured[0] / MICRO_RUN, tmp_path)
    invoke(tmp_path, "--explain", "run", "--workload", "./ours", "--engine", shell.absolute())
    explanations = json.loads(invoke(tmp_path, "--json").stdout)["explanations"]
    assert [(each["preset"], *each["tests"]) for each in explanations] == [
        (preset, test) for test in ("gets", "app.js") for preset in ("upstream", "hardened")
    ]


def test_another_cpu_or_another_workload_is_refused(recorded, tmp_path):
    folder, _ = recorded
    with pytest.raises(UserError, match="on one machine"):
        open_recorded(folder / "run", HOST.model_copy(update={"cpu_id": "other"}), [], None)
    with pytest.raises(UserError, match="Cannot find ours again"):
        open_recorded(folder / "run", HOST, [], None)
    (tmp_path / "app.js").write_text("1;")
    with pytest.raises(UserError, match=r"app\.js has changed"):
        open_recorded(folder / "run", HOST, [str(folder / "ours"), str(tmp_path / "app.js")], None)
