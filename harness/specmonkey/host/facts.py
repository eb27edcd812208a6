"""What a run records about the machine."""

import os
import platform
from pathlib import Path

import psutil
from pydantic import BaseModel

from specmonkey.host import speculation

_CPUS = Path("/sys/devices/system/cpu")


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


def _kernel_file(path: Path) -> str | None:
    return path.read_text().strip() if path.exists() else None


def _first_cpu() -> dict[str, str]:
    first = Path("/proc/cpuinfo").read_text().split("\n\n")[0]
    pairs = (line.partition(":") for line in first.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def describe_host() -> Host:
    cpu = _first_cpu()
    smt = _kernel_file(_CPUS / "smt/active")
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
        governor=_kernel_file(_CPUS / "cpu0/cpufreq/scaling_governor"),
        vulnerabilities={
            path.name: path.read_text().strip() for path in sorted(_CPUS.glob("vulnerabilities/*"))
        },
        always_restricted=speculation.always_restricted(),
    )
