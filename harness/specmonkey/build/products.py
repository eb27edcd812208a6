"""Builds a product with mach, and keeps each finished one in a folder of its own.

That folder is named for the build's inputs. So finding it is all the work when nothing has
changed, and a later build never replaces the binary that a measurement is running.
"""

import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey.build import (
    files,
    packages,
    patching,
    progress,
    resources,
    shelves,
    toolchain,
    unpack,
)
from specmonkey.build.locking import locked
from specmonkey.build.mach import Mach
from specmonkey.build.module import Module
from specmonkey.build.packages import Requirement
from specmonkey.build.source import edits, freshness
from specmonkey.build.tree import Tree
from specmonkey.build.unpack import SourceTree, TreeName
from specmonkey.errors import UserError
from specmonkey.paths import project_dir


@dataclass(frozen=True)
class Recipe:
    name: str
    """Of its file in `tools/mozconfigs`, and of its object folder."""
    title: str
    shelf: str
    """The tree's folder for finished ones."""
    collect: Callable[[Mach, Path], None]
    """Fills an empty folder from a build that has ended."""
    tree: TreeName = "patched"
    first_build: str = "20 to 40 minutes"
    requirements: tuple[Requirement, ...] = toolchain.REQUIREMENTS
    disk: int = resources.DISK_FOR_BUILD
    largest_job: int = resources.MEMORY_PER_JOB
    variables: Mapping[str, str] = field(default_factory=dict)
    """For mach. They must not change the product, whose folder is not named for them."""

    @property
    def is_patched(self) -> bool:
        return self.tree != "unpatched"

    @property
    def command(self) -> str:
        target = "shell --debug" if self.name == "debug" else self.name
        return f"specmonkey build {target}{'' if self.is_patched else ' --unpatched'}"

    def module(self) -> Module:
        return unpack.module_for(self.tree)

    def mozconfig(self) -> bytes:
        options = (project_dir() / "tools/mozconfigs" / self.name).read_bytes()
        return options + (b"ac_add_options --enable-specmonkey\n" if self.is_patched else b"")


@dataclass(frozen=True)
class Product:
    title: str
    path: Path
    source: SourceTree
    patches_digest: str
    """SHA-256 of our files and patches, tests and headers aside. Empty when unpatched."""
    version: str
    """Its own. The source may have moved on."""


def find(recipe: Recipe, source: Path | None = None) -> Path | None:
    """The folder of the product for the project as it is now, if that has been built."""
    tree = unpack.current_tree(source, name=recipe.tree)
    if tree and (built := _newest_built(recipe, tree, recipe.module())):
        shelves.use(built.path)
        return built.path
    return None


def require(recipe: Recipe, source: Path | None) -> Path:
    """For a command that must not start this build unasked."""
    if folder := find(recipe, source):
        return folder
    command = recipe.command + (f" --source {shlex.quote(str(source))}" if source else "")
    raise UserError(
        f"The {recipe.title} has not been built with the patches as they now are.",
        f"Run `{command}`. The first build takes {recipe.first_build}.",
    )


def lag(recipe: Recipe) -> str | None:
    """Says that the product of a download is behind Firefox's releases, if it is."""
    tree = unpack.find_tree(name=recipe.tree)
    if not (tree.is_ready() and (tree.folder / recipe.shelf).exists()):
        return None
    built = _newest_built(recipe, tree, recipe.module())
    reason = freshness.lag(built.version if built else tree.provenance().version, tree)
    return reason and f"{recipe.title} {reason}"


def warn_of_lag(recipe: Recipe, source: Path | None) -> None:
    if source is None and (reason := lag(recipe)):
        progress.say(f"warning: this {reason}. For security fixes, run `{recipe.command}`.")


def prepare_host(recipe: Recipe, source: Path | None) -> None:
    """Installs what is missing, or names it in one line, before the long download."""
    if source is None and not unpack.find_tree(name=recipe.tree).is_ready():
        resources.check_cpu()
        resources.build_jobs(recipe.largest_job)
        packages.ensure(recipe.requirements)


def ensure(recipe: Recipe, source: Path | None, *, update: bool = False) -> Product:
    """The product for the project as it is now, built first if need be.

    With `update`, it is of the newest point release. Without, one of an earlier release will do.
    """
    module = recipe.module()
    prepare_host(recipe, source)
    if update and source is None:
        tree = unpack.newest_tree(recipe.tree)
    else:
        tree = unpack.ensure_tree(source, name=recipe.tree)

    def wanted() -> Product:
        built = None if update else _newest_built(recipe, tree, module)
        return built or _product(recipe, tree, module, tree.provenance().version)

    product = wanted() if tree.is_ready() else None
    if not (product and product.path.exists() and tree.is_as_applied(module.digest())):
        with locked(tree.folder):
            product = wanted()
            patching.apply(tree, module)
            if not product.path.exists():
                _keep(recipe, _compile(recipe, tree), product.path)
                edits.put_back(tree)
    shelves.use(product.path)
    return product


def _newest_built(recipe: Recipe, tree: Tree, module: Module) -> Product | None:
    candidates = (_product(recipe, tree, module, version) for version in tree.versions())
    return next((product for product in candidates if product.path.exists()), None)


def _product(recipe: Recipe, tree: Tree, module: Module, version: str) -> Product:
    digest = module.engine_digest()
    inputs = (version, tree.provenance().fingerprint, digest, recipe.mozconfig())
    folder = tree.folder / recipe.shelf / files.digest(repr(inputs).encode())[:16]
    patches = digest if recipe.is_patched else ""
    return Product(recipe.title, folder, unpack.describe(tree), patches, version)


def _compile(recipe: Recipe, tree: Tree) -> Mach:
    build = tree.build(recipe.name)
    is_first = not build.objects.exists()
    resources.check_cpu()
    packages.ensure(recipe.requirements)
    # A build that resumes already has some of its files.
    disk = recipe.disk if is_first else resources.DISK_FOR_BUILD
    resources.require_disk(tree.folder, disk, "The build")
    jobs = resources.build_jobs(recipe.largest_job)
    files.write(build.mozconfig, recipe.mozconfig())
    title = f"Building the {recipe.title} of Firefox {tree.provenance().version}"
    if is_first:
        title += f" (the first build takes {recipe.first_build} on two cores)"
    mach = Mach(tree, build)
    mach.run(title, "build", f"-j{jobs}", **recipe.variables)
    return mach


def _keep(recipe: Recipe, mach: Mach, folder: Path) -> None:
    partial = folder.with_name(shelves.PARTIAL)
    if partial.exists():
        shutil.rmtree(partial)
    partial.mkdir(parents=True)
    recipe.collect(mach, partial)
    shelves.use(partial)
    partial.rename(folder)
    shelves.drop_unused(folder.parent)
