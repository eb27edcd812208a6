"""The real kernels: what they execute, and that a process in the wrong state is refused."""

import contextlib
import random
import re
import subprocess

import pytest

from specmonkey.errors import UserError
from specmonkey.host import describe_host, speculation
from specmonkey.instruments.count.counter_log import COUNTER
from specmonkey.micro import cycle_counter, sampling
from specmonkey.micro.bench import Benches, ensure_native_program
from specmonkey.micro.uses import uses_on
from specmonkey.records.micro import MULTIPLY, ONE_CYCLE, all_cases
from specmonkey.runners.child import on_one_cpu
from specmonkey.runners.workspace import open_workspace

# Every kernel has it, and it is read as the counter of cycles is.
TASK_CLOCK = cycle_counter.Event(type=1, config=1)


@pytest.fixture(scope="module")
def workspace():
    with open_workspace() as workspace:
        yield workspace


@contextlib.contextmanager
def started(shell, workspace, arm, kernel, *flags):
    benches = Benches(
        COUNTER.probe(shell.absolute(), workspace), ensure_native_program(), workspace
    )
    with benches.start(arm, [kernel], 1, *flags) as bench:
        yield bench


def test_the_retpoline_is_the_one_that_the_jit_emits(shell):
    script = """
        function caller(f) { return f(); }
        with ({}) {}
        for (let i = 0; i < 200; i++) caller(() => 1);
        print(disnative(caller));
    """
    flags = [
        "--setpref=spectre.retpoline=true",
        "--no-threads",
        "--fast-warmup",
        "--ion-inlining=off",
    ]
    listing = subprocess.check_output([shell, *flags, "-e", script], text=True)
    emitted = bytes.fromhex("".join(re.findall(r"^\w{8}  ((?:\w\w )+)", listing, re.M)))
    # From the jump over the thunk to the call of it. The JIT may store any register.
    around_pause = re.compile(rb"(.{10}\xf3\x90.{5})[\x48\x4c]\x89.\x24(.{6})", re.S)
    assert around_pause.search(emitted).groups() in around_pause.findall(
        ensure_native_program().read_bytes()
    )


def test_a_kernel_outside_ion_is_refused(shell, workspace):
    with (
        started(shell, workspace, "off", "index_latency", "--no-ion") as bench,
        pytest.raises(UserError, match="did not run in Ion"),
    ):
        bench.run("index_latency", 10)


def test_a_mitigation_that_is_not_in_force_is_refused(shell, workspace):
    overruled = "--setpref=spectre.index_masking=false"
    with (
        pytest.raises(UserError, match="index_masking is false, not true"),
        started(shell, workspace, "index_masking.hardened", "index_latency", overruled),
    ):
        pass


def test_a_counter_is_read_for_each_process(shell, workspace):
    if reason := cycle_counter.why_absent(TASK_CLOCK):
        pytest.skip(f"{reason}: use a host that allows perf_event_open (perf_event_paranoid)")
    benches = Benches(
        COUNTER.probe(shell.absolute(), workspace), ensure_native_program(), workspace
    )
    cases = [ONE_CYCLE, MULTIPLY, "off/index_latency"]
    with on_one_cpu():
        samples = sampling.run_round(benches, cases, TASK_CLOCK, random.Random(1), 0).samples
    # Two clocks of one process, so this holds at any speed.
    for case in cases:
        assert samples[case].cycles == pytest.approx(samples[case].nanoseconds, rel=0.5)


def test_a_counter_that_the_kernel_lacks_has_a_reason():
    assert cycle_counter.why_absent(cycle_counter.Event(type=1, config=2**40))


@pytest.mark.parametrize(
    ("forced", "measurable"), [([], "store"), (["store_bypass"], "store_ssbd")]
)
def test_where_ssbd_is_fixed_only_its_one_state_is_priced(monkeypatch, forced, measurable):
    monkeypatch.setattr(speculation, "why_fixed", lambda control: "it is fixed")
    uses = uses_on(describe_host().model_copy(update={"always_restricted": forced}))
    missing = {use.name for use in uses if use.unmeasurable}
    assert missing == {"store", "store_ssbd", "ssbd"} - {measurable}
    assert any(case.startswith("native+ssbd") for case in all_cases(uses)) == bool(forced)
