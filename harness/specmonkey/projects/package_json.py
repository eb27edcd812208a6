"""What a project's package.json says about running it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from specmonkey.errors import UserError

SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")

_NAME = "package.json"
_CONDITIONS = (".", "node", "import", "require", "default")
_WORD = re.compile(r"""["']([^"']+)["']|(\S+)""")


def is_script(path: Path) -> bool:
    is_declaration = re.search(r"\.d\.[cm]?ts$", path.name, re.IGNORECASE)
    return path.suffix.lower() in SUFFIXES and not is_declaration


def entry_point(folder: Path) -> Path | None:
    """The first script that it names and that exists: `npm init` names one that need not."""
    for name in _entries(_read(folder)):
        path = folder / name
        guesses = (Path(f"{path}{end}{suffix}") for end in ("", "/index") for suffix in SUFFIXES)
        for file in (path, *guesses):
            if file.is_relative_to(folder) and file.is_file() and is_script(file):
                return file
    return None


def declares_modules(folder: Path) -> bool:
    """Whether the nearest package.json has `"type": "module"`."""
    package = _package_of(folder)
    return package is not None and _read(package).get("type") == "module"


def working_folder(file: Path) -> Path:
    """A package's entry point starts where npm would start it."""
    package = _package_of(file.parent)
    return package if package and entry_point(package) == file else file.parent


def _package_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / _NAME).is_file()), None)


def _entries(manifest: dict[str, Any]) -> Iterator[str]:
    # What `npm start` runs does the work, whereas `main` may only export.
    scripts = manifest.get("scripts")
    if isinstance(scripts, dict) and isinstance(start := scripts.get("start"), str):
        words = (quoted or bare for quoted, bare in _WORD.findall(start))
        yield from [word for word in words if is_script(Path(word))][-1:]
    yield from _targets(manifest.get("main"))
    yield from _targets(manifest.get("exports"))
    yield from _targets(manifest.get("module"))
    programs = manifest.get("bin")
    yield from _targets(list(programs.values()) if isinstance(programs, dict) else programs)


def _targets(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _targets(item)
    elif isinstance(value, dict):
        yield from _targets([item for key, item in value.items() if key in _CONDITIONS])


def _read(folder: Path) -> dict[str, Any]:
    path = folder / _NAME
    if not path.is_file():
        return {}
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}", "Mend that file.") from error
    if not isinstance(manifest, dict):
        raise UserError(f"{path} does not hold a JSON object.", "Mend that file.")
    return manifest
