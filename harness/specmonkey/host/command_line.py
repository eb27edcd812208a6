"""The kernel's command line, less what may be private: runs get published.

The names are those of the kernel's Documentation/admin-guide/kernel-parameters.txt.
"""

import re

# Stands for what was left out.
HIDDEN = "…"
ALL_OFF = "mitigations=off"


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MITIGATION_PARAMETERS = _names(
    """
    mitigations pti nopti kpti nospectre_v1 spectre_v2 nospectre_v2 spectre_v2_user spectre_bhi
    nospectre_bhb spec_store_bypass_disable nospec_store_bypass_disable ssbd l1tf l1d_flush mds tsx
    tsx_async_abort mmio_stale_data reg_file_data_sampling srbds gather_data_sampling retbleed
    spec_rstack_overflow indirect_target_selection tsa vmscape nosmt kvm.nx_huge_pages
    kvm_intel.vmentry_l1d_flush
    """
)
_SPEED_PARAMETERS = _MITIGATION_PARAMETERS | _names(
    """
    maxcpus nr_cpus isolcpus nohz nohz_full rcu_nocbs irqaffinity threadirqs skew_tick preempt idle
    cpuidle.governor processor.max_cstate intel_idle.max_cstate intel_pstate amd_pstate
    cpufreq.default_governor clocksource tsc mem numa numa_balancing transparent_hugepage hugepages
    hugepagesz default_hugepagesz iommu intel_iommu amd_iommu swiotlb clearcpuid dis_ucode_ldr
    nokaslr nopcid noinvpcid nosmap nosmep nosmp nofsgsbase noxsave nowatchdog norandmaps
    slab_nomerge slab_debug slub_debug vsyscall cfi ibt split_lock_detect cgroup_disable lsm
    security lockdown
    """
)
# They say where the system is and how it talks, so two boots that differ in them are alike.
_INCIDENTAL = _names(
    """
    BOOT_IMAGE initrd init rdinit root rootflags rootfstype resume ro rw quiet splash rhgb console
    loglevel panic
    """
)

_WORD = re.compile(r'(?:[^\s"]|"[^"]*"?)+')
_NAME = re.compile(r"[A-Za-z][\w.]{0,63}", re.ASCII)
_SETTING = re.compile(r"[\w,:.+-]{1,200}", re.ASCII)
_SWITCH = re.compile(r"[01yn]|on|off|yes|no|true|false", re.IGNORECASE)


def publishable(command_line: str) -> str:
    """Keeps the settings that bear on speed, and any plain switch. Of the rest, names alone."""
    words = [word.replace('"', "") for word in _WORD.findall(command_line)]
    # What follows is for init.
    words = words[: words.index("--")] if "--" in words else words
    return " ".join(map(_publishable, words))


def _publishable(word: str) -> str:
    spelled, has_value, value = word.partition("=")
    name = _canonical(spelled)
    if not has_value:
        return word if name in _SPEED_PARAMETERS | _INCIDENTAL else HIDDEN
    if not _NAME.fullmatch(name):
        return HIDDEN
    allowed = _SETTING if name in _SPEED_PARAMETERS else _SWITCH
    return word if allowed.fullmatch(value) else f"{spelled}={HIDDEN}"


def settings(command_line: str) -> list[str]:
    """The words that can set one boot apart from another, in one spelling and order.

    Of a name that is given twice, the last stands.
    """
    parts = (word.partition("=") for word in command_line.split())
    last = {_canonical(name): equals + value for name, equals, value in parts}
    return sorted(name + last[name] for name in last.keys() - _INCIDENTAL - {HIDDEN})


def mitigation_settings(command_line: str) -> list[str]:
    return [
        word for word in settings(command_line) if word.partition("=")[0] in _MITIGATION_PARAMETERS
    ]


def _canonical(name: str) -> str:
    """The kernel takes a hyphen in a name for an underscore."""
    return name.replace("-", "_")
