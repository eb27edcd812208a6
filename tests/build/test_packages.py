"""PATH holds only stand-ins here, so nothing is really installed."""

import os

import pytest

from measuring import run_request, write_suite
from specmonkey.build import ensure_stock_firefox, packages
from specmonkey.build.packages import Tool
from specmonkey.errors import UserError

RUST = Tool("rustc", ("rustc-web", "rustc"), minimum=(1, 90))


@pytest.fixture
def program(empty, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(packages, "_PACKAGED_BIN", str(tmp_path / "packaged"))

    def write(path, body):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / path).chmod(0o755)
        return tmp_path / path

    return write


def apt(program, offered, install="exit 1"):
    program("bin/apt-cache", f'[ "$2" = {offered} ] && echo "  Candidate: 1.96"')
    program("bin/apt-get", f'[ "$1" = install ] || exit 100\n{install}')


def test_a_recent_rust_on_path_is_used_and_an_old_one_hides_nothing(program):
    packaged = program("packaged/rustc", "echo rustc 1.96.0")
    own = program("bin/rustc", "echo 'rustc 1.100.0 (abc 2027-01-01)'")
    assert RUST.find() == own
    program("bin/rustc", "echo rustc 1.89.0")
    assert RUST.find() == packaged


@pytest.mark.parametrize("offered", ["rustc-web", "rustc"])
def test_a_user_is_offered_one_line_with_this_releases_names(program, monkeypatch, offered):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    apt(program, offered)
    with pytest.raises(UserError, match=r"rustc 1\.90 or later, xz") as error:
        packages.ensure([RUST, Tool("xz", ("xz-utils",))])
    assert error.value.remedy == (
        f"Run: sudo apt-get update && sudo apt-get install {offered} xz-utils"
    )


def test_root_installs_what_is_missing(program, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    firefox = tmp_path / "bin/firefox-esr"
    apt(program, "firefox-esr", install=f'echo "$*" > {firefox}; /bin/chmod +x {firefox}')
    assert ensure_stock_firefox() == firefox
    assert {"install", "--no-remove", "firefox-esr"} <= set(firefox.read_text().split())


@pytest.mark.parametrize(
    ("install", "cause"), [("echo E: no room; exit 100", "E: no room"), ("", "do not provide")]
)
def test_an_install_that_does_not_help_is_an_error(program, monkeypatch, install, cause):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    apt(program, "rustc", install)
    with pytest.raises(UserError, match=cause):
        packages.ensure([RUST])


@pytest.mark.parametrize("has_updates", [False, True])
def test_a_minimal_debian_is_told_of_the_source_that_it_lacks(program, monkeypatch, has_updates):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    system = {"ID": "debian", "VERSION_ID": "12", "VERSION_CODENAME": "bookworm"}
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: system)
    apt(program, "rustc-web")
    suites = ["bookworm", "bookworm-security"][: 1 + has_updates]
    program("bin/apt-get", "\n".join(f"echo {each} http://mirror/debian/" for each in suites))
    with pytest.raises(UserError) as error:
        packages.ensure([RUST])
    line = "echo 'deb http://mirror/debian-security bookworm-security main' | sudo tee"
    assert (line in error.value.remedy) != has_updates
    assert error.value.remedy.endswith("sudo apt-get install rustc-web")


def test_another_linux_has_its_tools_looked_for_on_path(program):
    with pytest.raises(UserError, match=r"firefox\.\nInstall them with your package manager"):
        ensure_stock_firefox()
    firefox = program("bin/firefox", "")
    assert ensure_stock_firefox() == firefox


def test_measure_names_missing_tools_before_it_downloads(empty, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(Tool, "find", lambda tool: None)
    suite = tmp_path / write_suite(tmp_path / "suite", ["a"], "")
    with (suite / "suite.toml").open("a") as description:
        description.write('[source]\ntree = "js/src/octane"\n')
    with pytest.raises(UserError, match=r"Missing on this machine: clang"):
        run_request(tmp_path, workloads=["suite"])
