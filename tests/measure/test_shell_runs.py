"""Small real runs in the real shell."""

import re

import pytest

from measuring import run_request, write_suite
from specmonkey import catalogue
from specmonkey.analysis import analyse
from specmonkey.errors import UserError
from specmonkey.host import speculation

FIVE = [mitigation.name for mitigation in catalogue.UPSTREAM_FIVE]


def wrapper(folder, shell, line):
    path = folder / "wrapped-js"
    path.write_text(f"#!/bin/sh\n{line.format(shell=shell)}\n")
    path.chmod(0o755)
    return path


def test_every_arm_reads_back_its_own_state(tmp_path, shell):
    (tmp_path / "a.js").write_text("1")
    run = run_request(tmp_path, workloads=["a.js"], engines=[shell], mitigations=None, by_tier=True)
    (job,) = run.manifest.jobs
    assert set(job.states) == {arm.name for arm in job.plan.arms}
    for arm in (arm for arm in job.plan.arms if arm.factors is not None):
        on = [factor for factor in job.plan.factors if job.states[arm.name][f"spectre.{factor}"]]
        assert on == arm.factors
    assert ("ssbd" in job.unmeasurable) == bool(speculation.why_fixed("store_bypass"))
    assert len({state[catalogue.PLACEMENT_SEED] for state in job.states.values()}) == len(
        job.states
    )


def test_a_state_other_than_the_one_asked_for_stops_the_run(tmp_path, shell):
    (tmp_path / "a.js").write_text("1")
    engine = wrapper(tmp_path, shell, 'exec {shell} --spectre-mitigations=off "$@"')
    with pytest.raises(UserError, match=r"spectre\.index_masking is false, not true"):
        run_request(tmp_path, workloads=["a.js"], engines=[engine])
    assert (tmp_path / "run/samples.jsonl").read_text() == ""


def test_a_stock_shell_is_toggled_by_upstreams_means(tmp_path, shell):
    (tmp_path / "a.js").write_text("1")
    as_stock = (
        '[ "$1" = --list-prefs ] && exit\n'
        "exec {shell} -e 'globalThis.getSpectreState = undefined' \"$@\""
    )
    engine = wrapper(tmp_path, shell, as_stock)
    run = run_request(tmp_path, workloads=["a.js"], engines=[engine], mitigations=FIVE)
    (job,) = run.manifest.jobs
    assert not job.engine.patched
    assert "hardened" in job.unmeasurable
    assert [name for name in FIVE if job.states["upstream"][f"spectre.{name}"]] == FIVE[:4]
    with pytest.raises(UserError, match="a stock shell has no hardened code"):
        run_request(
            tmp_path / "other",
            workloads=[str(tmp_path / "a.js")],
            engines=[engine],
            design="versus",
        )


def test_a_stray_jit_option_does_not_reach_the_baseline(tmp_path, shell, monkeypatch):
    monkeypatch.setenv("JIT_OPTION_spectreIndexMasking", "true")
    monkeypatch.setenv("JIT_OPTION_ion", "false")
    (tmp_path / "a.js").write_text("assertEq(getJitCompilerOptions()['ion.enable'], 1)")
    run = run_request(tmp_path, workloads=["a.js"], engines=[shell])
    assert not run.failures
    assert run.manifest.jobs[0].states["off"]["spectre.index_masking"] is False


def test_a_users_arm_sets_any_pref_of_the_shell(tmp_path, shell):
    report = "harness.report(test, {time: getPrefValue('site_based_pretenuring') ? 1 : 2})"
    suite = write_suite(tmp_path / "suite", ["a"], report)
    arms = {"mine": {"javascript.options.site_based_pretenuring": False}}
    (line,) = run_request(tmp_path, workloads=[suite], engines=[shell], arms=arms).measurements
    assert (line.samples["off"].time, line.samples["mine"].time) == (1, 2)


def test_an_unknown_pref_of_the_shell_gets_the_nearest(tmp_path, shell):
    (tmp_path / "a.js").write_text("1")
    arms = {"mine": {"javascript.options.site_based_pretenurin": False}}
    with pytest.raises(UserError, match="Did you mean 'site_based_pretenuring'"):
        run_request(tmp_path, workloads=["a.js"], engines=[shell], arms=arms)
    assert run_request(tmp_path, workloads=["a.js"], engines=[shell]).manifest.finished


@pytest.mark.parametrize("schedule", ["interleaved", "sequential", "official"])
def test_each_kind_of_failure_is_named_and_enters_no_mean(tmp_path, shell, schedule):
    reasons = {
        "throws": "threw Error: no",
        "lacks-a-file": "can't open gone.js",
        "hangs": "hung",
        "crashes": "ended by a signal",
        "quits": "ended before its driver had finished",
        "silent": "without a result",
        "nan": "no positive, finite time",
        "nan-score": "no positive, finite score",
        "zero": "no positive, finite time",
        "infinite": "no positive, finite time",
    }
    body = """
        harness.checkpoint();
        const sound = !getSpectreState().upstream_codegen;
        const time = sound ? 1 + Math.random() : {nan: NaN, zero: 0, infinite: Infinity}[test] ?? 1;
        if (!sound) {
          if (test == "throws") throw new Error("no");
          if (test == "lacks-a-file") read("gone.js");
          if (test == "hangs") for (;;);
          if (test == "crashes") crash("no", {suppress_minidump: true});
          if (test == "quits") quit(0);
          if (test == "silent") continue;
        }
        harness.report(test, {time, score: test == "nan-score" && !sound ? NaN : 1});
    """
    suite = write_suite(tmp_path / "suite", [*reasons, "sound"], body)
    run = run_request(
        tmp_path, rounds=2, workloads=[suite], engines=[shell], schedule=schedule, timeout=0.5
    )
    assert [failure.test for failure in run.failures] == list(reasons)
    for failure in run.failures:
        assert failure.arm == "upstream"
        assert reasons[failure.test] in failure.reason
    assert analyse(run).jobs[0].tests == ["sound"]


def test_an_arms_clock_stands_still_while_it_waits(tmp_path, shell):
    body = """
        const start = harness.now();
        sleep(0.5);
        harness.report(test, {time: harness.now() - start});
    """
    suite = write_suite(tmp_path / "suite", ["a"], body)
    (line,) = run_request(tmp_path, workloads=[suite], engines=[shell]).measurements
    assert all(sample.time < 250 for sample in line.samples.values())


def test_scripts_run_as_people_save_them(tmp_path, shell):
    scripts = {
        "bom and crlf é.js": "﻿// hello\r\n",
        "-dash.js": "",
        "shebang.js": "#!/usr/bin/env js\n",
        "imports.js": "import {one} from './lib/one.js'; assertEq(one, 1);",
        "awaits.js": "await null;",
        "module.mjs": "assertEq(this, undefined);",
        "chatty.js": "for (let i = 0; i < 3e4; i++) { print('x'.repeat(80)); printErr(i); }",
        "reads input.js": "assertEq(readline(), null);",
        "globals.js": "let harness = 1, state = 2; assertEq(scriptArgs.length, 0);",
        "worker.js": "evalInWorker('1');",
    }
    folder = tmp_path / "my scripts"
    (folder / "lib").mkdir(parents=True)
    (folder / "lib/one.js").write_text("export const one = 1;")
    for name, text in scripts.items():
        (folder / name).write_bytes(text.encode())
    (folder / "reaches its end.js").write_bytes("\ufeff// hello\r\nawait 0; null.x;".encode())
    (folder / "throws.js").write_text("function f() { null.x; } f();")
    (folder / "typo.js").write_text("let = = 1;")
    (folder / "utf16.js").write_text("1;", encoding="utf-16")
    run = run_request(tmp_path, workloads=["my scripts"], engines=[shell])
    assert {f.test: re.findall(r"\w+Error", f.reason) for f in run.failures} == {
        "reaches its end.js": ["TypeError"],
        "throws.js": ["TypeError"],
        "typo.js": ["SyntaxError"],
        "utf16.js": ["SyntaxError"],
    }
    assert {line.test for line in run.measurements} == set(scripts)
