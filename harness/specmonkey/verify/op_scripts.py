"""The jit-tests that bring the branching ops to run. They have no row in the matrix."""

from pathlib import Path

from specmonkey.paths import project_dir
from specmonkey.runners.shell.script import Script

# As a kind, it stands for all of them.
ALL = "ops"

_FOLDER = "js/src/jit-test/tests/spectre/ops"
_COOKIE = "|jit-test|"
_SKIPPED = 59


def files() -> dict[str, Path]:
    """By the names of their runs."""
    return {f"{ALL}/{path.stem}": path for path in sorted((project_dir() / _FOLDER).glob("*.js"))}


def scripts_of(name: str, path: Path) -> list[Script]:
    """One for each variant that its `|jit-test|` line asks for.

    Upstream's library reads such lines too, but needs Firefox's source, and `--engine` has none.
    """
    first_line = path.read_text(encoding="utf-8-sig", errors="replace").partition("\n")[0]
    flags: list[str] = []
    variants: list[list[str]] = [[]]
    load = "-f"
    for part in filter(None, map(str.strip, first_line.partition(_COOKIE)[2].split(";"))):
        if part.startswith("--"):
            flags.append(part)
        elif part.startswith("-P "):
            flags.append(f"--setpref={part.removeprefix('-P ').strip()}")
        elif part.startswith("test-also="):
            variants.append(part.removeprefix("test-also=").split())
        elif part.startswith("skip-if:"):
            flags += ["-e", f"if ({part.removeprefix('skip-if:')}) quit({_SKIPPED})"]
        elif part == "module":
            load = "-m"
        else:
            why = f"has a directive that verify does not know: {part}"
            return [Script(name, path.parent, left_out=why)]
    return [
        Script(
            name,
            path.parent,
            [*flags, *variant, load, path.name],
            " ".join(variant),
            failure=_failure,
            wants_both_wasm_tiers=not any("--wasm-compiler" in flag for flag in flags + variant),
        )
        for variant in variants
    ]


def _failure(status: int, ending: str, errors: str) -> str | None:
    if status == _SKIPPED:
        return "skipped itself"
    return ending if status else None
