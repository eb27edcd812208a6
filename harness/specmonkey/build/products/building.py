"""Builds a product with mach, and keeps each finished one in a folder of its own.

That folder is named for the build's inputs. So finding it is all the work when nothing has
changed, and a later build never replaces the binary that a measurement is running.
"""

import shlex
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from specmonkey import files
from specmonkey.build import packages, progress, resources
from specmonkey.build.locking import locked
from specmonkey.build.patches import applying
from specmonkey.build.patches.module import Module
from specmonkey.build.products import configuring, store
from specmonkey.build.products.mach import Mach
from specmonkey.build.products.recipes import Recipe
from specmonkey.build.source import archives, trees, updating
from specmonkey.build.source.trees import SourceTree
from specmonkey.build.tree import Tree
from specmonkey.errors import UserError

RECORD = "mozconfig"
"""In the folder of a product of a user's mozconfig: all that it was configured with."""


@dataclass(frozen=True)
class Product:
    title: str
    folder: Path
    path: Path
    """Its program, or else its folder."""
    source: SourceTree
    version: str
    """Its own. The source may have moved on."""
    options: bytes


def find(recipe: Recipe, source: Path | None = None) -> Path | None:
    """The path of the product for the project as it is now, if that has been built."""
    tree = trees.current_tree(source, name=recipe.tree)
    if tree and (built := _newest_built(recipe, tree, trees.module_for(recipe.tree))):
        store.use(built.folder)
        return built.path
    return None


def require(recipe: Recipe, source: Path | None) -> Path:
    """For a command that must not start this build unasked."""
    if path := find(recipe, source):
        return path
    command = recipe.command + (f" --source {shlex.quote(str(source))}" if source else "")
    inputs = "the patches, this mozconfig, CC and the flags" if recipe.users else "the patches"
    raise UserError(
        f"The {recipe.title} has not been built with {inputs} as they now are.",
        f"Run `{command}`. The first build takes {recipe.first_build}.",
    )


def kept(recipe: Recipe) -> list[Path]:
    """All of its kind, whatever they were built from. The last used comes first."""
    return [folder / recipe.program for folder in store.finished(recipe.kept_in)]


def lag(recipe: Recipe) -> str | None:
    """Says that the product of a download is behind Firefox's releases, if it is."""
    tree = trees.find_tree(name=recipe.tree)
    if not (tree.is_ready() and (tree.folder / recipe.kept_in).exists()):
        return None
    built = _newest_built(recipe, tree, trees.module_for(recipe.tree))
    reason = archives.lag(built.version if built else tree.provenance().version, tree)
    return reason and f"{recipe.title} {reason}"


def warn_of_lag(recipe: Recipe, source: Path | None) -> None:
    if source is None and (reason := lag(recipe)):
        progress.say(f"warning: this {reason}. For security fixes, run `{recipe.command}`.")


def prepare_host(recipe: Recipe, source: Path | None) -> None:
    """Installs what is missing, or names it in one line, before the long download."""
    if source is None and not trees.find_tree(name=recipe.tree).is_ready():
        resources.check_cpu()
        resources.build_jobs(recipe.largest_job)
        packages.ensure(recipe.requirements)


def ensure(recipe: Recipe, source: Path | None, *, update: bool = False) -> Product:
    """The product for the project as it is now, built first if need be.

    With `update`, it is of the newest point release. Without, one of an earlier release will do.
    """
    module = trees.module_for(recipe.tree)
    prepare_host(recipe, source)
    if update and source is None:
        tree = trees.newest_tree(recipe.tree)
    else:
        tree = trees.ensure_tree(source, name=recipe.tree)

    def wanted() -> Product:
        built = None if update else _newest_built(recipe, tree, module)
        return built or _product(recipe, tree, module, tree.provenance().version)

    product = wanted() if tree.is_ready() else None
    if not (product and product.folder.exists() and tree.is_as_applied(module.digest())):
        with locked(tree.folder):
            product = wanted()
            applying.apply(tree, module)
            if not product.folder.exists():
                _keep(recipe, _compile(recipe, tree), product.folder)
                updating.put_back_edits(tree)
    store.use(product.folder)
    return product


def install(recipe: Recipe, source: Path | None, prefix: Path, *, update: bool = False) -> Product:
    """As `ensure`, and copies the product's files into `prefix`."""
    prefix = prefix.expanduser().resolve()
    try:
        # Before the long build.
        prefix.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=prefix).close()
    except OSError as error:
        raise UserError(
            f"Cannot install in {prefix}: {error.strerror}.",
            "Give --prefix a folder that you can write to.",
        ) from error
    built = ensure(recipe, source, update=update)
    for path in built.folder.rglob("*"):
        if path.is_file():
            # A new file: writing into the old library would crash programs that have it mapped.
            target = prefix / path.relative_to(built.folder)
            files.write(target, path.read_bytes())
            shutil.copymode(path, target)
    return replace(built, path=prefix / recipe.program)


def _newest_built(recipe: Recipe, tree: Tree, module: Module) -> Product | None:
    candidates = (_product(recipe, tree, module, version) for version in tree.versions())
    return next((product for product in candidates if product.folder.exists()), None)


def _product(recipe: Recipe, tree: Tree, module: Module, version: str) -> Product:
    options = configuring.identity(recipe, tree)
    inputs = (version, tree.provenance().fingerprint, module.engine_digest(), options)
    folder = tree.folder / recipe.kept_in / files.digest(repr(inputs).encode())[:16]
    program = folder / recipe.program
    return Product(recipe.title, folder, program, trees.describe(tree), version, options)


def _compile(recipe: Recipe, tree: Tree) -> Mach:
    mach = Mach(tree, recipe.build_name, has_users_compiler=recipe.users is not None)
    options = configuring.mozconfig(recipe, tree)
    if recipe.users and files.read(mach.mozconfig) != options:
        # mach would miss a change in a file that an option names.
        files.remove(mach.objects)
    is_first = not mach.objects.exists()
    resources.check_cpu()
    packages.ensure(recipe.requirements)
    # A build that resumes already has some of its files.
    disk = recipe.disk if is_first else resources.DISK_FOR_BUILD
    resources.require_disk(tree.folder, disk, "The build")
    jobs = resources.build_jobs(recipe.largest_job)
    files.write(mach.mozconfig, options)
    title = f"Building the {recipe.title} of Firefox {tree.provenance().version}"
    if is_first:
        title += f" (the first build takes {recipe.first_build} on two cores)"
    mach.forget_moved_sources()
    mach.run(title, "build", f"-j{jobs}", **recipe.variables)
    return mach


def _keep(recipe: Recipe, mach: Mach, folder: Path) -> None:
    partial = folder.with_name(store.PARTIAL)
    files.remove(partial)
    partial.mkdir(parents=True)
    recipe.collect(mach, partial)
    if recipe.users:
        shutil.copy(mach.mozconfig, partial / RECORD)
    store.use(partial)
    partial.rename(folder)
    store.drop_unused(folder.parent)
