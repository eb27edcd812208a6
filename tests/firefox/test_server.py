"""The server gives out the workload's folder, and nothing else."""

import contextlib
import json
from http.client import HTTPConnection

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specmonkey.runners.firefox.server import serve

HIDDEN = (".env", ".git/config", ".ssh/id_ed25519", "app/.env.local", ".hidden/index.html")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    outside = tmp_path_factory.mktemp(".outside")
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
    for name in (*HIDDEN, "node_modules/.pnpm/a/index.js", "node_modules/.pnpm/a/.npmrc"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    for link, target in {
        "settings": ".env",
        "history": ".git",
        "bare/page/index.html": ".env",
        ".alias": "bare/file.txt",
        "node_modules/a": "node_modules/.pnpm/a",
    }.items():
        (root / link).parent.mkdir(exist_ok=True)
        (root / link).symlink_to(root / target)
    with serve(root) as server:
        yield server


def ask(server, path, method="GET", headers=None, key=None):
    access = json.loads(server.browser_environment()["SPECMONKEY_SERVER"])
    key = access["key"] if key is None else key
    headers = (headers or {}) | ({access["header"]: key} if key else {})
    with contextlib.closing(HTTPConnection(*server.server_address)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response, response.read()


def test_it_binds_loopback(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("/%C3%A9%20%231.js?x=1", b"script"),
        ("/app/", b"index"),
        ("/inner", b"file"),
        ("/node_modules/a/index.js", b"node_modules/.pnpm/a/index.js"),
    ],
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
        *("/settings", "/history/config", "/bare/page/", "/.alias", "/.hidden/", "/.hidden"),
        *("/node_modules/a/.npmrc", "/node_modules/.pnpm/a/index.js", "/up/root/.env"),
        *("/", "/bare/", "/loop", "/%00", pytest.param("/" + "x" * 5000, id="long")),
    ],
)
def test_nothing_else_is_served(server, path, method):
    assert ask(server, path, method)[0].status == 404


@given(st.lists(st.sampled_from(["..", "%2e%2e", ".", "", "up", "root", "app", "..%2f"])))
def test_no_path_leads_outside(server, steps):
    assert ask(server, "/".join(["", *steps, "private.txt"]))[0].status == 404


@given(st.sampled_from(HIDDEN), st.sampled_from(["/", "//", "/./", "/app/../"]), st.data())
def test_no_spelling_gets_a_hidden_file(server, name, start, data):
    spelt = "".join(data.draw(st.sampled_from([c, f"%{ord(c):02x}"])) for c in name)
    assert ask(server, start + spelt)[0].status == 404


@pytest.mark.parametrize("key", ["", "0" * 32, "é"])
def test_only_our_browser_is_answered(server, key):
    own_page = server.publish(b"own", ".html")
    for method, path in [("GET", "/app/"), ("HEAD", "/app/"), ("GET", own_page)]:
        assert ask(server, path, method, key=key)[0].status == 403
    assert ask(server, server.prefix, "POST", key=key)[0].status == 403


def test_another_host_name_is_refused(server):
    assert ask(server, "/app/", headers={"Host": "other.invalid"})[0].status == 403


def test_a_message_needs_the_secret_path(server):
    assert ask(server, "/specmonkey", "POST")[0].status == 405
    assert server.inbox.empty()
