"""What an arm asks of a stock Firefox, and the check that the page's process has it."""

import os
from collections.abc import Mapping

from pydantic import BaseModel, JsonValue

from specmonkey import catalogue
from specmonkey.catalogue import BROWSER_PREFIX, DISABLE_FOR_ISOLATED_CONTENT, SSBD, Prefs
from specmonkey.errors import UserError
from specmonkey.host import speculation
from specmonkey.plan import Arm
from specmonkey.runners.base import check_state

SSBD_CONTROL = "store_bypass"
# A stock browser always emits upstream's sequences, and the kernel gives it SSBD.
_NOT_BROWSER_PREFS = (catalogue.UPSTREAM_CODEGEN, catalogue.PLACEMENT_SEED, SSBD)
_FIVE = tuple(mitigation.pref for mitigation in catalogue.UPSTREAM_FIVE)


class Reading(BaseModel):
    """What the probe found in the process that holds a page."""

    pid: int
    jit_options: dict[str, int]
    # By about:config name. A pref that this Firefox does not define is left out.
    prefs: dict[str, JsonValue]


def wants_ssbd(arm: Arm) -> bool:
    return bool(_in_shell_spelling(arm).get(SSBD))


def browser_prefs(arm: Arm) -> Prefs:
    """The arm's prefs by their about:config names."""
    return {_browser_name(name): value for name, value in _settings(arm).items()}


def check(arm: Arm, reading: Reading) -> Prefs:
    """Returns the state in force in the page's process, if it is the arm's."""
    settings = _settings(arm)
    if unknown := [name for name in settings if _browser_name(name) not in reading.prefs]:
        raise UserError(
            f"Arm '{arm.name}' sets {', '.join(unknown)}, which this Firefox does not define.",
            "Use a name that about:config lists. A stock browser has only upstream's five "
            "spectre prefs; measure the others with --in shell.",
        )
    found: dict[str, object] = {name: reading.prefs[_browser_name(name)] for name in settings}
    found |= _jit_state(reading.jit_options)
    found[SSBD] = speculation.is_restricted(SSBD_CONTROL, reading.pid)
    expected = {
        **settings,
        # While it is true no mitigation can be on, whatever the arm says.
        DISABLE_FOR_ISOLATED_CONTENT: False,
        SSBD: wants_ssbd(arm) or _ssbd_is_imposed(),
    }
    return check_state(arm, expected, found)


def _in_shell_spelling(arm: Arm) -> Prefs:
    in_full = f"{BROWSER_PREFIX}spectre."
    return {name.replace(in_full, "spectre."): value for name, value in arm.prefs.items()}


def _settings(arm: Arm) -> Prefs:
    off = catalogue.complete({})
    asked = {
        name: value
        for name, value in _in_shell_spelling(arm).items()
        if name not in _NOT_BROWSER_PREFS and off.get(name) != value
    }
    return {**dict.fromkeys((*_FIVE, DISABLE_FOR_ISOLATED_CONTENT), False), **asked}


def _browser_name(name: str) -> str:
    return BROWSER_PREFIX + name if name.startswith("spectre.") else name


def _jit_state(jit_options: Mapping[str, int]) -> dict[str, object]:
    """The five as the JIT holds them, which their prefs do not tell."""
    held = {name.replace("-", "_"): bool(value) for name, value in jit_options.items()}
    return {name: held.get(name, "missing") for name in _FIVE}


def _ssbd_is_imposed() -> bool:
    is_fixed = speculation.why_fixed(SSBD_CONTROL) is not None
    return is_fixed and speculation.is_restricted(SSBD_CONTROL, os.getpid())
