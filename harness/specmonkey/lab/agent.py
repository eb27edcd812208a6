"""What a host's worker is asked to do: keep archives, and pass lines to and from a measurer.

This alone runs from the host's own copy of specmonkey. The measurer runs from an archive, so that
all hosts measure with the same code, and in a process that has none of the worker's threads.
"""

import asyncio
import hashlib
import os
import socket
import sys
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from specmonkey.host import describe_host
from specmonkey.paths import cache_dir

# Other releases call these functions, and start the measurer, by module and name. Raise this with
# any change to how they do.
PROTOCOL = 1
POLL_SECONDS = 10
# A measurer that is not polled for this long has lost its coordinator.
_LEASE_SECONDS = 45
_MAX_LINE_BYTES = 2**26
_START = (
    "import sys; sys.path.insert(0, sys.argv[1]); from specmonkey.lab.measurer import main; main()"
)


@dataclass
class _Measurer:
    process: asyncio.subprocess.Process
    errors: IO[bytes]
    lease: asyncio.TimerHandle


_measurers: dict[str, _Measurer] = {}
# What the user called this host, if anything.
host_name: str | None = None


def introduce() -> dict[str, Any]:
    host = describe_host()
    return {
        "protocol": PROTOCOL,
        "name": host_name or socket.gethostname(),
        "machine_id": host.machine_id,
        "boot_id": host.boot_id,
    }


def received_dir() -> Path:
    """Where this host keeps each archive that it was sent, unpacked, under its digest."""
    return cache_dir() / "lab"


def has_parcel(digest: str) -> bool:
    return (received_dir() / digest).is_dir()


def take_chunk(digest: str, offset: int, compressed: bytes) -> None:
    received_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(received_dir() / f"{digest}.zip", os.O_WRONLY | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "wb") as file:
        file.seek(offset)
        file.write(zlib.decompress(compressed))


async def unpack(digest: str) -> None:
    await asyncio.to_thread(_unpack, digest)


def _unpack(digest: str) -> None:
    """The archive's folder appears whole, or not at all."""
    received, folder = received_dir() / f"{digest}.zip", received_dir() / digest
    with received.open("rb") as file, tempfile.TemporaryDirectory(dir=received_dir()) as draft:
        received.unlink()
        if hashlib.file_digest(file, "sha256").hexdigest() != digest:
            raise ValueError("a file was damaged on its way")
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                Path(archive.extract(entry, f"{draft}/files")).chmod(entry.external_attr >> 16)
        if not folder.exists():
            Path(draft, "files").rename(folder)


async def start(token: str, harness_digest: str) -> None:
    errors = tempfile.TemporaryFile()  # noqa: SIM115
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", _START, received_dir() / harness_digest),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=errors,
        limit=_MAX_LINE_BYTES,
        start_new_session=True,
    )
    _measurers[token] = _Measurer(process, errors, _new_lease(token))


def _new_lease(token: str) -> asyncio.TimerHandle:
    return asyncio.get_running_loop().call_later(_LEASE_SECONDS, stop, token)


def _find(token: str) -> _Measurer:
    if token not in _measurers:
        raise ChildProcessError("it stopped measuring, since it heard nothing from here")
    return _measurers[token]


def send(token: str, line: str) -> None:
    orders = _find(token).process.stdin
    assert orders
    orders.write(f"{line}\n".encode())


async def receive(token: str) -> str | None:
    """The measurer's next line, or None if there is none for a while."""
    measurer = _find(token)
    measurer.lease.cancel()
    measurer.lease = _new_lease(token)
    assert measurer.process.stdout
    try:
        line = await asyncio.wait_for(measurer.process.stdout.readline(), POLL_SECONDS)
    except TimeoutError:
        return None
    if line.endswith(b"\n"):
        return line.decode()
    status = await measurer.process.wait()
    measurer.errors.seek(0)
    said = measurer.errors.read().decode(errors="replace").strip().splitlines()
    raise ChildProcessError(": ".join([f"its measurer ended with status {status}", *said[-1:]]))


def stop(token: str) -> None:
    """The cleaner of its workspace ends its children."""
    if measurer := _measurers.pop(token, None):
        measurer.lease.cancel()
        measurer.errors.close()
        if measurer.process.returncode is None:
            measurer.process.kill()
