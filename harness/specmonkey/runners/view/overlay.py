"""A mount namespace in which overlays take all writes. It copies nothing, and needs no privilege.

See Documentation/filesystems/overlayfs.rst and user_namespaces(7).
"""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import psutil

from specmonkey.host import libc

_CLONE_NEWNS = 0x20000
_CLONE_NEWUSER = 0x10000000
_MS_BIND = 1 << 12
_MS_REC = 1 << 14
_MS_PRIVATE = 1 << 18


class Namespace:
    """An idle process holds it, so that no timed one pays for mounting or unmounting."""

    def __init__(self, covered: Sequence[Path], folder: Path, store: Path, shared: Path) -> None:
        def set_up() -> None:
            _unshare()
            _mount_overlays(covered, store, shared)
            # A first write copies each parent up, which not every file system or owner allows.
            folder.chmod(folder.stat().st_mode)

        self.covered = covered
        # It ends when its input does, and so never outlives the harness.
        self._holder = subprocess.Popen(
            ["/bin/sh"], stdin=subprocess.PIPE, env={}, start_new_session=True, preexec_fn=set_up
        )

    def join(self) -> None:
        pid = self._holder.pid
        same_user = Path(f"/proc/{pid}/ns/user").samefile("/proc/self/ns/user")
        libc.call("setns", os.pidfd_open(pid), _CLONE_NEWNS | (0 if same_user else _CLONE_NEWUSER))

    def close(self) -> None:
        self._holder.communicate()


def cover(folder: Path, store: Path, *, shared: Path) -> Namespace | None:
    """Covers `folder`, and if it can the home and temporary folders. None if the host refuses."""
    mounts = [Path(each.mountpoint) for each in psutil.disk_partitions(all=True)]
    needed = _widest_around(folder, mounts)
    if not needed:
        return None
    usual = (os.environ.get("HOME"), "/tmp", tempfile.gettempdir())
    others = (Path(name).resolve() for name in usual if name and os.access(name, os.W_OK))
    wanted = {needed, *filter(None, (_widest_around(other, mounts) for other in others))}
    for covered in (sorted(wanted), [needed]):
        with contextlib.suppress(subprocess.SubprocessError):
            return Namespace(covered, folder, store, shared)
    return None


def _widest_around(folder: Path, mounts: Sequence[Path]) -> Path | None:
    """The highest folder that one overlay can cover for it. An overlay would hide a mount."""
    holding_mounts = {parent for mount in mounts for parent in mount.parents}
    widest = None
    for place in (folder, *folder.parents[:-1]):
        if place in holding_mounts:
            break
        widest, status = place, place.stat()
        # In a user namespace, only what is wholly the user's can be copied up.
        if os.geteuid() and (status.st_uid, status.st_gid) != (os.geteuid(), os.getegid()):
            break
    return widest


def _unshare() -> None:
    user, group = os.geteuid(), os.getegid()
    try:
        libc.call("unshare", _CLONE_NEWNS)
    except PermissionError:
        libc.call("unshare", _CLONE_NEWNS | _CLONE_NEWUSER)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    # Or the mounts would spread to the namespace that this one came from.
    libc.call("mount", None, b"/", None, _MS_REC | _MS_PRIVATE, None)


def _mount_overlays(covered: Sequence[Path], store: Path, shared: Path) -> None:
    options = []
    for place in covered:
        upper, work = (Path(tempfile.mkdtemp(dir=store)) for _ in range(2))
        upper.chmod(place.stat().st_mode | 0o700)
        layers = f"lowerdir={_pin(place)},upperdir={_pin(upper)},workdir={_pin(work)}"
        # Unless it is volatile, unmounting it syncs the whole disk.
        options.append(f"{layers},userxattr,volatile".encode())
    real_shared = _pin(shared).encode()
    for place, its_options in zip(covered, options, strict=True):
        libc.call("mount", b"overlay", bytes(place), b"overlay", 0, its_options)
    libc.call("mount", real_shared, bytes(shared), None, _MS_BIND, None)


def _pin(folder: Path) -> str:
    """A name for it that outlasts a mount over it, and has no comma or colon to escape."""
    return f"/proc/self/fd/{os.open(folder, os.O_PATH)}"
