"""What tests need of the machine. One that lacks it skips, and says how to get it.

No test installs anything. `tools/test` does, by running this file.
"""

import sys
from pathlib import Path

import pytest

from specmonkey.build import packages
from specmonkey.build.products import mach
from specmonkey.errors import UserError
from specmonkey.host import speculation

IP = packages.Tool("ip", ("iproute2",))
SSHD = packages.Tool("/usr/sbin/sshd", ("openssh-server",))
SSBD_REMEDY = "use a host that lets each process choose, as `specmonkey doctor` tells"

needs_ssbd = pytest.mark.skipif(
    bool(speculation.why_fixed("store_bypass")), reason=f"SSBD cannot be toggled: {SSBD_REMEDY}"
)


def need_tool(tool):
    return tool.find() or pytest.skip(f"{tool} is missing. {packages.remedy([tool])}")


def _install(*, sshd):
    tools = [packages.FIREFOX, packages.NPM, packages.PATCH, packages.QEMU_USER, packages.STRACE]
    if sshd and not SSHD.is_present() and Path("/run/systemd/system").exists():
        print("openssh-server is not installed, since systemd would then open port 22.")
    elif sshd:
        tools.append(SSHD)
    packages.ensure([*mach.REQUIREMENTS, IP, *tools])


if __name__ == "__main__":
    try:
        _install(sshd="--install-sshd" in sys.argv)
    except UserError as error:
        sys.exit(str(error))
