"""Runs Firefox's build system, at the lowest priority, with the tools that it needs."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from specmonkey.build import packages, progress
from specmonkey.build.packages import Library, Requirement, Tool
from specmonkey.build.tree import Tree, build_dir
from specmonkey.errors import UserError

CC = Tool("clang-19", ("clang-19",), elsewhere="clang")
CXX = Tool("clang++-19", ("clang-19",), elsewhere="clang++")

# Debian's stable releases keep recent Rust tools in "-web" packages, for Firefox's sake.
_CHOSEN_BY_VARIABLE = {
    "CC": CC,
    "CXX": CXX,
    "RUSTC": Tool("rustc", ("rustc-web", "rustc"), minimum=(1, 90)),
    "CARGO": Tool("cargo", ("cargo-web", "cargo"), minimum=(1, 90)),
    "CBINDGEN": Tool("cbindgen", ("cbindgen-web", "cbindgen"), minimum=(0, 29, 4)),
}

REQUIREMENTS: tuple[Requirement, ...] = (
    *_CHOSEN_BY_VARIABLE.values(),
    Tool("ld.lld-19", ("lld-19",), elsewhere="ld.lld"),
    Tool("llvm-objdump-19", ("llvm-19",), elsewhere="llvm-objdump"),
    Tool("make", ("make",)),
    Tool("m4", ("m4",)),
    Tool("pkg-config", ("pkg-config",)),
    Tool("ccache", ("ccache",)),
    Tool("python3", ("python3",)),
    Tool("flock", ("util-linux",)),
    Library(("libclang-19-dev",)),
    Library(("zlib1g-dev",)),
    packages.GIT,
    *packages.UNPACKERS,
)

# They reach a build only as lines of a user's mozconfig, which names the product.
TOOLCHAIN_VARIABLES = (
    *("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS"),
    *_CHOSEN_BY_VARIABLE,
)
# These would change the engine, or where it is built, and leave no trace in a run's record.
_IGNORED_VARIABLES = {*TOOLCHAIN_VARIABLES, "MAKEFLAGS", "CARGO_TARGET_DIR", "PYTHONPATH"}


@dataclass(frozen=True)
class Mach:
    tree: Tree
    name: str
    """Of the product, which has options and objects of its own."""
    has_users_compiler: bool = False
    """If so, the mozconfig names it, or configure finds it."""

    @property
    def mozconfig(self) -> Path:
        return self.tree.folder / f"mozconfig-{self.name}"

    @property
    def objects(self) -> Path:
        return self.tree.folder / f"obj-{self.name}"

    def forget_moved_sources(self) -> None:
        """make stops at an object whose recorded source is gone, though a new one has its name."""
        for record in self.objects.glob("js/src/**/.deps/*.o.pp"):
            folder = record.parent.parent
            source = re.match(r"\S+:[\s\\]*(\S+)", record.read_text())
            if source and not (folder / source[1]).exists():
                (folder / record.stem).unlink(missing_ok=True)
                record.unlink()

    def run(self, title: str, *arguments: str, **variables: str) -> None:
        log = self.tree.folder / "build.log"
        # mach has a lock of its own, since it outlives us and our lock if we alone are killed.
        command = ["flock", str(self.tree.folder / "mach.lock"), "./mach", *arguments]
        env = _environment(self) | variables
        if progress.run(title, command, log, cwd=self.tree.source, env=env):
            raise UserError(
                f"The build failed:\n{_first_errors(log)}",
                f"The whole log is {log}. Mend the cause and run the command again: it resumes.",
            )


def toolchain_variables() -> dict[str, str]:
    return {name: value for name in TOOLCHAIN_VARIABLES if (value := os.environ.get(name))}


def inherited_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name not in _IGNORED_VARIABLES and not name.startswith("MOZ_")
    }


def _environment(mach: Mach) -> dict[str, str]:
    users_first = os.pathsep.join([os.environ.get("PATH", os.defpath), packages.LLVM_BIN])
    env = inherited_environment() | {
        "PATH": users_first if mach.has_users_compiler else packages.search_path(),
        "MOZCONFIG": str(mach.mozconfig),
        "MOZ_OBJDIR": str(mach.objects),
        "MOZBUILD_STATE_PATH": str(build_dir() / "mozbuild"),
        "MACH_BUILD_PYTHON_NATIVE_PACKAGE_SOURCE": "none",
        "DISABLE_TELEMETRY": "1",
        # All trees have one layout, so with relative paths they share compiled objects.
        "CCACHE_BASEDIR": str(mach.tree.folder),
        "CCACHE_NOHASHDIR": "1",
    }
    # A heap that grows by huge pages saves clang about 7% of its time in a virtual machine.
    env.setdefault("GLIBC_TUNABLES", f"glibc.malloc.hugetlb=1:glibc.malloc.top_pad={64 * 2**20}")
    for variable, tool in _CHOSEN_BY_VARIABLE.items():
        if mach.has_users_compiler and tool in (CC, CXX):
            continue
        path = packages.ensure_tool(tool)
        if shutil.which(path.name, path=env["PATH"]) != str(path):
            env[variable] = str(path)
        elif variable in ("CC", "CXX"):
            env[variable] = path.name
    return env


def _first_errors(log: Path) -> str:
    """In a parallel build the error is often far from the log's end."""
    lines = log.read_text(errors="replace").splitlines()
    first = next((i for i, line in enumerate(lines) if " error: " in line.lower()), None)
    return progress.tail(log) if first is None else "\n".join(lines[first : first + 15])
