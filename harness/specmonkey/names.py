"""Matches names as people type them, and suggests the nearest when none matches."""

import difflib
import re
from collections.abc import Collection, Iterable

from specmonkey.errors import UserError


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    bare = name.strip().casefold().removeprefix("javascript.options.").removeprefix("spectre.")
    return re.sub(r"[-_\s]", "", bare)


def matching(typed: str, known: Collection[str]) -> list[str]:
    """What `typed` may mean: in any case, with - or _, or as a full pref."""
    return [typed] if typed in known else [name for name in known if fold(name) == fold(typed)]


def unknown(typed: str, known: Collection[str], kind: str) -> UserError:
    by_fold = {fold(name): name for name in known}
    nearest = difflib.get_close_matches(fold(typed), by_fold, n=1, cutoff=0.5)
    hint = f"Did you mean '{by_fold[nearest[0]]}'? " if nearest else ""
    return UserError(f"Unknown {kind} '{typed}'.", f"{hint}Choose from: {', '.join(known)}.")


def resolve(typed: str, known: Collection[str], kind: str) -> str:
    """The one member of `known` that `typed` means."""
    matches = matching(typed, known)
    if not matches:
        raise unknown(typed, known, kind)
    if len(matches) > 1:
        raise UserError(f"The {kind} '{typed}' is ambiguous.", f"Use one of: {', '.join(matches)}.")
    return matches[0]


def split_list(options: Iterable[str]) -> list[str]:
    """The items of an option that may be repeated or hold a comma-separated list."""
    return [item.strip() for option in options for item in option.split(",") if item.strip()]
