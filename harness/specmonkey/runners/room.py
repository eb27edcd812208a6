"""Tells a full disk from a workload's own fault. A test that met one is run again on resume."""

import errno
import os
from pathlib import Path

# A workload may remove its unfinished output as it fails, so a disk this near to full is full.
_FULL_BYTES = 32 * 2**20
_FULL_SHARE = 0.05


def check_room(folder: Path, said: str) -> None:
    """Raises OSError if a workload that failed in `folder`, saying that, had run out of space."""
    lines = [line.strip()[:300] for line in said.strip().splitlines()]
    # Its own words may tell of another disk, or of a quota.
    for line in lines:
        for number in (errno.ENOSPC, errno.EDQUOT):
            if os.strerror(number).lower() in line.lower():
                raise OSError(number, line)
    if folder.exists() and _is_full(folder):
        last_words = f" (the workload said: {lines[-1]})" if lines else ""
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC) + last_words, str(folder))


def _is_full(folder: Path) -> bool:
    disk = os.statvfs(folder)
    if disk.f_flag & os.ST_RDONLY:
        return False
    # Some file systems count no blocks, or no inodes.
    least_blocks = min(_FULL_BYTES / disk.f_frsize, _FULL_SHARE * disk.f_blocks)
    return disk.f_bavail < least_blocks or (disk.f_files > 0 and disk.f_favail == 0)
