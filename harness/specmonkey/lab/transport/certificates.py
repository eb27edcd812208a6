"""The certificate by which the members of one lab know each other.

All share one. Dask lets any member run code on every other, so separate ones would guard nothing.
"""

import os
import shlex
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from distributed.security import Security
from pydantic import BaseModel, Field

from specmonkey.errors import UserError
from specmonkey.files import is_in_use

VALID_DAYS = 365

_FILES = {"authority": "ca.pem", "certificate": "cert.pem", "key": "key.pem"}
_MAX_BYTES = 2**20
_REMEDY = "Give --certs a copy of the folder that `specmonkey lab certs DIR` made."


class Credentials(BaseModel, frozen=True):
    """Each as PEM text."""

    authority: str
    certificate: str
    key: str = Field(repr=False)

    def security(self) -> Security:
        """Dask would write a key that it is given as text to a file that it does not protect."""
        certificate, key = _in_memory(self.certificate), _in_memory(self.key)
        files = {
            f"tls_{role}_{kind}": path
            for role in ("client", "scheduler", "worker")
            for kind, path in (("cert", certificate), ("key", key))
        }
        files["tls_ca_file"] = _in_memory(self.authority)
        return Security(require_encryption=True, **files)  # type: ignore[no-untyped-call]


def _in_memory(text: str) -> str:
    """A path that lasts as long as this process. Its children do not inherit it."""
    descriptor = os.memfd_create("pem")
    os.fchmod(descriptor, 0o600)
    os.write(descriptor, text.encode())
    return f"/proc/self/fd/{descriptor}"


def make_credentials() -> Credentials:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "specmonkey lab")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        # Another host's clock may be behind.
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=VALID_DAYS))
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
        .decode()
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return Credentials(authority=certificate, certificate=certificate, key=private.decode())


def save_credentials(credentials: Credentials, folder: Path) -> None:
    if is_in_use(folder):
        raise UserError(f"{folder} is in use already.", "Give a new or empty folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for field, name in _FILES.items():
        with open(folder / name, "x", opener=lambda p, flags: os.open(p, flags, 0o600)) as file:
            file.write(getattr(credentials, field))


def load_credentials(folder: Path) -> Credentials:
    key = folder / _FILES["key"]
    try:
        credentials = Credentials(**{field: _read(folder / name) for field, name in _FILES.items()})
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(cadata=credentials.authority)
        # An empty password, so that an encrypted key is an error and not a prompt.
        context.load_cert_chain(
            _in_memory(credentials.certificate), _in_memory(credentials.key), password=""
        )
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"{folder} holds no usable certificate and key: {error}", _REMEDY
        ) from error
    if key.stat().st_mode & 0o077:
        raise UserError(
            f"Other users have access to {key}, and with it could run code on every host.",
            f"Run: chmod 600 {shlex.quote(str(key))}",
        )
    return credentials


def load_security(folder: Path | None) -> Security | None:
    return load_credentials(folder.expanduser()).security() if folder else None


def _read(path: Path) -> str:
    if path.stat().st_size > _MAX_BYTES:
        raise ValueError(f"{path.name} is larger than 1 MiB")
    return path.read_text(encoding="utf-8-sig")
