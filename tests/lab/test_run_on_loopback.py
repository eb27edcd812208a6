"""`lab run` on its own local cluster, and with workers that the user started."""

import fcntl
import json
import os
import re
import signal

import pytest

from lab.clusters import Processes, has_ended, listening, steps, wait_for
from specmonkey.lab.measurer import MACHINE_LOCK
from specmonkey.records import load_run

pytestmark = pytest.mark.slow

ROUNDS = 5
# Says when it runs and where. If its worker has TRAP set, its fifth run there hangs.
LOGGED = """
echo "begin $WHO" >> turns
if [ -n "$TRAP" ] && [ "$(grep -c "begin $WHO" turns)" = 5 ]; then sleep 600 & touch stuck; wait; fi
sleep 0.02
echo "end $WHO" >> turns
"""
PLAN = (
    "--mitigations=none",
    f"--rounds={ROUNDS}",
    "--warmup=0",
    "--out=out",
    "--",
    "sh",
    "-c",
    LOGGED,
)
WHOLE = [(number, "sh") for number in range(ROUNDS)]


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_local_run_leaves_nothing_running_and_resumes(processes, tmp_path, stop):
    run = processes.lab("run", *PLAN, cache="here", WHO="here", TRAP="1")
    run.wait_until((tmp_path / "stuck").exists)
    children = run.process.children(recursive=True)
    ports = [port for each in (run.process, *children) for port in listening(each)]
    assert [port.ip for port in ports] == ["127.0.0.1"] * 2
    run.popen.send_signal(stop)
    assert run.status() == (130 if stop == signal.SIGINT else -stop)
    assert ("lab run --resume out" in run.said) == (stop == signal.SIGINT)
    wait_for(lambda: all(map(has_ended, children)))
    (host,) = (tmp_path / "out").glob("*/")
    before = load_run(host).measurements
    assert len(before) == 2
    if stop == signal.SIGINT:
        return

    # As another run on this machine does during each of its blocks.
    lock = os.open(MACHINE_LOCK, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        resumed = processes.lab("run", "--resume=out/", cache="here")
        resumed.wait_to_say("taking turns with another")
        assert load_run(host).measurements == before
    finally:
        os.close(lock)
    assert resumed.status() == 0, resumed.said
    assert "sending" not in resumed.said
    assert steps(host) == WHOLE
    assert load_run(host).measurements[:2] == before


def test_resuming_a_run_in_which_every_test_failed_fails_too(processes):
    assert processes.lab("run", "--out=out", "--", "false", cache="here").status() == 1
    resumed = processes.lab("run", "--resume=out", cache="here")
    assert resumed.status() == 1
    assert "is finished" in resumed.said


@pytest.mark.skipif(
    len(os.sched_getaffinity(0)) < 2, reason="it makes a host with fewer CPUs: give it two"
)
def test_a_lost_part_goes_to_a_worker_of_its_own_host_and_never_to_an_unlike_one(
    processes, tmp_path
):
    scheduler = processes.lab("scheduler", "127.0.0.1:0")
    scheduler.wait_to_say("Scheduler at")
    address = re.search(r"tcp://\S+", scheduler.said)[0]
    one_cpu = ("taskset", "-c", min(os.sched_getaffinity(0)))

    def worker(name, **more):
        return processes.lab("worker", address, f"--name={name}", cache=name, WHO=name, **more)

    big = [worker("big", TRAP="1"), worker("big", TRAP="1")]
    small = worker("small", prefix=one_cpu, TRAP="1")
    for each in (*big, small):
        each.wait_to_say("Joined")
    run = processes.lab("run", f"--scheduler={address}", "--wait=1s", *PLAN)
    for _ in ("big", "small"):
        run.wait_until((tmp_path / "stuck").exists)
        (tmp_path / "stuck").unlink()
        name = (tmp_path / "turns").read_text().split()[-1]
        (busy,) = [small] if name == "small" else [w for w in big if is_measuring(w)]
        with (tmp_path / "turns").open("a") as turns:
            turns.write(f"end {name}\n")
        busy.popen.kill()

    out = tmp_path / "out"
    assert run.status() == 1, run.said
    assert "Unfinished: small: lost" in run.said
    assert sorted(path.name for path in out.glob("*/")) == ["big", "small"]
    assert (steps(out / "big"), steps(out / "small")) == (WHOLE, WHOLE[:2])
    assert not load_run(out / "small").manifest.finished
    assert list(json.loads((out / "comparison.json").read_text())["runs"]) == ["big", "small"]

    worker("small", prefix=one_cpu)
    resumed = processes.lab("run", "--resume=out", "--wait=3m")
    assert resumed.status() == 0, resumed.said
    assert (steps(out / "big"), steps(out / "small")) == (WHOLE, WHOLE)
    # These hosts share a kernel, so no run of the command began inside another.
    turns = (tmp_path / "turns").read_text().splitlines()
    assert [line.replace("begin", "end") for line in turns[::2]] == turns[1::2]
    assert len(turns) == 2 * (2 * 2 * ROUNDS + 2)


def is_measuring(worker):
    return any(child.name() == "sh" for child in worker.process.children(recursive=True))
