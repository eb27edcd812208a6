"""What a Dask worker is asked to do: take parcels, and pass lines to and from a measurer.

This alone runs from the host's own copy of specmonkey. The measurer runs from a parcel, so that
all hosts measure with the same code, and in a process that has none of Dask's threads.
"""

import asyncio
import socket
import sys
import tempfile
import zlib
from dataclasses import dataclass
from typing import IO, Any

from specmonkey.host import describe_host
from specmonkey.lab import parcels

# Raise it with any change to how these functions are called.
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


def introduce(dask_worker: Any) -> dict[str, Any]:
    host = describe_host()
    return {
        "protocol": PROTOCOL,
        "name": getattr(dask_worker, "host_name", None) or socket.gethostname(),
        "machine_id": host.machine_id,
        "boot_id": host.boot_id,
    }


def has_parcel(digest: str) -> bool:
    return (parcels.shelf() / digest).is_dir()


def take_chunk(digest: str, offset: int, compressed: bytes) -> None:
    parcels.write_chunk(digest, offset, zlib.decompress(compressed))


async def unpack(digest: str) -> None:
    await asyncio.to_thread(parcels.unpack, digest)


async def start(token: str, harness_digest: str) -> None:
    errors = tempfile.TemporaryFile()  # noqa: SIM115
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", _START, parcels.shelf() / harness_digest),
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
