"""The CPU that a shell's JITs emit code for, and whether this machine runs that code itself."""

import platform
from dataclasses import dataclass

from specmonkey import names
from specmonkey.errors import UserError

# JIT code takes about a hundred times as long in the simulator, and C++ no longer.
_SLOWDOWN = 20


@dataclass(frozen=True)
class Target:
    cpu: str
    # Whether the shell has a simulator of that CPU, which runs the JITs' code.
    is_simulated: bool = False

    @property
    def is_arm64(self) -> bool:
        return self.cpu == ARM64.cpu

    @property
    def is_native(self) -> bool:
        """If not, its times tell nothing of any CPU."""
        return self == of_host()

    @property
    def slowdown(self) -> int:
        """The factor for time limits."""
        return 1 if self.is_native else _SLOWDOWN

    @property
    def instrumented(self) -> "Target":
        """The one whose shell has the checker and the counter for this CPU."""
        return SIMULATED_ARM64 if self.is_arm64 else self

    def __str__(self) -> str:
        return f"the {self.cpu} simulator" if self.is_simulated else self.cpu


X86_64 = Target("x86-64")
ARM64 = Target("ARM64")
SIMULATED_ARM64 = Target("ARM64", is_simulated=True)
# The CPUs that have our sequences.
HARDENED = (X86_64, ARM64)

_NAMES = {
    **dict.fromkeys(("x86-64", "x64", "amd64"), X86_64),
    **dict.fromkeys(("arm64", "aarch64"), ARM64),
    "arm64-simulator": SIMULATED_ARM64,
}


def of_machine(machine: str) -> Target:
    """From the kernel's name for a CPU."""
    return {"x86_64": X86_64, "aarch64": ARM64}.get(machine, Target(machine))


def of_host() -> Target:
    return of_machine(platform.machine())


def parse(typed: str) -> Target:
    return _NAMES[names.resolve(typed, _NAMES, "target")]


def choose(typed: str | None) -> Target:
    """What to build on this machine for --target."""
    host = of_host()
    asked = host if typed is None else parse(typed)
    if asked == host:
        return host
    if asked.is_arm64:
        return SIMULATED_ARM64
    raise UserError(
        f"--target {typed} needs an x86-64 machine, and this one is {host}.",
        "Leave out --target. SpiderMonkey has no simulator of x86-64.",
    )
