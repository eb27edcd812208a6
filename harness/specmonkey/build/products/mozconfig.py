"""Turns a user's mozconfig, which is a shell script, into the plain list that we build with.

The list shows what its includes, conditions and variables came to, so it can name a product.
"""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from specmonkey import files
from specmonkey.build.products import mach
from specmonkey.errors import UserError

# As mach's own loader runs one. With `set -a`, `env` also shows what the file does not export.
_LOADER = r"""
set -e
_out=$1
topsrcdir=$2
ac_add_options() { for _each; do printf '%s\0' "$_each" >>"$_out/ac"; done; }
mk_add_options() { for _each; do printf '%s\0' "$_each" >>"$_out/mk"; done; }
set -a
. "$_out/mozconfig"
env -0 >"$_out/env"
"""
_IN_SILENCE = "a command in it was false, as a last line of the form `[ ... ] && ...` can be."
_SHELLS_OWN = re.compile(r"_.*|(OLD)?PWD|SHLVL")
_NAME = re.compile(r"(?:export\s+|--(?:(?:enable|disable|with|without)-)?)?([\w-]*)")


@dataclass(frozen=True)
class Settings:
    options: tuple[str, ...]
    make_options: tuple[str, ...]
    variables: tuple[str, ...]
    """Each as NAME=VALUE."""

    def all(self) -> tuple[str, ...]:
        return (*self.options, *self.make_options, *self.variables)

    def without(self, names: Collection[str]) -> "Settings":
        def kept(settings: Iterable[str]) -> tuple[str, ...]:
            return tuple(setting for setting in settings if name_of(setting) not in names)

        return Settings(kept(self.options), kept(self.make_options), kept(self.variables))

    def between(self, defaults: Iterable[str], fixed: Iterable[str]) -> "Settings":
        """Of two options with one name, configure takes the later."""
        return replace(self, options=(*defaults, *self.options, *fixed))

    def text(self) -> bytes:
        lines = [
            *(f"export {_assignment(variable)}" for variable in self.variables),
            *(f"mk_add_options {shlex.quote(option)}" for option in self.make_options),
            *(f"ac_add_options {shlex.quote(option)}{_content(option)}" for option in self.options),
        ]
        return os.fsencode("".join(f"{line}\n" for line in lines))


@dataclass(frozen=True)
class UserMozconfig:
    path: Path
    script: bytes
    variables: Mapping[str, str]
    """Those of `mach.TOOLCHAIN_VARIABLES` that the environment has."""

    @classmethod
    def read(cls, typed: Path) -> "UserMozconfig":
        path = typed.expanduser().resolve()
        remedy = "Give --mozconfig a text file of lines such as `ac_add_options --enable-lto`."
        try:
            script = path.read_bytes()
        except OSError as error:
            raise UserError(f"Cannot read {typed}: {error.strerror}.", remedy) from error
        if b"\0" in script:
            raise UserError(f"{typed} is not text in UTF-8.", remedy)
        script = script.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        return cls(path, script, mach.toolchain_variables())

    def evaluate(self, source: Path) -> Settings:
        """Runs it as mach would in the tree `source`."""
        before = mach.inherited_environment() | {"MOZCONFIG": str(self.path)}
        remedy = (
            "Mend it. It runs in `sh`, in the folder that holds mach, and every line must pass."
        )
        with tempfile.TemporaryDirectory(prefix="specmonkey-") as name:
            out = Path(name)
            (out / "mozconfig").write_bytes(self.script)
            command: list[str | Path] = ["sh", "-c", _LOADER, self.path, out, source]
            env = {**before, **self.variables}
            done = subprocess.run(command, capture_output=True, cwd=source, env=env)
            if done.returncode:
                said = done.stderr.decode(errors="replace").replace(f"{out}/mozconfig: ", "")
                raise UserError(f"{self.path} failed: {said.strip() or _IN_SILENCE}", remedy)
            options, make_options, after = (_entries(out / part) for part in ("ac", "mk", "env"))
        if not after:
            raise UserError(f"{self.path} exits before its end.", remedy)
        variables = (
            entry
            for entry in sorted(after)
            for variable, _, value in [entry.partition("=")]
            if before.get(variable) != value and not _SHELLS_OWN.fullmatch(variable)
        )
        return Settings(options, make_options, tuple(variables))


def name_of(setting: str) -> str:
    """`lto` for both `--enable-lto=thin` and `--disable-lto`, and `CC` for `CC=gcc`."""
    match = _NAME.match(setting.strip())
    return match[1] if match else ""


def unknown_to_engine(settings: Settings, source: Path) -> set[str]:
    """The names of the options, such as the browser's, that would stop a build of js/ alone."""
    options = [option for option in settings.options if option.startswith("--")]
    # With --help, configure names every unknown option. Any other fault is left to the build.
    command = ["sh", str(source / "js/src/configure"), "--help", *options]
    env = mach.inherited_environment() | {"PYTHONDONTWRITEBYTECODE": "1"}
    with tempfile.TemporaryDirectory(prefix="specmonkey-") as scratch:
        said = subprocess.run(command, capture_output=True, cwd=scratch, env=env).stderr
    return set(map(name_of, re.findall(r"Unknown option: (\S+)", os.fsdecode(said))))


def _entries(file: Path) -> tuple[str, ...]:
    return tuple(filter(None, os.fsdecode(files.read(file) or b"").split("\0")))


def _assignment(variable: str) -> str:
    name, _, value = variable.partition("=")
    # What a file adds to PATH must not tie the product to the rest of it.
    inherited = os.environ.get(name) if name == "PATH" else None
    parts = value.split(inherited) if inherited else [value]
    return f"{name}=" + f'"${name}"'.join(map(shlex.quote, parts))


def _content(option: str) -> str:
    """So that a new API key or PGO profile, at the old path, gives a new product."""
    path = Path(option.partition("=")[2])
    content = files.read(path) if path.is_absolute() else None
    return "" if content is None else f"  # sha256 {files.digest(content)}"
