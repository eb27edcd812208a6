"""`lab run` over TLS, with each worker in a network namespace of its own."""

import json
import re
from pathlib import Path

import pytest

from lab.clusters import Network, Processes, has_ended, steps, wait_for
from measuring import ENOUGH_WORK
from specmonkey.lab.transport.certificates import make_credentials, save_credentials
from specmonkey.records import load_run

pytestmark = pytest.mark.slow

SCHEDULER = f"tls://{Network.HUB}:8786"
ROUNDS = 6
# On beta, once two rounds and a half have reached the coordinator's disk, it hangs.
TRAP = """
const samples = os.getenv("SAMPLES");
if (samples && read(samples).split("\\n").length > 5) {
  os.file.writeTypedArrayToFile(os.getenv("SPECMONKEY_SCRATCH") + "/stuck", new Uint8Array(1));
  sleep(600);
}
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("lab")) as processes:
        network = Network(processes)
        save_credentials(make_credentials(), processes.folder / "certs")
        scheduler = processes.lab("scheduler", SCHEDULER, "--certs=certs", prefix=network.hub)
        scheduler.wait_to_say(f"Scheduler at {SCHEDULER}")
        yield processes, network, scheduler


def listeners_beside(process):
    """How many TCP ports are open in its namespace."""
    tables = Path(f"/proc/{process.pid}/net").glob("tcp*")
    return sum(row.split()[3] == "0A" for table in tables for row in table.read_text().splitlines())


def test_a_worker_is_killed_midway_and_the_comparison_is_complete(lab, shell):
    processes, network, scheduler = lab
    out, stuck, work = (processes.folder / name for name in ("out", "stuck", "work"))
    stuck.mkdir()
    work.mkdir()
    (work / "a.js").write_text(ENOUGH_WORK)
    (work / "b.js").write_text(ENOUGH_WORK + TRAP)
    join = ("worker", SCHEDULER, "--certs=certs")
    alpha = processes.lab(*join, prefix=network.host("alpha"), cache="alpha")
    beta = processes.lab(
        *join,
        prefix=network.host("beta"),
        cache="beta",
        TMPDIR=str(stuck),
        SAMPLES=str(out / "beta/samples.jsonl"),
    )
    alpha.wait_to_say("Joined")
    beta.wait_to_say("Joined")
    members = [each.process for each in (scheduler, alpha, beta)]
    assert len({Path(f"/proc/{member.pid}/ns/net").readlink() for member in members}) == 3
    # The one port of each is Dask's TLS port: there is no dashboard.
    assert [listeners_beside(member) for member in members] == [1, 1, 1]

    run = processes.lab(
        *("run", "work", f"--engine={shell}", "--mitigations=none", f"--rounds={ROUNDS}"),
        *(f"--scheduler={SCHEDULER}", "--certs=certs", "--expect=2", "--wait=1s", "--out=out"),
        prefix=network.hub,
    )
    run.wait_until(lambda: any(stuck.glob("*/stuck")))
    before = load_run(out / "beta").measurements
    children = beta.process.children(recursive=True)
    beta.popen.kill()
    assert run.status() == 0, run.said
    wait_for(lambda: all(map(has_ended, children)))

    whole = [(number, test) for number in range(ROUNDS) for test in ("a.js", "b.js")]
    assert steps(out / "alpha") == steps(out / "beta+alpha") == whole
    # Finished rounds are kept as they were. The half of a round is run again, all on one host.
    after = load_run(out / "beta+alpha").measurements
    *finished, half = before
    assert (len(finished) >= 4, half.test) == (True, "a.js")
    assert after[: len(finished)] == finished
    assert half not in after
    parts = {part["label"]: part for part in json.loads((out / "lab.json").read_text())["parts"]}
    borrowed = [(each["round"], each["by"]) for each in parts["beta"]["borrowed"]]
    assert borrowed == [(number, "alpha") for number in range(half.round, ROUNDS)]

    (workload,) = json.loads((out / "comparison.json").read_text())["workloads"]
    assert [outcome["run"] for outcome in workload["outcomes"]] == ["alpha", "beta+alpha"]
    for outcome in workload["outcomes"]:
        assert not outcome["gaps"]
        assert [cost["name"] for cost in outcome["costs"] if cost["extra_time"]]
    assert (out / "report.html").exists()
    assert not (out / "lab-resume.json").exists()

    assert sorted(re.findall(r"(\w+): sending the shell", run.said)) == ["alpha", "beta"]
    (shipped,) = (processes.folder / "cache-beta").glob(f"lab/*/{shell.name}")
    assert shipped.read_bytes() == shell.read_bytes()
    assert {path.name for path in (processes.folder / "cache-beta").iterdir()} == {"lab", "dask"}


def test_a_worker_without_the_certificate_is_refused(lab):
    processes, network, scheduler = lab
    stranger = network.host("stranger")
    # It trusts the scheduler, so that the refusal can only be the scheduler's.
    authority = (processes.folder / "certs/ca.pem").read_text()
    own = make_credentials().model_copy(update={"authority": authority})
    save_credentials(own, processes.folder / "others")
    with_another = processes.lab("worker", SCHEDULER, "--certs=others", prefix=stranger)
    with_none = processes.lab("worker", SCHEDULER, prefix=stranger)

    assert (with_another.status(), with_none.status()) == (2, 2)
    assert "Refused" in with_another.said
    scheduler.wait_to_say("certificate verify failed")
    assert "needs TLS with a certificate" in with_none.said
    assert "Joined" not in with_another.said + with_none.said
