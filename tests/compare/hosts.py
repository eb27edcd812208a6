"""Simulated runs on made-up hosts, saved as run folders."""

import math
from dataclasses import replace

from simulated import HOST, Noise, simulated_run
from specmonkey.records import Run, store

DEFAULT = {"meltdown": "Mitigation: PTI", "mds": "Mitigation: Clear CPU buffers"}
STATES = {
    "mitigations=off": {"meltdown": "Vulnerable", "mds": "Vulnerable"},
    "mds=off": {**DEFAULT, "mds": "Vulnerable"},
}
QUIET = Noise(drift=0.003, drift_within_block=0, placement=0.001, test=0.002, outlier_rate=0)


def host(**fields):
    return HOST.model_copy(update=fields)


def cpu(number):
    return host(cpu=f"Simulated Xeon Platinum {8000 + number} CPU @ 2.10GHz", cpu_id=f"S {number}")


def booted(line, boot="first", **fields):
    known = {"machine_id": "one", "boot_id": f"{line} {boot}", "smt": "nosmt" not in line}
    states = STATES.get(line, DEFAULT)
    return host(command_line=f"root=… ro {line}", vulnerabilities=states, **known | fields)


def save(folder, run, on=HOST, *, slower=1.0, job=None, **manifest):
    """`slower` scales every time; `job` and the other keywords change the manifest."""
    jobs = [each.model_copy(update=job or {}) for each in run.manifest.jobs]
    folder.mkdir(parents=True)
    changes = {"host": on, "jobs": jobs, **manifest}
    store.write_manifest(folder, run.manifest.model_copy(update=changes))
    lines = [*(_scaled(line, slower) for line in run.measurements), *run.failures]
    (folder / store.SAMPLES).write_text("".join(line.model_dump_json() + "\n" for line in lines))
    return folder


def _scaled(line, factor):
    samples = {arm: replace(s, time=s.time * factor) for arm, s in line.samples.items()}
    return line.model_copy(update={"samples": samples})


def make(seed=0, **changes) -> Run:
    """A command, measured for its time alone."""
    fields = {"name": "make", "title": "make -j8", "venue": "command", "tests": ["make"]}
    fields |= {"mitigations": (), "presets": (), "rounds": 8, "noise": QUIET}
    return simulated_run(seed=seed, **fields | changes)


def costing(percent, seed=0, **changes) -> Run:
    """Octane, on which index masking and object guards together cost `percent`."""
    each = math.log1p(percent / 100) / 2

    def cost(prefs):
        return each * sum(bool(prefs.get(f"spectre.{name}")) for name in both)

    both = ("index_masking", "object_mitigations")
    fields = {"mitigations": both, "tests": ["a", "b"], "noise": QUIET, "cost": cost}
    return simulated_run(seed=seed, **fields | changes)


def os_suite(seed=0, **changes) -> Run:
    fields = {"name": "os", "title": "OS operations", "tests": ["null-call", "read", "fork"]}
    return make(seed, **fields | {"mitigations": ("ssbd", "indirect_branch")} | changes)
