"""The user's own arms: reads what `--arm` says, and checks their names."""

import re
from collections.abc import Sequence

from specmonkey import catalogue, names
from specmonkey.catalogue import Prefs, PrefValue
from specmonkey.errors import UserError

MAX_CUSTOM_ARMS = 16

_BOOLEANS = {"true": True, "on": True, "false": False, "off": False}
_ARM_EXAMPLE = "Write it as NAME:SETTING,..., such as --arm mine:hardened,ion.index_masking=false."
_OWN_PREFS = (*catalogue.PREFS, catalogue.DISABLE_FOR_ISOLATED_CONTENT, catalogue.INDIRECT_BRANCH)


def parse_arms(texts: Sequence[str], *, own_engine: bool) -> dict[str, Prefs]:
    """Each arm's differences from `off`. The user's own engine may have prefs that we lack."""
    arms: dict[str, Prefs] = {}
    for text in texts:
        name, _, settings = (part.strip() for part in text.partition(":"))
        if not (name and name.isprintable() and names.split_list([settings])):
            raise UserError(f"--arm {text} lacks a name or settings.", _ARM_EXAMPLE)
        if name in arms:
            raise UserError(f"Two arms are named '{name}'.", "Give each its own name.")
        arms[name] = {}
        for setting in names.split_list([settings]):
            arms[name].update(_parse_setting(setting, own_engine))
        catalogue.refuse_conflicts(arms[name], f"Arm '{name}'")
    return arms


def _parse_setting(setting: str, own_engine: bool) -> Prefs:
    typed, has_value, text = (part.strip() for part in setting.partition("="))
    if not has_value and (names.fold(typed) in catalogue.PRESETS or "+" in typed):
        return catalogue.preset_changes(catalogue.resolve_preset(typed))
    pref = _pref_name(typed, own_engine)
    value = _pref_value(typed, text) if has_value else True
    if pref in _OWN_PREFS:
        known = catalogue.PREFS.get(pref)
        takes_number = known is not None and not isinstance(known.default, bool)
        if takes_number and (isinstance(value, bool) or value < 0):
            raise UserError(f"{pref} takes a number, from 0 up.", f"Write {typed}=NUMBER.")
        if not takes_number:
            if value not in (0, 1):
                raise UserError(f"{pref} is a switch, not a number.", f"Write {typed}=true.")
            value = bool(value)
    return {pref: value}


def _pref_name(typed: str, own_engine: bool) -> str:
    if names.matching(typed, ["indirect_branch", catalogue.INDIRECT_BRANCH]):
        return catalogue.INDIRECT_BRANCH
    bare = typed.removeprefix(catalogue.BROWSER_PREFIX)
    short = "." not in typed or typed.split(".")[0].lower() in catalogue.TIERS
    ours = short or bare.lower().startswith("spectre.")
    if ours and (names.matching(typed, _OWN_PREFS) or not own_engine):
        return names.resolve(typed, _OWN_PREFS, "pref")
    # Only the engine can tell whether it has this one.
    return bare if bare.startswith("spectre.") else typed


def _pref_value(name: str, text: str) -> PrefValue:
    if text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if re.fullmatch(r"-?[0-9]{1,10}", text) and abs(int(text)) < 2**31:
        return int(text)
    raise UserError(f"'{text}' is no value for {name}.", "Use true, false or a 32-bit integer.")


def check_names(custom: Sequence[str], ours: Sequence[str]) -> None:
    if len(custom) > MAX_CUSTOM_ARMS:
        raise UserError(
            f"{len(custom)} arms of your own are more than the limit of {MAX_CUSTOM_ARMS}.",
            "Split them over several runs.",
        )
    taken = {names.fold(name): name for name in ours}
    for name in custom:
        folded = names.fold(name)
        if not folded:
            raise UserError(f"'{name}' is no name for an arm.", "Use letters or digits in it.")
        if folded in taken:
            raise UserError(
                f"The arm name '{name}' is taken by '{taken[folded]}'.",
                f"Give it another name, such as 'my-{name}'.",
            )
        taken[folded] = name
