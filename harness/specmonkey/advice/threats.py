"""What each preset leaves open on one CPU, after docs/harden/threat-model.md."""

from typing import Literal

from specmonkey import catalogue
from specmonkey.host import Host
from specmonkey.records import Job
from specmonkey.records.checks import Checks

Standing = Literal[
    "open", "partly open", "not checked", "closed", "closed by the host", "refused here"
]

TITLES = {
    "v1_jit": "Mispredicted checks in compiled scripts (Spectre V1)",
    "v1_cxx": "The same in the engine's C++, such as built-ins",
    "noncanonical_loads": "Loads through forged pointers (CVE-2020-12965)",
    "v4": "Loads that overtake stores (Spectre V4)",
    "v2": "Mispredicted jump targets (Spectre V2)",
}


def standings(preset: str, host: Host, job: Job, checks: Checks) -> dict[str, Standing]:
    prefs = catalogue.PRESETS[preset]
    in_jit = _in_jit_code(preset, checks)
    found: dict[str, Standing] = {
        "v1_jit": in_jit,
        "v1_cxx": "partly open" if prefs.get("spectre.jit_to_cxx_calls") else "open",
    }
    if checks.bounds.noncanonical_loads:
        # The checker then models such loads, and our sequences mask each unboxing.
        found["noncanonical_loads"] = "open" if prefs.get(catalogue.UPSTREAM_CODEGEN) else in_jit
    if _may_be_affected(host, "spec_store_bypass"):
        found["v4"] = _store_bypass(preset, host, job)
    if _may_be_affected(host, "spectre_v2"):
        # The kernel's mitigations do not keep a script from training its own process.
        found["v2"] = "open"
    return found


def left_to_the_kernel(host: Host) -> list[str]:
    """What the kernel reports as unmitigated, and no row above is about."""
    return [
        name
        for name, state in sorted(host.vulnerabilities.items())
        if "Vulnerable" in state.partition(";")[0]
        and name not in ("spectre_v1", "spectre_v2", "spec_store_bypass")
    ]


def _in_jit_code(preset: str, checks: Checks) -> Standing:
    prefs, check = catalogue.PRESETS[preset], checks.presets[preset]
    if not prefs:
        return "open"
    if prefs.get(catalogue.UPSTREAM_CODEGEN) or check.findings:
        return "partly open"
    return "closed" if check.is_clean else "not checked"


def _store_bypass(preset: str, host: Host, job: Job) -> Standing:
    if "store_bypass" in host.always_restricted:
        return "closed by the host"
    if not catalogue.PRESETS[preset].get(catalogue.SSBD):
        return "open"
    return "refused here" if "ssbd" in job.unmeasurable else "closed"


def _may_be_affected(host: Host, vulnerability: str) -> bool:
    return host.vulnerabilities.get(vulnerability) != "Not affected"
