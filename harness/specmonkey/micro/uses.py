"""What is priced, and the arms that it takes."""

from specmonkey import catalogue
from specmonkey.catalogue import Prefs
from specmonkey.host import Host, speculation
from specmonkey.plan.model import BASELINE, CONTROL, Codegen
from specmonkey.records.micro import Use
from specmonkey.records.values import FENCE

CODEGENS: tuple[Codegen, ...] = ("upstream", "hardened")

# By kernel of kernels.js: its mitigation, its title and its step.
_MASKS = {
    "index": ("index_masking", "Index mask", "A load from an Int32Array"),
    "shape": ("object_mitigations", "Shape guard, one load", "A load of an object's property"),
    "shape_twice": ("object_mitigations", "Shape guard, two loads", "Two loads under one guard"),
    "string": ("string_mitigations", "String mask", "charCodeAt on a flat Latin-1 string"),
    "value": ("value_masking", "Value mask", "A double, boxed for a parameter or a variable"),
}
# By kernel of kernels.S: its title, its base and what it is.
_INSTRUCTIONS = {
    FENCE: ("lfence", "load", "After a load, over the load alone"),
    "verw": ("verw", "load", "With a memory operand, after a load, over the load alone"),
    "direct": ("Direct call", "load", "With its return, after a load, over the load alone"),
    "indirect": ("Indirect call", "load", "The same, to a predictable target that is loaded"),
    "retpoline": ("Retpoline", "indirect", "A call in the JIT's sequence, over the indirect call"),
    "randpoline": ("Randpoline", "indirect", "A call through the pad, over the indirect call"),
}

NATIVE_ARMS: dict[str, Prefs] = {"native": {}, "native+ssbd": {catalogue.SSBD: True}}
SHELL_ARMS: dict[str, Prefs] = {
    BASELINE: {},
    CONTROL: {},
    **{
        f"{mitigation}.{codegen}": {
            **catalogue.switched_on([mitigation]),
            catalogue.UPSTREAM_CODEGEN: codegen == "upstream",
        }
        for mitigation, _, _ in _MASKS.values()
        for codegen in CODEGENS
    },
}


def uses_on(host: Host) -> list[Use]:
    masks = [
        Use(
            name=f"{kernel}.{codegen}",
            title=title,
            codegen=codegen,
            description=step,
            subject=f"{mitigation}.{codegen}/{kernel}",
            base=f"{BASELINE}/{kernel}",
        )
        for kernel, (mitigation, title, step) in _MASKS.items()
        for codegen in CODEGENS
    ]
    instructions = [
        Use(
            name=kernel,
            title=title,
            description=description,
            subject=f"native/{kernel}",
            base=f"native/{base}",
        )
        for kernel, (title, base, description) in _INSTRUCTIONS.items()
    ]
    control = Use(
        name=CONTROL,
        title="Control",
        description="The index kernels in a second shell with nothing on. Its true cost is zero",
        subject=f"{CONTROL}/index",
        base=f"{BASELINE}/index",
    )
    return [*masks, *instructions, *_stores(host), control]


def _stores(host: Host) -> list[Use]:
    fixed = speculation.why_fixed("store_bypass")
    is_forced = "store_bypass" in host.always_restricted
    plain, restricted = "native/store", "native+ssbd/store"
    return [
        Use(
            name="store",
            title="Store then load, no SSBD",
            description="The whole pair. The load reads what was stored (latency) or elsewhere",
            subject=plain,
            base=None,
            unmeasurable=fixed if is_forced else None,
        ),
        Use(
            name="store_ssbd",
            title="Store then load, SSBD",
            description="The same pair, with SSBD read back from the kernel",
            subject=restricted,
            base=None,
            unmeasurable=None if is_forced else fixed,
        ),
        Use(
            name="ssbd",
            title="SSBD",
            description="The pair with SSBD, over the pair without",
            subject=restricted,
            base=plain,
            unmeasurable=fixed,
        ),
    ]
