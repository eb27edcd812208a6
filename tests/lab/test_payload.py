"""What is sent to a host, and how it is kept there."""

import asyncio
import contextlib
import os
import pickle
import subprocess
import sys
import zlib

import pytest

from specmonkey.errors import UserError
from specmonkey.lab import agent, measurer
from specmonkey.lab.payload import MAX_GIB, Parcel, Payload
from specmonkey.measure.request import MeasureRequest


@pytest.fixture(autouse=True)
def own_received_dir(tmp_path, monkeypatch):
    monkeypatch.setattr(agent, "received_dir", lambda: tmp_path / "received")


def deliver(archive, damage=b""):
    for offset in range(0, archive.size, 100):
        agent.take_chunk(archive.digest, offset, zlib.compress(archive.read(offset, 100) + damage))
    asyncio.run(agent.unpack(archive.digest))
    return agent.received_dir() / archive.digest


def test_an_archive_is_named_for_its_content_and_arrives_whole_or_not_at_all(tmp_path):
    (program := tmp_path / "program").write_text("one")
    program.chmod(0o700)
    first = Parcel("first", {"bin/program": program})
    os.utime(program, (0, 0))
    assert Parcel("again", {"bin/program": program}).digest == first.digest
    program.write_text("two")
    assert Parcel("changed", {"bin/program": program}).digest != first.digest

    with pytest.raises(ValueError, match="damaged"):
        deliver(first, damage=b"!")
    assert not any(agent.received_dir().iterdir())
    arrived = deliver(first) / "bin/program"
    assert (arrived.read_text(), os.access(arrived, os.X_OK)) == ("one", True)


def test_too_large_an_archive_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_GIB * 2**30 + 1)
    with pytest.raises(UserError, match="larger than"):
        Parcel("big", {"big": tmp_path / "big"})


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def files_sent(folder, workload, shell):
    request = MeasureRequest(working_folder=folder, seed=1, workloads=[workload], engines=[shell])
    with contextlib.closing(Payload(request)) as payload:
        (order,) = payload.set_up.jobs
        (archive,) = [each for each in payload.archives if order.workload.startswith(each.digest)]
        arrived = deliver(archive)
    assert (agent.received_dir() / order.workload).exists()
    return sorted(str(path.relative_to(arrived)) for path in arrived.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("workload", "sent"),
    [("my app/a.js", ["a.js"]), ("my app/", ["my app/a.js", "my app/lib/data.bin"])],
)
def test_a_script_goes_alone_and_a_folder_without_hidden_files_or_runs(
    tmp_path, shell, workload, sent
):
    names = ("a.js", "lib/data.bin", ".env", ".git/config", "run/samples.jsonl", "run/b.js")
    touch(tmp_path / "my app", *names)
    assert files_sent(tmp_path, workload, shell) == sent


@pytest.mark.parametrize(
    ("target", "sent"),
    [
        (".env", []),
        (".git", []),
        (".git/config", []),
        ("second link", []),
        ("run/lab-resume.json", []),
        ("run/host", []),
        ("../.ssh", []),
        ("../.ssh/id_ed25519", []),
        ("node_modules/.pnpm/a/.npmrc", []),
        ("link", []),
        ("a.js", ["app/link"]),
        ("../shared", ["app/link/data.bin"]),
        ("node_modules/.pnpm/a", ["app/link/index.js"]),
    ],
)
def test_a_link_sends_nothing_that_is_left_out_under_its_own_name(tmp_path, target, sent):
    (engine := tmp_path / "js").write_text("#!/bin/sh\necho JavaScript-C\n")
    engine.chmod(0o755)
    home = tmp_path / ".hidden home"
    touch(home, ".ssh/id_ed25519", "shared/data.bin", "shared/.token")
    touch(home / "app", "a.js", ".env", ".git/config", "run/lab-resume.json", "run/host/report.md")
    touch(home / "app/node_modules/.pnpm/a", "index.js", ".npmrc")
    (home / "app/second link").symlink_to(".env")
    (home / "app/link").symlink_to(target)
    assert files_sent(home, "app", engine) == ["app/a.js", *sent]


def test_a_host_of_the_first_release_knows_every_call():
    """A call travels as its function's module and name."""
    for name in (
        "introduce",
        "has_parcel",
        "take_chunk",
        "unpack",
        "start",
        "send",
        "receive",
        "stop",
    ):
        assert pickle.dumps(getattr(agent, name), 0).startswith(
            f"cspecmonkey.lab.agent\n{name}\n".encode()
        )
    # What its agent imports from the harness that it is sent.
    assert measurer.main.__module__ == "specmonkey.lab.measurer"
    assert agent.PROTOCOL == 1


def test_the_harness_that_is_sent_needs_nothing_of_the_installed_one(tmp_path):
    request = MeasureRequest(working_folder=tmp_path, seed=1, command=["true"], mitigations=[])
    with contextlib.closing(Payload(request)) as payload:
        harness = deliver(payload.harness)
    touch(tmp_path, "installed/specmonkey/__init__.py")
    done = subprocess.run(
        [sys.executable, "-P", "-c", agent._START, harness],
        input=payload.set_up.model_dump_json(),
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith('{"kind":"ready"'), done.stdout + done.stderr
