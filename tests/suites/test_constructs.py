"""The suite `constructs`: its loops check themselves, keep their tiers, and run no fence."""

import json
import re
from collections import Counter

import pytest

from engine import js_shell
from instruments.places import places_of
from measuring import run_request, specmonkey
from specmonkey.catalogue import PRESETS, SSBD
from specmonkey.instruments.count.counter_log import COUNTER
from specmonkey.records.values import FENCE
from specmonkey.runners.shell.script import Driver, Script
from specmonkey.suites.description import bundled_suites

SUITE = bundled_suites()["constructs"]
FOLDER = SUITE.driver.parent
SAMPLE = ["array-load", "await", "baseline-calls", "regexp-scan", "wasm-cast"]

# Each fence of `hardened` by its function, with the reason why no hot loop can run it.
FENCES = [
    ("JitRuntime::generateBaselineInterpreterEntryTrampoline", "only profilers have it"),
    ("BaseCompiler::throwFrom", "it follows a trap, so only a wrong path gets there"),
    ("wasm::GenerateFunctionPrologue", "a caller skips it if the signature is the same"),
    ("wasm::GenerateFunctionPrologue", "a caller skips it if the signature is a subtype"),
]

FENCE_SITES = r"\bSPECTRE_FENCE\("
# Fewer runs in a step are those of the driver, or of code on its way to Ion.
HOT = 500


def in_suite(shell, script, preset="off"):
    """Runs `script` as the body of an async function, with the suite's files loaded."""
    load = f"for (const subject of SUBJECTS) load({json.dumps(str(FOLDER))} + `/${{subject}}.js`);"
    program = f"{load} (async () => {{ {script} }})().catch(error => print(error));"
    # SSBD changes no code, and not every host allows it.
    prefs = {**PRESETS[preset], SSBD: False}
    return js_shell.output(shell, "--no-threads", "-f", SUITE.driver, "-e", program, prefs=prefs)


def test_the_description_lists_every_construct(shell):
    assert in_suite(shell, "print(Object.keys(CONSTRUCTS).join(' '))").split() == SUITE.tests


@pytest.mark.parametrize("preset", PRESETS)
def test_each_loop_gives_its_result_and_is_warmed_up_into_its_tier(shell, preset):
    script = """
        const { wasm, tier = "ion" } = CONSTRUCTS[test];
        const { loop } = await warmedUp(test);
        print(wasm ? "ok" : disnative(loop).includes(`backend=${tier}`) ? "ok" : `not in ${tier}`);
    """
    said = {t: in_suite(shell, f"const test = '{t}'; {script}", preset) for t in SUITE.tests}
    assert {test: text for test, text in said.items() if text != "ok\n"} == {}


@pytest.mark.parametrize("test", SAMPLE)
def test_a_wrong_result_is_caught(shell, test):
    script = f"CONSTRUCTS['{test}'].expected = -1; await warmedUp('{test}');"
    assert re.match(r"Error: the loop gave \d+, not -1", in_suite(shell, script))


def test_it_is_measured(tmp_path, shell):
    run = run_request(tmp_path, workloads=["constructs"], tests=SAMPLE, quick=True, engines=[shell])
    assert sorted(line.test for line in run.measurements) == SAMPLE
    for line in run.measurements:
        assert {"off", "upstream", "hardened"} <= set(line.samples)


@pytest.mark.parametrize("command", ["count", "verify"])
def test_it_runs_under_an_instrument(shell, command):
    done = specmonkey(command, "constructs", "--tests", ",".join(SAMPLE), "--engine", shell)
    assert done.returncode == 0, done.stdout + done.stderr


def fences_by_place(run):
    assert not run.failure, (run.script.name, run.failure)
    counts = Counter()
    for record in map(json.loads, run.log.splitlines()):
        if record.get("instruction") == FENCE:
            counts[record["place"]] += record["count"]
    return counts


def fences_run(shell, tests, preset):
    """The places of all fences that ran, and of those that a timed step runs often."""
    tasks = [
        (Script(test, FOLDER, driver=Driver(SUITE.driver, [test], {"steps": steps})), preset)
        for test in tests
        for steps in (0, 1)
    ]
    with COUNTER.launcher(shell, None, timeout=120) as launcher:
        counts = list(map(fences_by_place, launcher.run_all(tasks, "Counting fences")))
    in_steps = (timed - warm_up for warm_up, timed in zip(counts[::2], counts[1::2], strict=True))
    hot = {place for step in in_steps for place, count in step.items() if count >= HOT}
    return set().union(*counts), hot


def test_no_loop_runs_a_fence_of_hardened(shell, source_tree):
    sites = places_of(source_tree, FENCE_SITES)
    ran, hot = fences_run(shell, SUITE.tests, "hardened")
    assert ran <= {site.place for site in sites}, "FENCE_SITES misses a way to emit a fence"
    assert not hot
    explained = sorted(function for function, _ in FENCES)
    assert sorted(site.function for site in sites) == explained, "Use a poison, or give a reason"


def test_a_fence_is_seen_only_if_a_loop_runs_it(shell, source_tree):
    """By upstream's fences after calls into C++, which stay however few `hardened` has."""
    sites = places_of(source_tree, r"SPECTRE_POLICY\(masm\)\.spectreJitToCxxCalls")
    (site,) = (site for site in sites if site.function == "CodeGenerator::emitCallNative")
    for test, is_hot in (("call-native", True), ("array-load", False)):
        _, hot = fences_run(shell, [test], "hardened+jit_to_cxx_calls")
        assert (site.place in hot) == is_hot
