"""Turns a user's script or npm project into what the shell runs, and maps its places back."""

from specmonkey.projects.bundles import JS_LINE_BREAK, Position
from specmonkey.projects.package_json import SUFFIXES, entry_point, is_script
from specmonkey.projects.preparation import prepare
from specmonkey.projects.program import Program
from specmonkey.projects.supplied import GLOBALS, is_supplied, secret_environment

__all__ = [
    "GLOBALS",
    "JS_LINE_BREAK",
    "SUFFIXES",
    "Position",
    "Program",
    "entry_point",
    "is_script",
    "is_supplied",
    "prepare",
    "secret_environment",
]
