"""A preset for Firefox: as a `user.js`, an enterprise `policies.json`, or a profile of its own."""

import json
from collections.abc import Sequence

import platformdirs

from specmonkey import catalogue
from specmonkey.catalogue import BROWSER_PREFIX, Prefs
from specmonkey.errors import UserError

_CHOOSES_A_PROFILE = {"p", "profile", "profilemanager"}
_HEADING = "// The preset "
_OUR_LINES = (_HEADING, f'user_pref("{BROWSER_PREFIX}spectre.')
_STOCK_PREFS = tuple(mitigation.pref for mitigation in catalogue.UPSTREAM_FIVE)


def user_js(preset: str, *, stock: bool) -> str:
    """Sets every pref, since a profile keeps the values of an earlier `user.js`."""
    name = catalogue.resolve_preset(preset)
    browser = "a stock Firefox" if stock else "a Firefox built with specmonkey"
    lines = [f"{_HEADING}{name}, for {browser}."]
    if stock and (warning := stock_warning(name)):
        lines.append(f"// {warning}")
    lines += [
        f'user_pref("{pref}", {json.dumps(value)});' for pref, value in _prefs(name, stock).items()
    ]
    return "\n".join(lines) + "\n"


def policies(preset: str, *, stock: bool) -> str:
    """Locks every pref, so that no user can lower the protection."""
    if stock:
        raise UserError(
            f"A stock Firefox lets no policy set a pref under {BROWSER_PREFIX[:-1]}.",
            "Leave out --policies for a user.js. To lock its prefs for all users, put them in an "
            "AutoConfig file, with lockPref for user_pref.",
        )
    locked = {
        pref: {
            "Value": value,
            "Status": "locked",
            # Without it, Firefox may take the numbers 0 and 1 for false and true.
            "Type": "boolean" if isinstance(value, bool) else "number",
        }
        for pref, value in _prefs(preset, stock).items()
    }
    return json.dumps({"policies": {"Preferences": locked}}, indent=2) + "\n"


def _prefs(preset: str, stock: bool) -> Prefs:
    prefs = catalogue.preset_prefs(preset)
    if stock:
        prefs = {pref: prefs[pref] for pref in _STOCK_PREFS}
    prefs[catalogue.DISABLE_FOR_ISOLATED_CONTENT] = False
    return {BROWSER_PREFIX + pref: value for pref, value in prefs.items()}


def stock_warning(preset: str) -> str | None:
    """Names the protection that a stock Firefox cannot give, if the preset has any."""
    changes = catalogue.preset_changes(catalogue.resolve_preset(preset))
    lacking = [
        mitigation.name
        for mitigation in catalogue.MITIGATIONS.values()
        if mitigation.pref in changes and mitigation.pref not in _STOCK_PREFS
    ]
    if catalogue.UPSTREAM_CODEGEN not in changes and changes.keys() & _STOCK_PREFS:
        lacking.insert(0, "the fixes for upstream's gaps")
    if not lacking:
        return None
    return f"A stock Firefox protects less than this preset. It lacks: {', '.join(lacking)}."


def profile_flags(preset: str | None, arguments: Sequence[str]) -> list[str]:
    """Makes the profile, outside the cache, which may be cleared, and tells Firefox to use it.

    A `user.js` undoes changes in about:config at each start, so only a preset's profile has one.
    """
    # Firefox takes an option with one dash or two, in any case.
    options = {word.lstrip("-").partition("=")[0].lower() for word in arguments if word[:1] == "-"}
    if options & _CHOOSES_A_PROFILE:
        if preset is None:
            return []
        raise UserError(
            "--preset has a profile of its own, and the arguments choose another.",
            "Leave one out. `specmonkey prefs PRESET` prints a user.js for your own profile.",
        )
    name = "default" if preset is None else catalogue.resolve_preset(preset)
    folder = platformdirs.user_data_path("specmonkey") / "profiles" / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if preset is not None:
        script = folder / "user.js"
        lines = script.read_text(encoding="utf-8-sig").splitlines() if script.exists() else []
        own = "".join(f"{line}\n" for line in lines if not line.startswith(_OUR_LINES))
        script.write_text(own + user_js(name, stock=False), encoding="utf-8")
    return ["--profile", str(folder)]
