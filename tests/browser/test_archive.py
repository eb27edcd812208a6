"""The archive runs wherever it is unpacked."""

import os
import shutil
from pathlib import Path

import pytest

from browser.test_prefs import HARDENED, assert_in_force
from specmonkey.build.products.recipes import BROWSER


@pytest.fixture
def hardened_firefox(hardened_firefox, tmp_path):
    archives = list(hardened_firefox.parents[1].glob("firefox-*.tar.xz"))
    if not archives and "SPECMONKEY_TEST_BROWSER" in os.environ:
        pytest.skip("this browser has no archive: build ours, and unset SPECMONKEY_TEST_BROWSER")
    (archive,) = archives
    folder = tmp_path / "another place"
    shutil.unpack_archive(archive, folder, filter="data")
    return folder / "firefox/firefox"


@pytest.mark.timeout(120)
def test_the_unpacked_browser_is_hardened_and_needs_nothing_of_the_build(start, hardened_firefox):
    with start({}) as window:
        assert_in_force(window, HARDENED)
        mapped = Path(f"/proc/{window.page_process()[0]}/maps").read_text()
    assert str(hardened_firefox.with_name("libxul.so")) in mapped
    assert f"/trees/{BROWSER.tree}/" not in mapped
