"""What a run records about the machine."""

import ctypes
import hmac
import mmap
import os
import platform
from pathlib import Path

import psutil
from pydantic import BaseModel

from specmonkey.host import command_line, speculation

_CPUS = Path("/sys/devices/system/cpu")

EMULATOR = "QEMU software emulation"
_HYPERVISORS = {
    b"TCGTCGTCGTCG": EMULATOR,
    b"KVMKVMKVM": "KVM",
    b"Linux KVM Hv": "KVM",
    b"Microsoft Hv": "Hyper-V",
    b"VMwareVMware": "VMware",
    b"XenVMMXenVMM": "Xen",
    b"VBoxVBoxVBox": "VirtualBox",
    b"bhyve bhyve ": "bhyve",
    b"ACRNACRNACRN": "ACRN",
}
# void signature(char out[12])
_READ_SIGNATURE = bytes.fromhex(
    "f30f1efa"  # endbr64
    "53"  # push rbx
    "b800000040"  # mov eax, 0x40000000
    "0fa2"  # cpuid
    "891f"  # mov [rdi], ebx
    "894f04"  # mov [rdi+4], ecx
    "895708"  # mov [rdi+8], edx
    "5b"  # pop rbx
    "c3"  # ret
)


class Host(BaseModel, frozen=True):
    cpu: str
    # Vendor, family, model and stepping: a guest's CPU name is often generic.
    cpu_id: str
    architecture: str
    microcode: str | None
    cores: int
    memory_gib: float
    system: str
    kernel: str
    virtual_machine: bool
    smt: bool | None
    governor: str | None
    vulnerabilities: dict[str, str]
    # Speculation controls that are on for every arm, the baseline included.
    always_restricted: list[str]
    # Each of the rest is None in a run from before it was recorded, or where it cannot be told.
    # The kernel's, less what may be private.
    command_line: str | None = None
    hypervisor: str | None = None
    # As the kernel words it: "off" can be switched on, and "notsupported" cannot.
    smt_control: str | None = None
    # Hashes, which tell only whether two runs share a boot or a machine.
    boot_id: str | None = None
    machine_id: str | None = None

    @property
    def emulated(self) -> bool:
        """If so, its times tell nothing of any CPU."""
        return self.hypervisor == EMULATOR

    def changes_since(self, earlier: "Host") -> list[str]:
        """The fields that differ. A new boot is no change, nor is what was not recorded then."""
        return [
            name
            for name, field in Host.model_fields.items()
            if name != "boot_id"
            and (field.is_required() or getattr(earlier, name) is not None)
            and getattr(self, name) != getattr(earlier, name)
        ]


def _system_file(path: Path | str) -> str | None:
    try:
        return Path(path).read_text(errors="replace").strip()
    except OSError:
        return None


def _hashed_identity(path: str) -> str | None:
    """Keyed, as machine-id(5) asks, so that it cannot be matched with another program's."""
    if (identity := _system_file(path)) and identity != "uninitialized":
        return hmac.new(identity.encode(), b"specmonkey", "sha256").hexdigest()[:16]
    return None


def _first_cpu() -> dict[str, str]:
    first = Path("/proc/cpuinfo").read_text().split("\n\n")[0]
    pairs = (line.partition(":") for line in first.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _hypervisor() -> str | None:
    """None on bare metal. By CPUID, since no file tells QEMU's emulation from QEMU over KVM."""
    if platform.machine() != "x86_64" or ctypes.sizeof(ctypes.c_void_p) != 8:
        return None
    try:
        page = mmap.mmap(-1, mmap.PAGESIZE, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    except OSError:
        return None
    with page:
        page.write(_READ_SIGNATURE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        signature = ctypes.create_string_buffer(12)
        ctypes.CFUNCTYPE(None, ctypes.c_char_p)(address)(signature)
    return _HYPERVISORS.get(signature.value)


def describe_host() -> Host:
    cpu = _first_cpu()
    smt = _system_file(_CPUS / "smt/active")
    booted_with = _system_file("/proc/cmdline")
    identity = ("vendor_id", "cpu family", "model", "stepping", "CPU implementer", "CPU part")
    return Host(
        cpu=cpu.get("model name", platform.machine()),
        cpu_id=" ".join(cpu[field] for field in identity if field in cpu),
        architecture=platform.machine(),
        microcode=cpu.get("microcode"),
        cores=len(os.sched_getaffinity(0)),
        memory_gib=round(psutil.virtual_memory().total / 2**30, 1),
        system=platform.freedesktop_os_release()["PRETTY_NAME"],
        kernel=platform.release(),
        virtual_machine="hypervisor" in cpu.get("flags", "").split(),
        smt=None if smt is None else smt == "1",
        governor=_system_file(_CPUS / "cpu0/cpufreq/scaling_governor"),
        vulnerabilities={
            path.name: path.read_text().strip() for path in sorted(_CPUS.glob("vulnerabilities/*"))
        },
        always_restricted=speculation.always_restricted(),
        command_line=booted_with and command_line.publishable(booted_with),
        hypervisor=_hypervisor(),
        smt_control=_system_file(_CPUS / "smt/control"),
        boot_id=_hashed_identity("/proc/sys/kernel/random/boot_id"),
        machine_id=_hashed_identity("/etc/machine-id"),
    )
