"""The checker's log depends on the script, the options and the seed, and on nothing else."""

import json
import re
import secrets
import signal
import subprocess
from collections import Counter

import pytest

from engine import js_shell
from specmonkey.catalogue import preset_prefs, shell_flags
from specmonkey.instruments.launcher import WARM_UP_FLAGS
from specmonkey.instruments.verify.corpus import choose
from specmonkey.runners.shell.launch import ON_MAIN_THREAD

# It takes its paths from hash keys, addresses, Math.random and the collector's timing.
CHANCY = """
const keys = [], map = new Map();
function access(key, index, numbers) {
  return (map.get(key) ?? 0) + numbers[index] + /a+b/.test("aab" + index);
}
with ({}) {}
for (let i = 0; i < 20000; i++) {
  const key = [{ i }, Symbol(), "key" + i][(Math.random() * 3) | 0];
  keys.push(key);
  map.set(key, new Array(50).fill(i).length);
  access(keys[(Math.random() * keys.length) | 0], i % 4, [1, 2, 3, 4]);
}
print(JSON.stringify({
  random: Math.random(),
  address: JSON.parse(dumpValueToString(map)).address,
  collections: gcparam("minorGCNumber"),
  frames: (function depth() { try { return depth() + 1; } catch { return 0; } })(),
}));
"""

WARM_UP = """
function access(numbers, index) { return numbers[index]; }
with ({}) {}
for (let i = 0; i < 100; i++) access([1, 2, 3], i % 3);
"""


def flags(log, preset):
    return [
        *shell_flags(preset_prefs(preset)),
        *WARM_UP_FLAGS,
        *(*ON_MAIN_THREAD, "--write-protect-code=off", f"--spectre-check={log}"),
    ]


def records(log, kind):
    return [record for record in map(json.loads, log.splitlines()) if record["kind"] == kind]


def summary(log):
    (record,) = records(log, "summary")
    return record


@pytest.fixture
def check(shell, tmp_path):
    """Gives the log and the script's output."""

    def run(*arguments, preset="off", name="log", **options):
        log = tmp_path / name
        log.unlink(missing_ok=True)
        output = js_shell.output(shell, *flags(log, preset), *arguments, **options)
        return log.read_text(), output

    return run


def case(kind):
    (found,), _ = choose([kind])
    return f"--file={found.path}"


def test_runs_agree_whatever_their_paths_and_environment(check):
    def run(length):
        return check(
            *("-e", f"'{secrets.token_hex(8)}'", "-e", CHANCY),
            name="l" * (1 + length % 200),
            env={f"FILLER_{i}": "x" * length for i in range(length % 7)},
        )

    log, output = run(0)
    assert records(log, "finding")
    assert summary(log)["repeatable"]
    assert summary(log)["complete"]
    for length in (1, 30, 999):
        assert run(length) == (log, output)


def test_another_seed_gives_other_addresses_and_numbers(check):
    first, second, again = (check("-e", CHANCY, f"--spectre-check-seed={n}") for n in (0, 1, 1))
    assert second == again
    for what in ("random", "address"):
        assert json.loads(first[1])[what] != json.loads(second[1])[what]


def test_a_shell_that_is_not_checked_stays_random(shell):
    assert len({js_shell.output(shell, "-e", "print(Math.random())") for _ in range(2)}) == 2


def test_the_summary_says_if_the_kernel_keeps_addresses_random(check, tmp_path):
    refuse = ("strace", "-o", tmp_path / "trace", "-e", "inject=personality:error=EPERM")
    log, _ = check("-e", WARM_UP, wrapper=refuse)
    assert records(log, "finding")
    assert not summary(log)["repeatable"]


def test_a_shell_that_its_loader_runs_is_checked_without_a_restart(check):
    log, _ = check("-e", WARM_UP, wrapper=["/lib64/ld-linux-x86-64.so.2"])
    assert records(log, "finding")
    assert not summary(log)["repeatable"]


def test_listings_show_no_address_of_code(check):
    log, _ = check("-e", WARM_UP)
    lines = [line for finding in records(log, "finding") for line in finding["listing"]]
    jumps = [line for line in lines if line.endswith("; mispredicted")]
    assert jumps
    assert all(re.match(r"j\w+ [+-]0x\w{1,8} ", jump) for jump in jumps)


def test_a_script_can_still_wait(check):
    script = "const start = Date.now(); sleep(0.05); print(Date.now() - start >= 49)"
    assert check("-e", script)[1] == "true\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize(
    "forever",
    [
        "for (;;) {}",
        "readline()",
        "for (;;) JSON.parse('[{}, {}]')",
        "for (let i = 0; ; i++) Function(`for (let n = 0; n < 50; n++) n + ${i}`)()",
    ],
)
def test_a_signal_ends_the_run_with_what_was_found(shell, check, tmp_path, number, forever):
    log = tmp_path / "interrupted"
    command = [shell, *flags(log, "off"), "-e", f"{WARM_UP}; print('warm'); {forever}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"warm\n"
            process.send_signal(number)
            assert process.wait(timeout=60) == -number
        finally:
            process.kill()
    text = log.read_text()
    assert not summary(text)["complete"]
    assert summary(text)["script_branches"]
    assert any(finding["access"]["function"] == "access" for finding in records(text, "finding"))


@pytest.mark.parametrize("preset", ["off", "upstream"])
@pytest.mark.parametrize(
    "kind",
    ["arguments-spread", "polymorphic-load", "regexp-captures", "string-concat", "wasm-cast-load"],
)
def test_skipping_clean_paths_loses_no_finding(check, kind, preset):
    pruned, _ = check(case(kind), preset=preset)
    exhaustive, _ = check(case(kind), "--spectre-check-exhaustive", preset=preset)
    assert records(pruned, "finding") == records(exhaustive, "finding")
    assert summary(pruned)["branches"] == summary(exhaustive)["branches"]
    assert summary(pruned)["instructions"] < summary(exhaustive)["instructions"]


def test_an_interrupt_from_another_thread_does_not_upset_the_checker(check):
    script = """
    let interrupts = 0;
    function again() { interrupts++; timeout(0.001, again); return true; }
    timeout(0.001, again);
    while (interrupts < 30) Function("for (let n = 0; n < 200; n++) {}")();
    """
    log, _ = check("-e", script, "--spectre-check-visits=50", preset="hardened")
    assert summary(log)["complete"]


def test_the_longest_window_fits(check):
    bounds = ("--spectre-check-window=2000", "--spectre-check-depth=1")
    log, _ = check(case("arguments-spread"), *bounds, preset="hardened")
    assert summary(log)["script_branches"]


def test_at_depth_zero_no_path_is_followed(check):
    log, _ = check("-e", WARM_UP, "--spectre-check-depth=0")
    assert not records(log, "finding")
    assert summary(log)["instructions"] == 0
    assert summary(log)["branches"]["ion"]["emitted"]


def test_ops_are_named_by_their_family(check):
    hardened = summary(check(case("layout-added-slot"), preset="hardened")[0])
    families = Counter(op.partition(":")[0] for op in hardened["ops"])
    assert families.keys() == {"bytecode", "cacheir", "lir", "stub"}
    assert {"cacheir:GuardShape", "lir:GuardShape", "stub:Trampoline: EnterJIT"} <= {
        *hardened["ops"]
    }
    assert "lir:GuardShapeOfKnownLayout" not in hardened["ops"]
    assert "cacheir:GuardShape" in hardened["poisoned_ops"]

    wasm = (case("wasm-cast-load"), "--wasm-compiler=baseline")
    assert "wasm-baseline:ref.cast" in summary(check(*wasm)[0])["ops"]


def test_only_the_poisons_and_fences_that_ran_are_listed(check):
    unprotected = summary(check(case("generator-resume"))[0])
    assert (unprotected["poisoned_ops"], unprotected["fenced_ops"]) == ([], [])
    assert summary(check(case("generator-resume"), preset="hardened+jit_to_cxx_calls")[0])[
        "fenced_ops"
    ]
