"""Firefox with the module, as a product: its folder, and the same as an archive."""

import shutil
from dataclasses import replace
from pathlib import Path

from specmonkey.build import packages, products, progress, resources, shelves, toolchain
from specmonkey.build.mach import Mach
from specmonkey.build.packages import Library, Tool
from specmonkey.build.products import Product, Recipe

_PROGRAM = "firefox/firefox"
_LIBRARIES = (
    *("libgtk-3-dev", "libx11-xcb-dev", "libxt-dev", "libdrm-dev", "libdbus-1-dev"),
    *("libpulse-dev", "libasound2-dev"),
    # For the parsers that Firefox confines by compiling them through wasm.
    *("libc++-19-dev-wasm32", "libclang-rt-19-dev-wasm32"),
)


def _collect(mach: Mach, folder: Path) -> None:
    mach.run("Packaging the browser", "package")
    dist = mach.build.objects / "dist"
    shutil.copytree(dist / "firefox", folder / "firefox", symlinks=True)
    shutil.copy(dist / (dist / "package_name.txt").read_text().strip(), folder)


RECIPE = Recipe(
    "firefox",
    "browser",
    "browsers",
    _collect,
    # A tree of its own, so that this build holds up no other, and no other changes its source.
    tree="browser",
    first_build="several hours",
    requirements=(
        *toolchain.REQUIREMENTS,
        Tool("nasm", ("nasm",), minimum=(2, 14)),
        Tool("node", ("nodejs",)),
        Tool("unzip", ("unzip",)),
        *(Library((package,)) for package in _LIBRARIES),
    ),
    disk=resources.DISK_FOR_BROWSER,
    largest_job=resources.MEMORY_FOR_BROWSERS_LARGEST_JOB,
    # ccache preprocesses each file once more to find it in another tree. None has these flags.
    variables={"CCACHE_DEPEND": "1"},
)


def ensure_browser(source: Path | None = None, *, update: bool = False) -> Product:
    """The browser's program, built first if need be."""
    built = products.ensure(RECIPE, source, update=update)
    return replace(built, path=built.path / _PROGRAM)


def find_browser(source: Path | None = None) -> Path | None:
    folder = products.find(RECIPE, source)
    return folder / _PROGRAM if folder else None


def require_browser(source: Path | None = None) -> Path:
    """No command starts a build of several hours unasked."""
    return products.require(RECIPE, source) / _PROGRAM


def warn_if_browser_is_behind(source: Path | None) -> None:
    products.warn_of_lag(RECIPE, source)


def kept_browsers() -> list[Path]:
    """Ours, and the distribution's."""
    stock = packages.FIREFOX.find()
    ours = [folder / _PROGRAM for folder in shelves.finished(RECIPE.shelf)]
    return [*ours, stock] if stock else ours


def browser_to_measure(source: Path | None = None) -> Path:
    """Our own once it exists, and until then the distribution's."""
    if browser := find_browser(source):
        return browser
    progress.say("Measuring a stock Firefox. For the hardened one, run `specmonkey build firefox`.")
    return packages.ensure_stock_firefox()
