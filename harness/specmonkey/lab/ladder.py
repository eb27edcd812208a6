"""The kernel command lines that matter on a CPU, and which of them have been run.

It only advises: nothing here touches the boot loader. The switches are those that the kernel's
Documentation/admin-guide/kernel-parameters.txt lists under `mitigations=off`.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import BaseModel

from specmonkey.compare.entries import Entry, load_entries
from specmonkey.compare.folders import find_runs
from specmonkey.compare.platforms import cpu_title, machine_of
from specmonkey.grouping import grouped
from specmonkey.host import Host, command_line

# One `verw` serves them all, and stays while any of them is on.
_CPU_BUFFERS = ("mds", "tsx_async_abort", "mmio_stale_data", "reg_file_data_sampling", "tsa")
# For each step, by the kernel's name for a vulnerability: the words that switch its mitigation off.
# Retbleed, SRSO and ITS build on the mitigation of Spectre V2, so they come after it.
_X86_STEPS = {
    "Spectre V1": {"spectre_v1": "nospectre_v1"},
    "Page-table isolation": {"meltdown": "nopti"},
    "Spectre V2": {"spectre_v2": "nospectre_v2 spectre_v2_user=off spectre_bhi=off"},
    "Retbleed": {"retbleed": "retbleed=off"},
    "SRSO": {"spec_rstack_overflow": "spec_rstack_overflow=off"},
    "ITS": {"indirect_target_selection": "indirect_target_selection=off"},
    "Clearing CPU buffers": {name: f"{name}=off" for name in _CPU_BUFFERS},
    "SRBDS": {"srbds": "srbds=off"},
    "GDS": {"gather_data_sampling": "gather_data_sampling=off"},
    "Isolation of guests": {
        "l1tf": "l1tf=off",
        "itlb_multihit": "kvm.nx_huge_pages=off",
        "vmscape": "vmscape=off",
    },
}
_SSBD_ALWAYS = {"x86_64": "spec_store_bypass_disable=on", "aarch64": "ssbd=force-on"}
# Other spellings of a rung's words. An empty one is the default.
_SYNONYMS = {
    "mitigations=auto": "",
    "pti=off": "nopti",
    "spectre_v2=off": "nospectre_v2",
    "nosmt=force": "nosmt",
}


class Rung(BaseModel, frozen=True):
    title: str
    # To add to the kernel's command line, in place of any other word on mitigations.
    command_line: str
    booted_now: bool = False
    runs: list[str] = []
    # The fewest boots that any workload has had on it.
    boots: int = 0
    # Workloads of the machine's runs that it lacks.
    lacking: list[str] = []


class Ladder(BaseModel, frozen=True):
    cpu: str
    is_this_machine: bool
    emulated: bool
    rungs: list[Rung]
    # Runs that count for no rung, each with the reason.
    uncounted: dict[str, str]


def rungs_for(host: Host) -> list[Rung]:
    """From everything off, by way of the kernel's default, to all that it can do.

    It rests on what the CPU is affected by, so it is the same whichever rung is booted.
    """
    # What is "Unknown" lies with the hypervisor, or has no mitigation.
    unaffected = ("Not affected", "Unknown")
    affected = {n for n, state in host.vulnerabilities.items() if not state.startswith(unaffected)}
    steps = [
        (title, words)
        for title, switches in (_X86_STEPS.items() if host.architecture == "x86_64" else ())
        if (words := [off for name, off in switches.items() if name in affected])
    ]
    lines = [("Mitigations off", [command_line.ALL_OFF])]
    for place, (title, _) in enumerate(steps, 1):
        lines.append((f"+ {title}", [word for _, words in steps[place:] for word in words]))
    if not steps:
        lines.append(("+ The kernel's default", []))
    if host.smt or host.smt_control in ("off", "forceoff"):
        lines.append(("+ SMT off", ["nosmt"]))
    if "spec_store_bypass" in affected and host.architecture in _SSBD_ALWAYS:
        lines.append(("+ SSBD for every process", [*lines[-1][1], _SSBD_ALWAYS[host.architecture]]))
    return [Rung(title=title, command_line=" ".join(words)) for title, words in lines]


def ladders(folders: Sequence[Path], here: Host) -> list[Ladder]:
    """One for each machine that has runs in `folders`, or for this machine if there are none."""
    entries = load_entries(find_runs(folders, may_be_empty=True).runs)
    machines = grouped(entries, lambda entry: machine_of(entry.host)) or {machine_of(here): []}
    return [
        _ladder(here, own, here)
        if machine == machine_of(here)
        else _ladder(own[-1].host, own, None)
        for machine, own in machines.items()
    ]


def _ladder(host: Host, entries: Sequence[Entry], here: Host | None) -> Ladder:
    rungs = rungs_for(host)
    lines = {_words(rung.command_line) for rung in rungs}
    counted, uncounted = [], {}
    for entry in entries:
        if reason := _why_uncounted(entry, lines):
            uncounted[entry.run] = reason
        else:
            counted.append(entry)
    workloads = list(dict.fromkeys(entry.workload for entry in counted))
    return Ladder(
        cpu=cpu_title(host),
        is_this_machine=here is not None,
        emulated=host.emulated,
        rungs=[_progress(rung, counted, workloads, here) for rung in rungs],
        uncounted=uncounted,
    )


def _why_uncounted(entry: Entry, lines: Iterable[frozenset[str]]) -> str | None:
    if entry.host.command_line is None:
        return "its command line was not recorded"
    if (words := _words(entry.host.command_line)) not in lines:
        return f"its boot is on no rung: {' '.join(sorted(words))}"
    if not entry.finished:
        return "it is unfinished"
    return None if entry.baseline else f"it has no time for {entry.workload}"


def _progress(
    rung: Rung, counted: Sequence[Entry], workloads: list[str], here: Host | None
) -> Rung:
    def is_on_it(host: Host | None) -> bool:
        line = host.command_line if host else None
        return line is not None and _words(line) == _words(rung.command_line)

    own = [entry for entry in counted if is_on_it(entry.host)]
    boots = {w: len({e.host.boot_id for e in own if e.workload == w}) for w in workloads}
    return Rung(
        title=rung.title,
        command_line=rung.command_line,
        booted_now=is_on_it(here),
        runs=list(dict.fromkeys(entry.run for entry in own)),
        boots=min(boots.values(), default=0),
        lacking=[workload for workload in workloads if not boots[workload]],
    )


def _words(line: str) -> frozenset[str]:
    words = command_line.mitigation_settings(line)
    return frozenset(_SYNONYMS.get(word, word) for word in words) - {""}
