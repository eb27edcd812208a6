"""Finds system tools, and installs the missing ones or says how to."""

import os
import platform
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from specmonkey.build import progress
from specmonkey.build.locking import locked
from specmonkey.errors import UserError
from specmonkey.paths import cache_dir

LLVM_BIN = "/usr/lib/llvm-19/bin"
_PACKAGED_BIN = "/usr/bin"


def has_apt() -> bool:
    return shutil.which("apt-get") is not None


def search_path() -> str:
    return os.pathsep.join([LLVM_BIN, os.environ.get("PATH", os.defpath)])


@dataclass(frozen=True)
class Tool:
    program: str
    packages: tuple[str, ...]
    """Debian's packages for it, best first: releases differ in which of them they have."""
    minimum: tuple[int, ...] = ()
    elsewhere: str | None = None
    """The program's name on a Linux that is not Debian, if that differs."""

    def find(self) -> Path | None:
        found = [shutil.which(self.program, path=search_path())]
        if self.minimum:
            # An old copy on PATH, such as rustup's, must not hide the packaged one.
            found.append(shutil.which(self.program, path=_PACKAGED_BIN))
        if self.elsewhere and not has_apt():
            found.append(shutil.which(self.elsewhere))
        return next((Path(path) for path in found if path and self._is_recent(path)), None)

    def is_present(self) -> bool:
        return self.find() is not None

    def _is_recent(self, path: str) -> bool:
        if not self.minimum:
            return True
        version = re.search(r"\d+(\.\d+)+", output(path, "--version"))
        return version is not None and tuple(map(int, version[0].split("."))) >= self.minimum

    def __str__(self) -> str:
        name = self.program if has_apt() else self.elsewhere or self.program
        return f"{name} {'.'.join(map(str, self.minimum))} or later" if self.minimum else name


@dataclass(frozen=True)
class Library:
    """Files with no program to look for. Without apt, it falls to configure to miss them."""

    packages: tuple[str, ...]

    def is_present(self) -> bool:
        return not has_apt() or any(
            output("dpkg-query", "-W", "-f=${db:Status-Status}", package).startswith("installed")
            for package in self.packages
        )

    def __str__(self) -> str:
        return self.packages[0]


Requirement = Tool | Library

FIREFOX = Tool("firefox-esr", ("firefox-esr",), elsewhere="firefox")
GIT = Tool("git", ("git",))
NODE = Tool("node", ("nodejs",), minimum=(18, 6))
NPM = Tool("npm", ("npm",))
PATCH = Tool("patch", ("patch",))
QEMU_USER = Tool("qemu-x86_64", ("qemu-user",))
STRACE = Tool("strace", ("strace",))
UNPACKERS = (Tool("tar", ("tar",)), Tool("xz", ("xz-utils",)))


def ensure_tool(tool: Tool) -> Path:
    ensure([tool])
    path = tool.find()
    assert path is not None
    return path


def missing(requirements: Iterable[Requirement]) -> list[Requirement]:
    return [requirement for requirement in requirements if not requirement.is_present()]


def ensure(requirements: Iterable[Requirement]) -> None:
    """Installs what is missing when root. Otherwise the error offers the line that does."""
    lacking = missing(requirements)
    if not lacking:
        return
    if not has_apt() or os.geteuid() != 0 or _security_source(lacking):
        raise UserError(f"Missing on this machine: {names(lacking)}.", remedy(lacking))
    _install(lacking)
    if lacking := missing(lacking):
        raise UserError(
            f"This distribution's packages do not provide {names(lacking)}.",
            "Enable its security updates, or put a recent release on PATH (Rust: rustup.rs).",
        )


def names(requirements: Iterable[Requirement]) -> str:
    return ", ".join(map(str, requirements))


def remedy(lacking: list[Requirement]) -> str:
    if not has_apt():
        return "Install them with your package manager, so that they are on PATH."
    sudo = "" if os.geteuid() == 0 else "sudo "
    steps = [f"{sudo}apt-get update", f"{sudo}apt-get install {' '.join(_packages(lacking))}"]
    if source := _security_source(lacking):
        file = "/etc/apt/sources.list.d/security.list"
        steps.insert(0, f"echo {shlex.quote(source)} | {sudo}tee {file}")
        return f"They come with Debian's security updates. Run: {' && '.join(steps)}"
    return f"Run: {' && '.join(steps)}"


def _security_source(lacking: list[Requirement]) -> str | None:
    """The apt source to add, if a stable Debian needs it: without it, "-web" packages are old."""
    if not any(requirement.packages[0].endswith("-web") for requirement in lacking):
        return None
    system = platform.freedesktop_os_release()
    if system["ID"] != "debian" or "VERSION_ID" not in system:
        return None
    suite = system["VERSION_CODENAME"]
    query = ("indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)")
    mirrors = dict(re.findall(r"(\S+) (\S+)/", output("apt-get", *query)))
    if suite not in mirrors or f"{suite}-security" in mirrors:
        return None
    return f"deb {mirrors[suite]}-security {suite}-security main"


def _install(lacking: list[Requirement]) -> None:
    folder = cache_dir() / "apt"
    log = folder / "install.log"
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    with locked(folder):
        # One broken third-party source fails the update, and need not stop the install.
        progress.run("Updating the package lists", ["apt-get", "update"], log, env=env)
        packages = _packages(lacking)
        # --no-remove: rustc-web conflicts with rustc, which is the owner's to give up.
        command = ["apt-get", "install", "--yes", "--no-install-recommends", "--no-remove"]
        command += ["-o", "DPkg::Lock::Timeout=300", *packages]
        if progress.run(f"Installing {' '.join(packages)}", command, log, env=env):
            raise UserError(f"apt-get failed:\n{progress.tail(log)}", remedy(lacking))


def _packages(requirements: list[Requirement]) -> list[str]:
    chosen = (next(filter(_is_offered, r.packages), r.packages[0]) for r in requirements)
    return list(dict.fromkeys(chosen))


def _is_offered(package: str) -> bool:
    return re.search(r"Candidate: \d", output("apt-cache", "policy", package)) is not None


def output(*command: str, cwd: Path | None = None) -> str:
    """What a tool prints, in the language that we parse."""
    env = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(command, capture_output=True, text=True, env=env, cwd=cwd).stdout


def run(command: Sequence[str | Path], failure: str, remedy: str, **options: Any) -> bytes:
    """What a tool prints. If it fails, the error has `failure` and then the tool's own words."""
    done = subprocess.run(command, capture_output=True, **options)
    if done.returncode:
        raise UserError(failure + done.stderr.decode(errors="replace").strip(), remedy)
    return bytes(done.stdout)
