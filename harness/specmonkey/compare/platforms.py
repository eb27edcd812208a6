"""Tells CPUs, machines, platforms and boots apart, and names them."""

from collections.abc import Hashable, Sequence

from specmonkey.compare.entries import Entry
from specmonkey.host import Host, command_line


def cpu_title(host: Host) -> str:
    """With its identity, since a guest's CPU name is often generic."""
    return f"{host.cpu} ({host.cpu_id})" + (", emulated" if host.emulated else "")


def machine_of(host: Host) -> Hashable:
    """Copies of one disk image share an identity, so the CPU counts too."""
    return host.machine_id or round(host.memory_gib), cpu_title(host), host.virtual_machine


def platform_titles(entries: Sequence[Entry]) -> list[str]:
    """For each entry of one workload: its CPU, and each trait in which the entries differ."""
    traits = [
        ["guest" if entry.host.virtual_machine else "bare metal" for entry in entries],
        _engines(entries),
        [_boot(entry.host) for entry in entries],
    ]
    differing = [values for values in traits if len(set(values)) > 1]
    return [
        ", ".join([cpu_title(entry.host), *(values[place] for values in differing)])
        for place, entry in enumerate(entries)
    ]


def _engines(entries: Sequence[Entry]) -> list[str]:
    """A command's program is part of the workload, and no engine."""
    engines = [entry.job.engine for entry in entries if entry.job.venue != "command"]
    if len(engines) < len(entries):
        return []
    names = {e.digest: e.title + ("" if e.patched else " stock") for e in engines}
    if len(set(names.values())) < len(names):
        names = {digest: f"{name} build {digest[:8]}" for digest, name in names.items()}
    return [names[engine.digest] for engine in engines]


def _boot(host: Host) -> str:
    if host.command_line is None:
        return "boot not recorded"
    return " ".join(command_line.mitigation_settings(host.command_line)) or "default boot"


def boot_state(host: Host) -> Hashable:
    """Equal for two boots that were alike."""
    states = frozenset(host.vulnerabilities.items())
    return tuple(boot_settings(host)), states, host.smt, host.kernel, host.microcode


def boot_settings(host: Host) -> list[str]:
    return command_line.settings(host.command_line or "")


def surroundings(host: Host) -> dict[str, str]:
    """What moves a time, and is no mitigation."""
    return {
        "kernel": host.kernel,
        "microcode": host.microcode or "unknown",
        "governor": host.governor or "unknown",
        "hypervisor": host.hypervisor or "unknown",
    }


def protection(host: Host) -> tuple[bool, int, int, bool, int]:
    """Sorts from the least protected to the most."""
    words = command_line.mitigation_settings(host.command_line or "")
    switched_off = [
        word
        for word in words
        if word.endswith("=off") or (word.startswith("no") and not word.startswith("nosmt"))
    ]
    return (
        command_line.ALL_OFF not in words,
        len(_mitigated(host)),
        -len(switched_off),
        not host.smt,
        len(host.always_restricted),
    )


def change_title(host: Host, previous: Host | None) -> str:
    """What the kernel reports as changed from the row before, whatever was asked of it."""
    if previous is None:
        return "Mitigations off" if command_line.ALL_OFF in boot_settings(host) else "Reference"
    gained, lost = _mitigated(host) - _mitigated(previous), _mitigated(previous) - _mitigated(host)
    changes = [
        f"{sign} {', '.join(sorted(names))}"
        for sign, names in (("+", gained), ("−", lost))
        if names
    ]
    if host.smt != previous.smt:
        changes.append("SMT on" if host.smt else "SMT off")
    elif host.cores != previous.cores:
        changes.append(f"CPUs: {host.cores}")
    if host.always_restricted != previous.always_restricted:
        changes.append(f"always on: {', '.join(host.always_restricted) or 'nothing'}")
    before = surroundings(previous)
    changes += [f"{k}: {value}" for k, value in surroundings(host).items() if value != before[k]]
    reworded = sorted(n for n, _ in host.vulnerabilities.items() - previous.vulnerabilities.items())
    if reworded and not changes:
        return f"Changed: {', '.join(reworded)}"
    return "; ".join(changes) or "No change that the kernel reports"


def _mitigated(host: Host) -> set[str]:
    return {name for name, state in host.vulnerabilities.items() if "Mitigation" in state}
