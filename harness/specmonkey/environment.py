"""Environment variables that change how the engine compiles or collects, behind the prefs' back."""

import os
from collections.abc import Mapping

_PREFIXES = ("JIT_OPTION_", "JS_GC_", "JSGC_", "IONFLAGS", "IONFILTER", "IONPERF")


def stray_variables(environment: Mapping[str, str]) -> list[str]:
    return sorted(name for name in environment if name.startswith(_PREFIXES))


def without_stray_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(_PREFIXES)}
