"""The cumulative table of boots."""

import shutil

import pytest

from compare.hosts import booted, make, save
from simulated import HOST
from specmonkey.compare import compare_runs
from specmonkey.host.facts import EMULATOR

LADDER = {"nosmt": 1.26, "": 1.05, "mitigations=off": 1.0, "mds=off": 1.03}


def warned(comparison, words):
    return any(words in warning for warning in comparison.warnings)


def two_boots(folder, second=None, **changes):
    save(folder / "a", make(1), booted("mitigations=off"))
    save(folder / "b", make(2), second or booted(""), slower=1.05, **changes)
    return compare_runs([folder])


def test_rows_climb_from_off_and_hold_the_planted_overheads(tmp_path):
    for place, (line, slower) in enumerate(LADDER.items()):
        for boot in range(3):
            run = make(place * 3 + boot)
            save(tmp_path / f"{place}-{boot}", run, booted(line, boot), slower=slower)
    comparison = compare_runs([tmp_path], fleet=200)
    (table,) = comparison.boot_tables
    assert [(row.title, row.command_line, row.boots) for row in table.configurations] == [
        ("Mitigations off", "mitigations=off", 3),
        ("+ meltdown", "mds=off", 3),
        ("+ mds", "", 3),
        ("SMT off", "nosmt", 3),
    ]
    assert table.configurations[0].time_ms == pytest.approx(100, rel=0.01)
    for row, truth in zip(table.configurations[1:], (3, 5, 26), strict=True):
        cost, machines = row.overhead.extra_time, row.overhead.more_machines
        assert truth - 2 < cost.low < truth < cost.high < truth + 2
        assert machines.low - 1 < 2 * truth <= machines.high
    assert table.covers_boot_variance
    assert warned(comparison, "not interleaved")
    assert not warned(comparison, "booted once")


def test_further_runs_and_copies_are_no_further_boots(tmp_path):
    alone = two_boots(tmp_path).boot_tables
    shutil.copytree(tmp_path / "b", tmp_path / "copy")
    assert compare_runs([tmp_path]).boot_tables == alone
    save(tmp_path / "again", make(3), booted(""), slower=1.05)
    comparison = compare_runs([tmp_path])
    (table,) = comparison.boot_tables
    assert (table.configurations[1].runs, table.configurations[1].boots) == (["again", "b"], 1)
    assert not table.covers_boot_variance
    assert warned(comparison, "booted once")
    assert warned(comparison, "A copy of another run")


@pytest.mark.parametrize(
    "other", [booted("", machine_id="two"), booted("", cpu_id="Other 1"), HOST]
)
def test_another_machine_or_an_unrecorded_boot_makes_no_table(tmp_path, other):
    assert two_boots(tmp_path, other).boot_tables == []


def test_other_work_makes_no_table_and_says_so(tmp_path):
    comparison = two_boots(tmp_path, job={"schedule": "sequential"})
    assert comparison.boot_tables == []
    assert warned(comparison, "In no table of boots")
    assert warned(comparison, "the schedule")


def test_a_new_kernel_is_named_and_warned_of(tmp_path):
    comparison = two_boots(tmp_path, booted("", kernel="6.2.0"))
    assert comparison.boot_tables[0].configurations[1].title == "+ mds, meltdown; kernel: 6.2.0"
    assert warned(comparison, "the kernel changed too")


def test_a_word_that_the_kernel_ignored_is_not_credited(tmp_path):
    save(tmp_path / "a", make(1), booted(""))
    save(tmp_path / "b", make(2), booted("retbleed=off"))
    first, second = compare_runs([tmp_path]).boot_tables[0].configurations
    assert (first.command_line, second.title) == (
        "retbleed=off",
        "No change that the kernel reports",
    )


@pytest.mark.parametrize(
    ("rounds", "hypervisor", "why"), [(1, "KVM", "too few rounds"), (8, EMULATOR, "emulated")]
)
def test_a_time_without_an_honest_interval_gives_no_overhead(tmp_path, rounds, hypervisor, why):
    for seed, line in enumerate(("mitigations=off", "")):
        save(tmp_path / str(seed), make(seed, rounds=rounds), booted(line, hypervisor=hypervisor))
    row = compare_runs([tmp_path]).boot_tables[0].configurations[1]
    assert row.time_ms == pytest.approx(100, rel=0.05)
    assert (row.overhead.extra_time, row.overhead.more_machines) == (None, None)
    assert why in row.overhead.missing
