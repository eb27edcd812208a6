"""The JS shell, as a product."""

import shutil
from dataclasses import replace
from pathlib import Path

from specmonkey.build import products, shelves
from specmonkey.build.mach import Mach
from specmonkey.build.products import Product, Recipe


def _collect(mach: Mach, folder: Path) -> None:
    shutil.copy(mach.build.objects / "dist/bin/js", folder)


RECIPE = Recipe("shell", "shell", "shells", _collect)


def ensure_shell(
    source: Path | None = None, *, patched: bool = True, debug: bool = False, update: bool = False
) -> Product:
    """The shell for the project as it is now, built first if need be."""
    built = products.ensure(_recipe(patched=patched, debug=debug), source, update=update)
    return replace(built, path=built.path / "js")


def require_shell(source: Path | None, *, patched: bool, debug: bool) -> Path:
    return products.require(_recipe(patched=patched, debug=debug), source) / "js"


def warn_if_shell_is_behind(source: Path | None) -> None:
    products.warn_of_lag(RECIPE, source)


def kept_shells() -> list[Path]:
    return [folder / "js" for folder in shelves.finished(RECIPE.shelf)]


def prepare_for_shell(source: Path | None) -> None:
    products.prepare_host(RECIPE, source)


def _recipe(*, patched: bool, debug: bool) -> Recipe:
    recipe = replace(RECIPE, name="debug", title="debug shell") if debug else RECIPE
    return recipe if patched else replace(recipe, tree="unpatched")
