"""Boots Debian's kernel in QEMU's software emulation, with no network, to run one script."""

import lzma
import re
import shlex
import subprocess
from dataclasses import dataclass

from needs import need_tool
from specmonkey.build import packages

QEMU = packages.Tool("qemu-system-x86_64", ("qemu-system-x86",))
# Where the guest sees the folder that it may write to.
SHARED = "/run/shared"

_INIT = f"""\
#!/busybox sh
set -e
for module in /modules/*; do /busybox insmod $module; done
options=trans=virtio,version=9p2000.L,msize=512000
/busybox mkdir /host
/busybox mount -t 9p -o $options,ro,cache=loose host /host
/busybox mount -t proc proc /host/proc
/busybox mount -t sysfs sysfs /host/sys
/busybox mount -t devtmpfs dev /host/dev
/busybox mount -t tmpfs run /host/run
/busybox mkdir /host{SHARED} /host/run/home
/busybox mount -t 9p -o $options shared /host{SHARED}
export HOME=/run/home TMPDIR=/run/home PATH=/usr/bin:/bin LANG=C.UTF-8
status=0
/busybox chroot /host /bin/sh -e {SHARED}/script || status=$?
echo $status > /host{SHARED}/status
/busybox sync
/busybox poweroff -f
"""


@dataclass(frozen=True)
class Guest:
    qemu: object
    kernel: object
    initramfs: object

    def run(self, words, script, shared):
        """The guest's root is this machine's, read-only. `words` end its kernel's command line."""
        (shared / "script").write_text(script)
        (shared / "status").unlink(missing_ok=True)
        share = "local,security_model=none,multidevs=remap"
        command = [
            *(self.qemu, "-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"),
            # To the kernel, a Nehalem has Meltdown and MDS.
            *("-accel", "tcg", "-cpu", "Nehalem", "-m", "1536", "-nic", "none"),
            *("-kernel", self.kernel, "-initrd", self.initramfs),
            *("-append", f"console=ttyS0 quiet panic=-1 {words}"),
            *("-virtfs", f"{share},mount_tag=host,path=/,readonly=on"),
            *("-virtfs", f"{share},mount_tag=shared,path={shared}"),
        ]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=900
        )
        status = shared / "status"
        assert status.exists() and status.read_text() == "0\n", done.stdout + done.stderr


def make_guest(folder):
    qemu = need_tool(QEMU)
    unpacked = _unpack(folder)
    root = folder / "initramfs"
    (root / "modules").mkdir(parents=True)
    next(unpacked.glob("**/bin/busybox")).rename(root / "busybox")
    (root / "init").write_text(_INIT)
    (root / "init").chmod(0o755)
    modules = {}
    for name in ("virtio_pci", "9pnet_virtio", "9p"):
        _add_module(name, unpacked, modules)
    for place, code in enumerate(modules.values()):
        (root / f"modules/{place:02}.ko").write_bytes(code)
    _shell("./busybox find . | ./busybox cpio -o -H newc > ../initramfs.cpio", root)
    return Guest(qemu, next(unpacked.glob("boot/vmlinuz-*")), folder / "initramfs.cpio")


def _unpack(folder):
    """Unpacked and not installed, so that this machine's boot is left alone."""
    depends = _shell("apt-cache depends linux-image-amd64", folder)
    kernel = re.search(r"linux-image-\d\S+", depends)
    assert kernel, "apt knows no linux-image-amd64. This test needs Debian, and apt-get update."
    _shell(f"apt-get download busybox-static {shlex.quote(kernel[0])}", folder)
    _shell('for deb in *.deb; do dpkg-deb -x "$deb" unpacked; rm "$deb"; done', folder)
    return folder / "unpacked"


def _add_module(name, unpacked, modules):
    """After those that it needs. One that has no file is built in."""
    path = next(unpacked.glob(f"**/{name}.ko*"), None)
    if path and name not in modules:
        code = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        for needed in filter(None, re.search(rb"depends=([^\0]*)", code)[1].decode().split(",")):
            _add_module(needed, unpacked, modules)
        modules[name] = code


def _shell(command, folder):
    done = subprocess.run(["sh", "-ec", command], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
