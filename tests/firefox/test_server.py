"""The server gives out the workload's folder, and nothing else."""

import contextlib
from http.client import HTTPConnection

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.runners.firefox.server import serve


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    root = outside / "root"
    for folder in ("app", "bare", "linked"):
        (root / folder).mkdir(parents=True)
    (outside / "private.txt").write_text("private")
    (root / "é #1.js").write_text("script")
    (root / "app/index.html").write_text("index")
    (root / "bare/file.txt").write_text("file")
    (root / "inner").symlink_to(root / "bare/file.txt")
    (root / "leak").symlink_to(outside / "private.txt")
    (root / "linked/index.html").symlink_to(outside / "private.txt")
    (root / "up").symlink_to(outside)
    (root / "loop").symlink_to(root / "loop")
    with serve(root) as server:
        yield server


def ask(server, path, method="GET", headers=None):
    with contextlib.closing(HTTPConnection(*server.server_address)) as connection:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        return response, response.read()


def test_it_binds_loopback(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("path", "content"),
    [("/%C3%A9%20%231.js?x=1", b"script"), ("/app/", b"index"), ("/inner", b"file")],
)
def test_files_are_served_in_isolation(server, path, content):
    response, body = ask(server, path)
    assert (response.status, body) == (200, content)
    assert response.headers["Cross-Origin-Opener-Policy"] == "same-origin"
    assert response.headers["Cross-Origin-Embedder-Policy"] == "require-corp"


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize(
    "path",
    [
        *("/../private.txt", "/%2e%2e/private.txt", "/leak", "/up/private.txt", "/linked/"),
        *("/", "/bare/", "/loop", "/%00", pytest.param("/" + "x" * 5000, id="long")),
    ],
)
def test_nothing_else_is_served(server, path, method):
    assert ask(server, path, method)[0].status == 404


@given(st.lists(st.sampled_from(["..", "%2e%2e", ".", "", "up", "root", "app", "..%2f"])))
def test_no_path_leads_outside(server, steps):
    assert ask(server, "/".join(["", *steps, "private.txt"]))[0].status == 404


def test_another_host_name_is_refused(server):
    assert ask(server, "/app/", headers={"Host": "other.invalid"})[0].status == 403


def test_a_message_needs_the_secret_path(server):
    assert ask(server, "/specmonkey", "POST")[0].status == 405
    assert server.inbox.empty()
