"""The ladder of kernel command lines, and which rungs are still to run."""

import itertools
import json

from hypothesis import given
from hypothesis import strategies as st

from compare.hosts import DEFAULT, booted, host, make, os_suite, save
from measuring import specmonkey_in_process
from specmonkey.host import describe_host
from specmonkey.host.command_line import mitigation_settings, publishable
from specmonkey.lab.ladder import ladders, rungs_for

VULNERABILITIES = """
    gather_data_sampling indirect_target_selection itlb_multihit l1tf mds meltdown mmio_stale_data
    reg_file_data_sampling retbleed spec_rstack_overflow spec_store_bypass spectre_v1 spectre_v2
    srbds tsa tsx_async_abort vmscape old_microcode
"""


def lines(machine):
    return [rung.command_line for rung in rungs_for(machine)]


def test_only_what_the_cpu_is_affected_by_is_a_rung():
    states = DEFAULT | {
        "retbleed": "Not affected",
        "srbds": "Unknown: Dependent on hypervisor status",
        "tsx_async_abort": "Vulnerable",
        "spec_store_bypass": "Vulnerable",
    }
    assert lines(host(vulnerabilities=states, smt=True)) == [
        "mitigations=off",
        "mds=off tsx_async_abort=off",
        "",
        "nosmt",
        "nosmt spec_store_bypass_disable=on",
    ]


def test_the_ladder_does_not_depend_on_the_boot():
    assert lines(booted("")) == lines(booted("mitigations=off"))
    assert lines(booted("")) == lines(booted("nosmt", smt_control="off"))
    assert "nosmt" not in lines(booted("nosmt", smt_control="notsupported"))


@given(st.sets(st.sampled_from(VULNERABILITIES.split())), st.booleans())
def test_each_rung_switches_off_less_and_is_recorded_whole(affected, smt):
    ladder = lines(host(vulnerabilities=dict.fromkeys(affected, "Vulnerable"), smt=smt))
    assert len(set(ladder)) == len(ladder)
    for lower, upper in itertools.pairwise(ladder[1 : ladder.index("") + 1]):
        assert set(lower.split()) > set(upper.split())
    for line in ladder:
        assert mitigation_settings(publishable(line)) == sorted(line.split())


def test_a_rung_is_done_by_finished_runs_of_every_workload(tmp_path):
    save(tmp_path / "off-1", make(1), booted("mitigations=off", 1))
    save(tmp_path / "off-2", make(2), booted("mitigations=off", 2))
    save(tmp_path / "auto", make(3), booted("mitigations=auto preempt=full"))
    save(tmp_path / "cut", make(4), booted("mds=off"), finished=False)
    save(tmp_path / "failed", make(5, failing=["make"]), booted("nosmt"))
    save(tmp_path / "aside", make(6), booted("nopti"))
    (ladder,) = ladders([tmp_path], booted("mds=off"))
    assert [(rung.boots, rung.booted_now) for rung in ladder.rungs] == [
        (2, False),
        (0, True),
        (1, False),
        (0, False),
    ]
    assert ladder.uncounted.keys() == {"cut", "failed", "aside"}

    save(tmp_path / "os", os_suite(), booted(""))
    (ladder,) = ladders([tmp_path], booted(""))
    assert [rung.boots for rung in ladder.rungs] == [0, 0, 1, 0]
    assert ladder.rungs[0].lacking == ["OS operations"]


def test_another_machines_runs_count_for_its_own_ladder(tmp_path):
    save(tmp_path / "there", make(), booted("", machine_id="two"))
    (ladder,) = ladders([tmp_path], booted(""))
    assert not ladder.is_this_machine
    assert not any(rung.booted_now for rung in ladder.rungs)


def test_the_command_needs_no_subcommand(tmp_path):
    bare = specmonkey_in_process("lab")
    assert bare.returncode == 0, bare.stderr
    assert "Mitigations off: to run" in bare.stdout
    save(tmp_path / "a", make(), describe_host().model_copy(update={"command_line": "ro"}))
    (ladder,) = json.loads(specmonkey_in_process("lab", f"{tmp_path}/", "--json").stdout)["ladders"]
    assert [rung["command_line"] for rung in ladder["rungs"] if rung["boots"]] == [""]
