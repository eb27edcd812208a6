"""The rule that only loopback goes without TLS, and the certificate's files."""

import pytest

from specmonkey.errors import UserError
from specmonkey.lab.transport.certificates import (
    load_credentials,
    make_credentials,
    save_credentials,
)
from specmonkey.lab.transport.options import is_exposed, parse_address


@pytest.mark.parametrize(
    ("typed", "certified", "expected"),
    [
        (" TLS://Lab.example:9000/ ", True, "tls://lab.example:9000"),
        ("192.0.2.1", True, "tls://192.0.2.1:8786"),
        ("localhost:9000", False, "tcp://localhost:9000"),
        ("tcp://[::1]:9000", False, "tcp://[::1]:9000"),
    ],
)
def test_an_address_is_read_as_it_is_typed(typed, certified, expected):
    assert str(parse_address(typed, certified=certified)) == expected
    assert not is_exposed(expected)


@pytest.mark.parametrize("host", ["192.0.2.1", "0.0.0.0", "[::]", "127.0.0.1.example", "0"])
def test_off_loopback_nothing_goes_without_tls(host):
    for typed in (host, f"tcp://{host}:1", f"tls://{host}:1"):
        with pytest.raises(UserError, match="needs TLS"):
            parse_address(typed, certified=False)
    with pytest.raises(UserError, match="not encrypted"):
        parse_address(f"tcp://{host}:1", certified=True)
    assert is_exposed(f"tcp://{host}:1")


@pytest.mark.parametrize("typed", ["", ":8786", "ws://a", "a:b", "a:70000", "a/b", "u@a", "[::1"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(UserError, match="not an address"):
        parse_address(typed, certified=True)


@pytest.fixture
def certs(tmp_path):
    save_credentials(make_credentials(), tmp_path / "certs")
    return tmp_path / "certs"


def test_a_key_is_private_and_never_overwritten(certs):
    assert (certs / "key.pem").stat().st_mode & 0o777 == 0o600
    before = load_credentials(certs)
    with pytest.raises(UserError, match="in use"):
        save_credentials(make_credentials(), certs)
    assert load_credentials(certs) == before
    (certs / "key.pem").chmod(0o644)
    with pytest.raises(UserError, match="chmod 600"):
        load_credentials(certs)


def test_files_that_went_through_another_system_still_load(certs):
    before = load_credentials(certs)
    for path in certs.iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_credentials(certs) == before


@pytest.mark.parametrize("name", ["ca.pem", "cert.pem", "key.pem"])
@pytest.mark.parametrize("content", ["", "é", make_credentials().key], ids=["empty", "text", "key"])
def test_a_wrong_file_is_refused(certs, name, content):
    (certs / name).write_text(content)
    with pytest.raises(UserError, match="no usable certificate"):
        load_credentials(certs)
