"""`lab run` over SSH, against an sshd that the test starts on loopback."""

import os
import shlex
import socket
import subprocess
from pathlib import Path

import pytest

from lab.clusters import Processes, has_ended, listening, steps, wait_for
from measuring import COMMAND
from needs import SSHD, need_tool
from specmonkey.lab.transport.cluster import SSH
from specmonkey.records import load_run

pytestmark = pytest.mark.usefixtures("compiler")
# Hangs on its fifth run.
COUNTED = 'echo >> "$0/count"; [ "$(wc -l < "$0/count")" != 5 ] || { touch "$0/stuck"; sleep 600; }'


@pytest.fixture
def sshd(tmp_path):
    """In ssh's configuration, `near` is the server, and `locked` an account that it refuses."""
    if not SSHD.is_present():
        pytest.skip("there is no sshd: install openssh-server, as `tools/test --install-sshd` does")
    need_tool(SSH)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    for key in ("host", "user", "unknown"):
        subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", tmp_path / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nStrictModes no\nAuthenticationMethods publickey\n"
    )
    (tmp_path / "ssh_config").write_text(
        f"Host near\nIdentityFile {tmp_path}/user\nHost locked\nIdentityFile {tmp_path}/unknown\n"
        f"Host *\nHostName 127.0.0.1\nPort {port}\nUserKnownHostsFile {tmp_path}/known\n"
        "IdentitiesOnly yes\nIdentityAgent none\n"
    )
    with Processes(tmp_path) as processes:
        server = processes.start(SSHD.program, "-De", "-f", tmp_path / "sshd_config")
        server.wait_to_say("Server listening")
        yield processes, server


def test_a_host_needs_no_compiler_and_its_killed_worker_is_started_again(sshd, tmp_path):
    processes, server = sshd
    (tmp_path / "hosts.txt").write_bytes(b"\xef\xbb\xbf# Ours\r\n near \r\n\r\nlocked # new\r\n")
    # This makes clang fail, wherever it is found.
    no_compiler = "CCC_OVERRIDE_OPTIONS=+--no-compiler-on-this-host"
    program = shlex.join(["env", f"SPECMONKEY_CACHE={tmp_path}/far", no_compiler, *COMMAND])
    run = processes.lab(
        *("run", "os", "--tests=null-call", "--quick", "--mitigations=none", "--rounds=4"),
        *("--host-file=hosts.txt", "--ssh-config=ssh_config", f"--remote-program={program}"),
        *("--warmup=0", "--out=out", "--", "sh", "-c", COUNTED, tmp_path),
    )
    run.wait_until((tmp_path / "stuck").exists)
    far = server.process.children(recursive=True)
    near = [run.process, *run.process.children(recursive=True)]
    assert {port.ip for each in far + near for port in listening(each)} == {"127.0.0.1"}
    (worker,) = [each for each in far if each.cmdline()[-1:] == ["launched-worker"]]
    worker.kill()

    assert run.status() == 1, run.said
    assert "Unfinished: locked: its worker did not start" in run.said
    assert "Permission denied" in run.said
    assert load_run(tmp_path / "out/near").manifest.finished
    whole = [(number, test) for number in range(4) for test in ("null-call", "sh")]
    assert sorted(steps(tmp_path / "out/near")) == whole
    assert run.said.count("sending the harness") == 1
    wait_for(lambda: all(map(has_ended, far + near)) and not server.process.children())
