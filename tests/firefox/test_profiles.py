"""The profiles of `specmonkey firefox`."""

import os
from pathlib import Path

import pytest

from measuring import specmonkey
from specmonkey import firefox_prefs
from specmonkey.errors import UserError


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def folder_for(preset):
    flag, folder = firefox_prefs.profile_flags(preset, ["example.html"])
    assert flag == "--profile"
    return Path(folder)


def test_nothing_undoes_about_config_without_a_preset():
    assert list(folder_for(None).iterdir()) == []


def test_a_preset_has_one_profile_however_it_is_spelled():
    folder = folder_for("Hardened+Retpoline")
    assert folder == folder_for("hardened+retpoline") != folder_for("hardened")
    assert (folder / "user.js").read_text() == firefox_prefs.user_js(
        "hardened+retpoline", stock=False
    )


def test_the_users_own_lines_are_kept():
    script = folder_for("off") / "user.js"
    mine = 'user_pref("browser.startup.page", 3);'
    script.write_bytes(f"\ufeff{script.read_text()}{mine}".replace("\n", "\r\n").encode())
    folder_for("off")
    assert script.read_text() == f"{mine}\n{firefox_prefs.user_js('off', stock=False)}"


@pytest.mark.parametrize("option", ["-P", "--profile", "-profile", "--ProfileManager"])
def test_the_users_own_profile_is_never_written_to(option):
    assert firefox_prefs.profile_flags(None, [option, "mine"]) == []
    with pytest.raises(UserError, match="Leave one out"):
        firefox_prefs.profile_flags("strict", [option, "mine"])


def test_starting_the_browser_never_starts_its_build(tmp_path):
    result = specmonkey("firefox", env=os.environ | {"SPECMONKEY_CACHE": str(tmp_path / "cache")})
    assert result.returncode == 2
    assert "specmonkey build firefox" in result.stderr
    assert not (tmp_path / "cache").exists()
