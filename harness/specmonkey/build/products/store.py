"""The finished products of a tree. A folder's time is when a command last asked for it."""

import shutil
import subprocess
import time
from pathlib import Path

from specmonkey import files
from specmonkey.build.tree import build_dir
from specmonkey.errors import UserError

PARTIAL = "partial"
# Beside the browser's program. Its owner puts policies.json there.
DISTRIBUTION = "firefox/distribution"
_CLAIMS = "claims"
_KEEP_UNUSED_SECONDS = 7 * 24 * 3600


def finished(kind: str, trees: str = "*") -> list[Path]:
    """The last used first."""
    found = [path for path in build_dir().glob(f"trees/{trees}/{kind}/*") if path.name != PARTIAL]
    return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def use(folder: Path) -> None:
    """Marks a product as the one in use, which takes over the owner's files from the last."""
    kind, tree = folder.parent.name, folder.parents[1].name
    for last in {*finished(kind)[:1], *finished(kind, tree)[:1]}:
        if last != folder and (last / DISTRIBUTION).exists():
            _copy_newer(last / DISTRIBUTION, (folder / DISTRIBUTION).parent)
    folder.touch()


def _copy_newer(source: Path, folder: Path) -> None:
    command = ["cp", "--archive", "--update", str(source), str(folder)]
    if complaint := subprocess.run(command, capture_output=True).stderr:
        raise UserError(
            f"The policies in {source} could not be copied: {complaint.decode(errors='replace')}",
            f"Copy that folder into {folder}, and run the command again.",
        )


def keep_while(engine: Path, marker: Path) -> None:
    """If `engine` is one of our products, no build deletes it while `marker` exists."""
    trees = build_dir() / "trees"
    if engine.is_relative_to(trees) and len(parts := engine.relative_to(trees).parts) > 3:
        tree, _, product, *_ = parts
        marker = marker.absolute()
        claim = trees / tree / _CLAIMS / f"{product}-{files.digest(bytes(marker))[:16]}"
        claim.parent.mkdir(exist_ok=True)
        if not claim.is_symlink():
            claim.symlink_to(marker)


def drop_unused(parent: Path) -> None:
    for folder in parent.iterdir():
        claims = list(parent.parent.glob(f"{_CLAIMS}/{folder.name}-*"))
        is_claimed = any(claim.exists() for claim in claims)
        if time.time() - folder.stat().st_mtime > _KEEP_UNUSED_SECONDS and not is_claimed:
            shutil.rmtree(folder)
            for claim in claims:
                claim.unlink()
