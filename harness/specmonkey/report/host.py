"""The machine that a stored result was measured on, as every kind of report tells of it."""

from specmonkey.host import Host
from specmonkey.printable import counted
from specmonkey.records import Manifest
from specmonkey.records.micro import MicroRun
from specmonkey.report.document import Chapter, Facts, Section


def byline(stored: Manifest | MicroRun) -> str:
    return (
        f"Measured on {stored.host.cpu}, {stored.started:%Y-%m-%d}, "
        f"with specmonkey {stored.specmonkey_version}."
    )


def virtual_machine(host: Host) -> str:
    return host.hypervisor or ("yes" if host.virtual_machine else "no")


def chapter(stored: Manifest | MicroRun) -> Chapter:
    machine = stored.host
    facts = {
        "CPU": f"{machine.cpu} ({machine.cpu_id}, {machine.architecture})",
        "Microcode": machine.microcode or "unknown",
        "Size": f"{counted(machine.cores, 'logical CPU')}, {machine.memory_gib:g} GiB",
        "SMT": {True: "on", False: "off", None: "unknown"}[machine.smt],
        "Governor": machine.governor or "unknown",
        "Virtual machine": virtual_machine(machine),
        "System": f"{machine.system}, Linux {machine.kernel}",
        "Started": stored.started.isoformat(" ", "seconds"),
    }
    if machine.command_line:
        facts["Kernel command line"] = machine.command_line
    affected = {
        name: state for name, state in machine.vulnerabilities.items() if state != "Not affected"
    }
    sections = [Section("Machine", [Facts(facts)])]
    if affected:
        sections.append(Section("Vulnerabilities that the kernel reports", [Facts(affected)]))
    return Chapter("Host", sections)
