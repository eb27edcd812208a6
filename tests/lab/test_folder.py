"""Who gets which part, and what becomes of its records when it changes hands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulated import simulated_run
from specmonkey.host import describe_host
from specmonkey.lab.folder import Borrowed, LabFolder, Machine, alike
from specmonkey.records import store

RUN = simulated_run(rounds=3)


def machine(name="a", boot="1"):
    return Machine(name=name, machine_id="id", boot_id=boot)


@settings(max_examples=30)
@given(kept=st.integers(0, len(RUN.measurements)), elsewhere=st.booleans())
def test_a_hand_over_keeps_every_finished_round_and_splits_none(tmp_path_factory, kept, elsewhere):
    lab_folder = LabFolder(tmp_path_factory.mktemp("lab"))
    part = lab_folder.part_of(machine(), [])
    (folder := lab_folder.folder_of(part)).mkdir()
    lines = RUN.measurements[:kept]
    (folder / store.MANIFEST).write_text(RUN.manifest.model_dump_json())
    (folder / store.SAMPLES).write_text("".join(f"{line.model_dump_json()}\n" for line in lines))
    part.borrowed = [Borrowed(job=lines[-1].job, round=lines[-1].round, by="c")] if lines else []

    lab_folder.hand_over(part, machine("b") if elsewhere else machine())
    whole = kept - kept % (len(RUN.measurements) // 3) if elsewhere else kept
    assert lab_folder.run_of(part).measurements == lines[:whole]
    assert bool(part.borrowed) == (0 < whole == kept)


def test_a_rebooted_host_gets_its_part_back_and_a_clone_gets_its_own(tmp_path):
    LabFolder(tmp_path).part_of(machine(), [machine()])
    lab_folder = LabFolder(tmp_path)
    rebooted, clone = machine(boot="2"), machine(boot="3")
    assert lab_folder.part_of(rebooted, [rebooted]).label == "a"
    assert lab_folder.part_of(clone, [rebooted, clone]).label == "a-2"


@settings(max_examples=30)
@given(st.lists(st.text(max_size=8) | st.sampled_from(["..", "lab.json", "a+b", "A", "a", "a-2"])))
def test_any_names_give_plain_folders_of_their_own(tmp_path_factory, names):
    lab = tmp_path_factory.mktemp("lab")
    lab_folder = LabFolder(lab)
    for name in set(names):
        lab_folder.folder_of(lab_folder.part_of(machine(name), [])).mkdir()
    assert len([path for path in lab.glob("[!.]*") if path.is_dir()]) == len(set(names))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"machine_id": "other", "boot_id": "other", "command_line": "ro pti=on quiet"}, True),
        ({"cpu": "Another"}, False),
        ({"cpu_id": "GenuineIntel 6 1 1"}, False),
        ({"microcode": "0xffff0"}, False),
        ({"command_line": "pti=off"}, False),
    ],
)
def test_hosts_are_alike_only_if_nothing_but_their_identity_differs(change, expected):
    host = describe_host().model_copy(update={"command_line": "pti=on"})
    assert alike(host, host.model_copy(update=change)) == expected
