"""What a run records of its boot, and what it keeps to itself."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulated import HOST
from specmonkey.host import describe_host
from specmonkey.host.command_line import mitigation_settings, publishable, settings


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("BOOT_IMAGE=/vmlinuz root=UUID=12-ab ro quiet\n", "BOOT_IMAGE=… root=… ro quiet"),
        ("mitigations=auto,nosmt nopti isolcpus=2-3", "mitigations=auto,nosmt nopti isolcpus=2-3"),
        ("ip=10.0.0.2::10.0.0.1 ds=nocloud;s=http://a/b", "ip=… ds=…"),
        ('note="a secret nopti" mds="off"', "note=… mds=off"),
        ("audit=0 some.thing=on pin=1234", "audit=0 some.thing=on pin=…"),
        ("db1.example.org /a/path=1 nosmt -- nopti token", "… … nosmt"),
        ("kvm-intel.vmentry_l1d_flush=never", "kvm-intel.vmentry_l1d_flush=never"),
        ("", ""),
    ],
)
def test_a_command_line_keeps_what_bears_on_speed(line, kept):
    assert publishable(line) == kept


@given(
    st.sampled_from(["root={}", "key={}", "{}", 'key="a {} b"', "-- {}", "-- mds={}", '"k={}']),
    st.text("abcdef0123456789/.:-", max_size=20),
)
def test_no_private_value_survives(form, value):
    line = publishable("nopti " + form.format(f"SECRET{value}"))
    assert line.startswith("nopti")
    assert "SECRET" not in line


def test_boots_are_alike_whatever_the_order_and_spelling():
    assert settings("root=… quiet mds=full spectre-v2=off mds=off") == settings(
        "spectre_v2=off mds=off ro"
    )
    assert mitigation_settings("preempt=none nosmt audit=0") == ["nosmt"]


def test_this_host_has_a_boot_identity_that_is_not_the_kernels():
    host = describe_host()
    raw = Path("/proc/sys/kernel/random/boot_id").read_text().replace("-", "")
    assert host.boot_id == describe_host().boot_id
    assert host.boot_id not in raw
    assert host.command_line == publishable(Path("/proc/cmdline").read_text())


def test_a_reboot_is_no_change_of_host_but_a_new_command_line_is():
    before = HOST.model_copy(update={"boot_id": "a", "command_line": "ro"})
    assert before.model_copy(update={"boot_id": "b"}).changes_since(before) == []
    assert before.model_copy(update={"command_line": ""}).changes_since(before) == ["command_line"]
    assert before.changes_since(HOST) == []
    assert HOST.model_copy(update={"microcode": "0x1"}).changes_since(HOST) == ["microcode"]
