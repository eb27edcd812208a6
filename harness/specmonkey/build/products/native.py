"""Compiles our small C programs, and keeps each at a path that is named for its inputs."""

from collections.abc import Sequence
from pathlib import Path

from specmonkey.build import packages
from specmonkey.build.locking import locked
from specmonkey.build.products.mach import CC
from specmonkey.files import digest_files
from specmonkey.paths import cache_dir

# Static, so that a copy runs on another host, and no dynamic linker's work is timed.
_FLAGS = ("-std=gnu11", "-O2", "-Wall", "-pthread", "-static")


def ensure_program(name: str, sources: Sequence[Path]) -> Path:
    """`sources` holds the headers too, so that a change to one gives a new program."""
    program = cache_dir() / "programs" / digest_files(sources, *_FLAGS)[:16] / name
    with locked(program.parent):
        if not program.exists():
            _compile([path for path in sources if path.suffix != ".h"], program)
    return program


def _compile(sources: Sequence[Path], program: Path) -> None:
    partial = program.with_name("partial")
    packages.run(
        [packages.ensure_tool(CC), *_FLAGS, *sources, "-o", partial],
        f"{program.name} does not compile:\n",
        "Correct the source, or install the C library's headers and static archive.",
    )
    partial.replace(program)
