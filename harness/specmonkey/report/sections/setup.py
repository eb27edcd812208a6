"""Where and how a run was measured: host, engine, design and schedule."""

from specmonkey.records import Manifest, Schedule
from specmonkey.report import wording
from specmonkey.report.document import Chapter, Facts, Section
from specmonkey.report.result import Result

_SCHEDULES: dict[Schedule, str] = {
    "interleaved": "interleaved. The arms take turns, so that drift reaches all of them alike.",
    "sequential": "sequential. One arm runs after another.",
    "official": "official. One arm after another runs the suite as its authors do.",
}
_SEQUENCES = {
    "hardened": "hardened. The shares are those of the patched instruction sequences.",
    "upstream": "upstream. The shares are those of the unpatched instruction sequences.",
}


def byline(manifest: Manifest) -> str:
    return (
        f"Measured on {manifest.host.cpu}, {manifest.started:%Y-%m-%d}, "
        f"with specmonkey {manifest.specmonkey_version}."
    )


def method(result: Result) -> Section:
    job, estimates = result.job, result.estimates
    facts = {"Program" if job.venue == "command" else "Engine": _engine(result)}
    if job.plan.pairs:
        facts["Design"] = f"{job.plan.design}, over {', '.join(job.plan.pairs)}"
    if job.plan.factors:
        facts["Design"] = f"{job.plan.design}, over {', '.join(job.plan.factors)}"
    if job.plan.factors and job.venue != "command":
        facts["Sequences"] = _SEQUENCES[job.plan.codegen]
    facts["Schedule"] = _SCHEDULES[job.schedule]
    if job.workload.prepare:
        facts["Before each run, untimed"] = job.workload.prepare
    facts["Size"] = (
        f"{wording.count(len(estimates.tests), 'test')}, {wording.count(len(job.plan.arms), 'arm')}"
        f" and {wording.count(estimates.rounds, 'round')}, with seed {job.plan.seed}"
    )
    facts["Read-back"] = (
        f"{len(job.states)} of {len(job.plan.arms)} arms confirmed their state from the process "
        "that ran the workload"
    )
    if estimates.baseline_time is not None:
        facts["Baseline time"] = f"{estimates.baseline_time:,.2f} ms, the tests' geometric mean"
    facts["Binary's SHA-256"] = job.engine.digest
    facts["Workload's SHA-256"] = job.workload.digest
    return Section("How it was measured", [Facts(facts)])


def _engine(result: Result) -> str:
    job = result.job
    if wording.is_stock(job):
        kind = "browser" if job.venue == "firefox" else "shell"
        return f"{job.engine.title}, a stock {kind} without specmonkey's patches"
    return job.engine.title + ("" if job.venue == "command" else ", with specmonkey's patches")


def host(manifest: Manifest) -> Chapter:
    machine = manifest.host
    facts = {
        "CPU": f"{machine.cpu} ({machine.cpu_id}, {machine.architecture})",
        "Microcode": machine.microcode or "unknown",
        "Size": f"{wording.count(machine.cores, 'logical CPU')}, {machine.memory_gib:g} GiB",
        "SMT": {True: "on", False: "off", None: "unknown"}[machine.smt],
        "Governor": machine.governor or "unknown",
        "Virtual machine": machine.hypervisor or ("yes" if machine.virtual_machine else "no"),
        "System": f"{machine.system}, Linux {machine.kernel}",
        "Started": manifest.started.isoformat(" ", "seconds"),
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
