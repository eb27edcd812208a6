"""libmozjs with its headers and pkg-config file, as a product."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from specmonkey.build import files, products
from specmonkey.build.mach import Mach
from specmonkey.build.products import Product, Recipe
from specmonkey.errors import UserError

# What configure assumes. Nothing that we keep of the build depends on it.
_CONFIGURED_PREFIX = "/usr/local"


def _collect(mach: Mach, folder: Path) -> None:
    staging = folder / "staging"
    mach.run("Collecting the library", "build", "js/src/build/install", DESTDIR=str(staging))
    installed = staging / _CONFIGURED_PREFIX.lstrip("/")
    (installed / "include").rename(folder / "include")
    (folder / "lib/pkgconfig").mkdir(parents=True)
    (library,) = installed.glob("lib/libmozjs-*.so")
    library.rename(folder / "lib" / library.name)
    # With paths relative to this file, the whole folder can be copied anywhere.
    description = Path(f"lib/pkgconfig/{library.stem.removeprefix('lib')}.pc")
    text = (installed / description).read_text()
    text = text.replace(_CONFIGURED_PREFIX, "${pcfiledir}/../..")
    # pkg-config escapes a space in a path only if the path is joined to its option.
    text = text.replace("-isystem $", "-isystem$")
    # The headers do not compile without these, which js-config.h leaves out.
    (folder / description).write_text(text.replace("Cflags:", "Cflags: -DXP_UNIX -DXP_LINUX"))
    shutil.rmtree(staging)


RECIPE = Recipe("lib", "library", "libs", _collect)


def ensure_library(
    source: Path | None = None, prefix: Path | None = None, *, update: bool = False
) -> Product:
    """The folder with `lib/` and `include/`, which is `prefix` if that is given."""
    if prefix is None:
        return products.ensure(RECIPE, source, update=update)
    prefix = prefix.expanduser().resolve()
    _require_writable(prefix)
    built = products.ensure(RECIPE, source, update=update)
    for path in built.path.rglob("*"):
        if path.is_file():
            # A new file: writing into the old library would crash programs that have it mapped.
            target = prefix / path.relative_to(built.path)
            files.write(target, path.read_bytes())
            shutil.copymode(path, target)
    return replace(built, path=prefix)


def _require_writable(prefix: Path) -> None:
    """Before the long build."""
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=prefix).close()
    except OSError as error:
        raise UserError(
            f"Cannot install in {prefix}: {error.strerror}.",
            "Give --prefix a folder that you can write to.",
        ) from error
