"""The ladder end to end: Debian's kernel, booted twice in QEMU, runs the real commands."""

import csv
import json
import os
import shlex
import shutil

import pytest

from lab.boot_guest import SHARED, make_guest
from measuring import COMMAND, specmonkey
from specmonkey.records import load_run

pytestmark = [
    pytest.mark.skipif(
        os.environ.get("SPECMONKEY_TEST_QEMU") != "1",
        reason="booting in QEMU takes minutes: set SPECMONKEY_TEST_QEMU=1 to run it",
    ),
    pytest.mark.slow,
    pytest.mark.timeout(2000),
]

PRIVATE = "root=UUID=0b5e-55ed site_token=hunter2 -- init-secret"
WORKLOAD = "dd if=/dev/zero of=/dev/null bs=1 count=20000"


def script(name):
    program = shlex.join(COMMAND)
    return f"""
        cd
        {program} measure --mitigations none --rounds 4 --out {SHARED}/boots/{name} -- {WORKLOAD}
        {program} lab {SHARED}/boots --json > {SHARED}/ladder-{name}.json
    """


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Boots the first rung, then the one that the guest's own ladder gives for Meltdown."""
    workshop, shared = tmp_path_factory.mktemp("guest"), tmp_path_factory.mktemp("shared")
    guest = make_guest(workshop)
    guest.run(f"mitigations=off {PRIVATE}", script("off"), shared)
    rung = rungs(shared, "off")["+ Page-table isolation"]
    guest.run(f"{rung['command_line']} {PRIVATE}", script("pti"), shared)
    shutil.rmtree(workshop)
    return shared


def rungs(shared, name):
    (ladder,) = json.loads((shared / f"ladder-{name}.json").read_text())["ladders"]
    assert ladder["is_this_machine"]
    return {rung["title"]: rung for rung in ladder["rungs"]}


def test_each_run_records_its_boot(shared):
    off, pti = (load_run(shared / "boots" / name).manifest.host for name in ("off", "pti"))
    assert "mitigations=off" in off.command_line.split()
    assert off.vulnerabilities["meltdown"] == "Vulnerable"
    assert pti.vulnerabilities["meltdown"] == "Mitigation: PTI"
    assert pti.vulnerabilities["spectre_v2"].startswith("Vulnerable")
    assert off.kernel.endswith("-amd64")
    assert off.emulated and pti.emulated
    assert off.machine_id == pti.machine_id
    assert off.boot_id != pti.boot_id


def test_no_file_holds_what_is_private(shared):
    texts = [path.read_text() for path in shared.glob("boots/*/*")]
    assert any("site_token=" in text for text in texts)
    assert not [word for word in ("0b5e-55ed", "hunter2", "init-secret") if word in "".join(texts)]


def test_the_ladder_is_the_same_in_both_boots_and_fills_up(shared):
    first, second = rungs(shared, "off"), rungs(shared, "pti")
    assert [r["command_line"] for r in first.values()] == [
        r["command_line"] for r in second.values()
    ]
    assert [title for title, rung in first.items() if rung["boots"]] == ["Mitigations off"]
    assert [t for t, rung in second.items() if rung["booted_now"]] == ["+ Page-table isolation"]
    printed = specmonkey("lab", shared / "boots").stdout
    assert "+ Page-table isolation: done in 1 boot" in printed
    assert f"Still to run: {len(second) - 2} of {len(second)} rungs" in printed


def test_compare_makes_the_table_and_gives_no_cost(shared, tmp_path):
    gate = ("--fail-above", "100000", "--gate", "boot")
    done = specmonkey("compare", shared / "boots", "--out", tmp_path, "--json", *gate)
    assert done.returncode == 1, done.stderr
    (table,) = json.loads(done.stdout)["boot_tables"]
    off, pti = table["configurations"]
    assert (off["title"], off["runs"], pti["runs"]) == ("Mitigations off", ["off"], ["pti"])
    assert "meltdown" in pti["title"]
    assert off["time_ms"] > 0 and pti["time_ms"] > 0
    assert pti["overhead"]["extra_time"] is None
    with (tmp_path / "estimates.csv").open() as file:
        assert {row["value"] for row in csv.DictReader(file)} == {""}
    for report in (tmp_path, shared / "boots/off"):
        assert "its times are no costs" in (report / "report.md").read_text()
    assert "not interleaved" in done.stderr.replace("\n", "")
