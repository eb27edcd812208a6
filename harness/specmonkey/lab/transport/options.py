"""Where a run's workers are, from what the user typed: here, over SSH, or at a scheduler.

Only loopback may go without TLS.
"""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel

from specmonkey.errors import UserError
from specmonkey.printable import one_line

DEFAULT_PORT = 8786
LOOPBACK = "127.0.0.1"
MAX_HOSTS = 200
_MAX_BYTES = 2**20

_HOST = re.compile(r"[\w.:%-]{1,253}", re.ASCII)
# No part may start with a hyphen, which ssh would take for an option.
_SSH_HOST = re.compile(
    r"""(?:ssh://)?
    (?:(?P<user>\w[\w.@-]{0,99})@)?
    (?:(?P<name>\w[\w.-]{0,252}) | \[(?P<bracketed>[0-9a-f:][\w:.%]{1,60})\])
    (?::(?P<port>[0-9]{1,5}))?/?""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_BARE_IPV6 = re.compile(r"(.*@)?((?:[0-9a-f]*:){2,7}[0-9a-f]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool = True

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'tls' if self.tls else 'tcp'}://{host}:{self.port}"


class SshHost(BaseModel, frozen=True):
    host: str
    user: str | None = None
    port: int | None = None

    @property
    def name(self) -> str:
        """What the comparison calls it. The user is left out, since runs get published."""
        host = self.host.lower()
        return f"{host}-{self.port}" if self.port not in (None, 22) else host


class ClusterOptions(BaseModel, frozen=True):
    """With no hosts and no scheduler, it is this machine."""

    hosts: list[SshHost] = []
    ssh_config: Path | None = None
    # How a host's shell starts specmonkey.
    remote_program: str = "specmonkey"

    scheduler: Address | None = None
    certs: Path | None = None
    # How many hosts to wait for at the scheduler.
    expect: int = 1

    # How long a lost or expected host is waited for, in seconds.
    wait: float = 120
    stand_ins: bool = True

    def remedy(self, *, is_short_of_hosts: bool) -> str:
        """For a run in which no host measured anything."""
        if self.hosts:
            return (
                "Each host needs an SSH login without a prompt, and specmonkey with its `lab` "
                "extra. If that is not on the host's PATH, give --remote-program."
            )
        if is_short_of_hosts:
            certs = " --certs DIR" if self.certs else ""
            return f"On each host, run: specmonkey lab worker {self.scheduler}{certs}"
        return "Mend that, and run the command again."


def choose_cluster(
    earlier: ClusterOptions,
    *,
    hosts: Sequence[str],
    host_file: Path | None,
    scheduler: str | None,
    **given: object,
) -> ClusterOptions:
    """`earlier`, with these in place of its own. `given` are its other fields, or None to keep."""
    if scheduler is not None and (hosts or host_file):
        raise UserError("Both a scheduler and SSH hosts are given.", "Give one or the other.")
    changes = {name: value for name, value in given.items() if value is not None}
    if hosts or host_file:
        changes |= {"hosts": read_hosts(hosts, host_file and host_file.expanduser())}
        changes |= {"scheduler": None}
    elif scheduler is not None:
        address = parse_address(scheduler, certified=bool(changes.get("certs", earlier.certs)))
        changes |= {"hosts": [], "scheduler": address}
    chosen = earlier.model_copy(update=changes)
    if (given["certs"] or given["expect"]) and not chosen.scheduler:
        raise UserError(
            "--certs and --expect are for --scheduler. Other runs make a certificate of their own.",
            "Give --scheduler too, or leave them out.",
        )
    if (given["ssh_config"] or given["remote_program"]) and not chosen.hosts:
        raise UserError(
            "--ssh-config and --remote-program are for hosts that are reached over SSH.",
            "Give --hosts or --host-file too, or leave them out.",
        )
    if chosen.hosts and chosen.ssh_config and not chosen.ssh_config.exists():
        raise UserError(f"There is no file {chosen.ssh_config}.", "Check the path of --ssh-config.")
    return chosen


def _is_loopback(host: str) -> bool:
    """No name is looked up: what it stands for may change before it is used."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def parse_address(typed: str, *, certified: bool) -> Address:
    """`[tls://]HOST[:PORT]`. Without a certificate, only loopback is allowed."""
    text = typed.strip().rstrip("/")
    malformed = UserError(
        f"'{one_line(typed)[:100]}' is not an address.",
        f"Write it as tls://HOST:PORT, such as tls://192.0.2.1:{DEFAULT_PORT}.",
    )
    try:
        url = urlsplit(text if "://" in text else f"//{text}")
        host, port = url.hostname or "", DEFAULT_PORT if url.port is None else url.port
    except ValueError as error:
        raise malformed from error
    more = url.path or url.query or url.fragment or "@" in url.netloc
    if more or url.scheme not in ("", "tcp", "tls") or not _HOST.fullmatch(host):
        raise malformed
    if not certified and (url.scheme == "tls" or not _is_loopback(host)):
        raise UserError(
            f"{text} needs TLS with a certificate: whoever can reach a Dask port can run code.",
            "Make one with `specmonkey lab certs DIR`, and give --certs DIR on every machine.",
        )
    if certified and url.scheme == "tcp":
        raise UserError(
            f"{text} is not encrypted, yet --certs is given.", "Write tls:// for tcp://."
        )
    return Address(host, port, tls=certified)


def is_exposed(dask_address: str) -> bool:
    url = urlsplit(dask_address)
    return url.scheme != "tls" and not _is_loopback(url.hostname or "")


def read_hosts(options: Sequence[str], file: Path | None) -> list[SshHost]:
    """One for each machine, in the order given."""
    entries = [(word, "--hosts") for text in options for word in re.findall(r"[^\s,]+", text)]
    entries += _entries_in(file) if file else []
    hosts: dict[str, SshHost] = {}
    for text, place in entries:
        host = _parse_ssh_host(text, place)
        if hosts.setdefault(host.name, host).user != host.user:
            raise UserError(f"{host.name} is listed with two users.", "List each host once.")
        if len(hosts) > MAX_HOSTS:
            raise UserError(f"More than {MAX_HOSTS} hosts are listed.", "Make several runs of it.")
    if not hosts:
        raise UserError(f"{file or '--hosts'} names no host.", "List at least one.")
    return list(hosts.values())


def _entries_in(file: Path) -> list[tuple[str, str]]:
    remedy = "Give --host-file a UTF-8 text file with one host on each line."
    try:
        with file.open("rb") as opened:
            data = opened.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise UserError(f"{file} is larger than 1 MiB.", remedy)
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.", remedy) from error
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{file} is not UTF-8.", remedy) from error
    return [
        (entry, f"line {number} of {file}")
        for number, line in enumerate(text.splitlines(), 1)
        for cell in line.partition("#")[0].split(",")
        if (entry := cell.strip().strip("\"'"))
    ]


def _parse_ssh_host(text: str, place: str) -> SshHost:
    bare = _BARE_IPV6.fullmatch(text[:200])
    found = _SSH_HOST.fullmatch(f"{bare[1] or ''}[{bare[2]}]" if bare else text)
    port = int(found["port"]) if found and found["port"] else None
    if not found or not (port is None or 0 < port < 2**16):
        raise UserError(
            f"'{one_line(text[:100])}' in {place} is not a host.",
            "Write [USER@]HOST[:PORT] and no more. Other settings belong in ssh's configuration.",
        )
    return SshHost(host=found["name"] or found["bracketed"], user=found["user"], port=port)
