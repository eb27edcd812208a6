"""What `lab run` refuses, before it builds or starts anything."""

import socket
import sys
import tomllib

import pytest
from typer.testing import CliRunner

from specmonkey.cli.lab_run import app
from specmonkey.errors import UserError
from specmonkey.lab.transport import REQUIREMENTS
from specmonkey.paths import project_dir


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPECMONKEY_CACHE", str(tmp_path / "cache"))
    yield
    assert not any(tmp_path.iterdir())


def refusal(*arguments):
    with pytest.raises(UserError) as raised:
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    return str(raised.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["octan"], "Did you mean 'octane'"),
        (["--design=versus", "--", "true"], "no hardened code"),
        (["--hosts=localhost", "--scheduler=localhost"], "one or the other"),
        (["--hosts="], "names no host"),
        (["--host-file=missing"], "Cannot read"),
        (["--hosts=localhost", "--ssh-config=missing"], "no file"),
        (["--certs=certs"], "are for --scheduler"),
        (["--remote-program=x"], "reached over SSH"),
        (["--scheduler=tls://localhost"], "needs TLS"),
        (["--scheduler=localhost", "--certs=missing"], "no usable certificate"),
        (["--wait=soon"], "not a length of time"),
        (["--resume=."], "no lab run"),
        (["octane", "--resume=."], "keeps the workloads"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    assert message in refusal("run", *arguments)


def test_an_absent_scheduler_and_a_taken_port_are_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert "Cannot reach a scheduler" in refusal("run", "octane", f"--scheduler={address}")
        assert "Cannot listen" in refusal("scheduler", address)


@pytest.mark.parametrize("arguments", [["run"], ["certs", "new"], ["worker", "localhost"]])
def test_without_the_extra_the_remedy_installs_it_into_this_python(monkeypatch, arguments):
    for name in REQUIREMENTS:
        monkeypatch.setitem(sys.modules, name, None)
    project = tomllib.loads((project_dir() / "pyproject.toml").read_text())["project"]
    said = refusal(*arguments)
    assert sys.executable in said
    assert all(line in said for line in project["optional-dependencies"]["lab"])
