"""Builds a product with mach, and keeps each finished one in a folder of its own.

That folder is named for the build's inputs. So finding it is all the work when nothing has
changed, and a later build never replaces the binary that a measurement is running.
"""

import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from specmonkey.build import files, packages, patching, resources, toolchain, unpack
from specmonkey.build.locking import locked
from specmonkey.build.mach import Mach
from specmonkey.build.module import Module
from specmonkey.build.packages import Requirement
from specmonkey.build.tree import Tree
from specmonkey.build.unpack import SourceTree, TreeName
from specmonkey.paths import project_dir

_KEEP_UNUSED_SECONDS = 7 * 24 * 3600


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

    def module(self) -> Module:
        return Module.load(project_dir()) if self.is_patched else Module()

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


def find(recipe: Recipe, source: Path | None = None) -> Path | None:
    """The folder of the product for the project as it is now, if that has been built."""
    tree = unpack.current_tree(source, name=recipe.tree)
    if tree and (folder := _folder(recipe, tree, recipe.module())).exists():
        folder.touch()
        return folder
    return None


def prepare_host(recipe: Recipe, source: Path | None) -> None:
    """Installs what is missing, or names it in one line, before the long download."""
    if source is None and not unpack.find_tree(name=recipe.tree).is_ready():
        resources.check_cpu()
        resources.build_jobs(recipe.largest_job)
        packages.ensure(recipe.requirements)


def ensure(recipe: Recipe, source: Path | None) -> Product:
    """The product for the project as it is now, built first if need be."""
    module = recipe.module()
    prepare_host(recipe, source)
    tree = unpack.ensure_tree(source, name=recipe.tree)

    folder = _folder(recipe, tree, module)
    if not (folder.exists() and tree.is_as_applied(module.digest())):
        with locked(tree.folder):
            patching.apply(tree, module)
            if not folder.exists():
                _keep(recipe, _compile(recipe, tree), folder)
    folder.touch()
    digest = module.engine_digest() if recipe.is_patched else ""
    return Product(recipe.title, folder, unpack.describe(tree), digest)


def _folder(recipe: Recipe, tree: Tree, module: Module) -> Path:
    origin = tree.provenance()
    inputs = (origin.version, origin.fingerprint, module.engine_digest(), recipe.mozconfig())
    return tree.folder / recipe.shelf / files.digest(repr(inputs).encode())[:16]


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
    partial = folder.with_name("partial")
    if partial.exists():
        shutil.rmtree(partial)
    partial.mkdir(parents=True)
    recipe.collect(mach, partial)
    partial.rename(folder)
    for other in folder.parent.iterdir():
        if time.time() - other.stat().st_mtime > _KEEP_UNUSED_SECONDS:
            shutil.rmtree(other)
