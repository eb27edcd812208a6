"""The range that a null poison relies on is unmapped at start, and taken so that it stays so."""

import mmap
from pathlib import Path

import pytest

from engine import js_shell
from engine.preload import compile_preload
from specmonkey.catalogue import PRESETS

LIMIT = 128 * 1024
LOWEST_ALLOWED = int(Path("/proc/sys/vm/mmap_min_addr").read_text())

pytestmark = pytest.mark.skipif(
    LOWEST_ALLOWED >= LIMIT,
    reason="the kernel keeps all low memory: lower the sysctl vm.mmap_min_addr",
)


@pytest.fixture(scope="module")
def with_low_page(tmp_path_factory):
    library = compile_preload(
        Path(__file__).with_name("map_low_page.c"), tmp_path_factory.mktemp("c")
    )
    return lambda protection: {"LD_PRELOAD": library, "LOW_PAGE": str(protection)}


@pytest.mark.parametrize("preset", ["off", "hardened"])
def test_the_engine_holds_every_page_that_the_kernel_would_give_away(shell, preset):
    script = "os.system(`cat /proc/${os.getpid()}/maps`)"
    span, access, *_ = js_shell.output(shell, "-e", script, prefs=PRESETS[preset]).split()
    begin, end = (int(address, 16) for address in span.split("-"))
    assert begin <= LOWEST_ALLOWED
    assert (end, access) == (LIMIT, "---p")


def test_readable_memory_there_is_refused(shell, with_low_page):
    environment = with_low_page(mmap.PROT_READ)
    done = js_shell.run(shell, "-e", "print(1)", prefs=PRESETS["hardened"], env=environment)
    assert (done.returncode, done.stdout) == (1, "")
    assert "lowest 128 KiB" in done.stderr


@pytest.mark.parametrize(("preset", "protection"), [("off", mmap.PROT_READ), ("hardened", 0)])
def test_a_mapping_that_does_no_harm_is_not(shell, with_low_page, preset, protection):
    environment = with_low_page(protection)
    assert js_shell.output(shell, "-e", "print(1)", prefs=PRESETS[preset], env=environment) == "1\n"
