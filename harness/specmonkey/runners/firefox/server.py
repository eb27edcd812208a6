"""One arm's loopback server: the workload's folder, our own pages, and the browser's messages."""

import contextlib
import itertools
import json
import secrets
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from urllib.parse import unquote

HOST = "127.0.0.1"
_KEY_HEADER = "Specmonkey-Key"
# By Sec-Fetch-Dest. If one of these is missing, the page hears no error that the probe could.
_RUNS_SCRIPT = ("worker", "sharedworker", "serviceworker", "iframe", "frame", "document")


@dataclass(frozen=True)
class Message:
    kind: str
    # The path of the last of our own pages that its sender had seen.
    page: str
    body: Any
    # The sender of a checkpoint gets no answer until this is set.
    released: threading.Event = field(default_factory=threading.Event)


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, root: Path) -> None:
        super().__init__((HOST, 0), _Handler)
        self.root = root.resolve()
        self.origin = f"http://{HOST}:{self.server_port}"
        # Starts each of our own paths. No file of the workload has it, and no stranger knows it.
        self.prefix = f"/specmonkey-{secrets.token_hex(8)}"
        # Anyone on this machine can connect, and only our browser is told this.
        self._key = secrets.token_hex(16)
        self.inbox: SimpleQueue[Message] = SimpleQueue()
        self.published: dict[str, bytes] = {}
        # The requests whose files are on their way.
        self.sending: set[object] = set()
        self._page = ""
        self._held: list[Message] = []
        self._serial = itertools.count()

    def browser_environment(self) -> dict[str, str]:
        """What `show-key.js` needs. Unlike a command line, it is closed to other users."""
        access = {"origin": self.origin, "header": _KEY_HEADER, "key": self._key}
        return {"SPECMONKEY_SERVER": json.dumps(access)}

    def is_key(self, shown: str) -> bool:
        return secrets.compare_digest(shown.encode(), self._key.encode())

    def publish(self, content: bytes, suffix: str, *, own: bool = True) -> str:
        """Serves `content` under a new path, at the top of the workload's folder.

        The probe takes a page that is not our `own` for one of the user's.
        """
        path = f"{self.prefix}{'-' if own else '.'}{next(self._serial)}{suffix}"
        self.published[path] = content
        return path

    def has_file(self, path: Path) -> bool:
        """Whether `path`, or its index.html, truly lies in the workload's folder, unhidden."""
        try:
            file = (path / "index.html" if path.is_dir() else path).resolve()
            named = "/".join(("", *path.relative_to(self.root).parts))
            # pnpm's packages are links into a hidden folder.
            real = f"/{file.relative_to(self.root)}".replace("/node_modules/.pnpm/", "/")
            return "/." not in named and "/." not in real and file.is_file()
        except (OSError, RuntimeError, ValueError):  # Outside, too long, a loop, a null byte.
            return False

    def report(self, fault: str) -> None:
        """A fault of the present page that the probe cannot see."""
        self.deliver(Message("uncaught", self._page, fault))

    def deliver(self, message: Message) -> None:
        self._page = message.page
        if message.kind == "checkpoint":
            self._held.append(message)
        else:
            message.released.set()
        self.inbox.put(message)

    def release(self) -> None:
        """Answers the checkpoints at which the page waits."""
        while self._held:
            self._held.pop().released.set()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser that leaves a page, or is killed, drops its connections.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


@contextlib.contextmanager
def serve(root: Path) -> Iterator[Server]:
    with Server(root) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield server
        finally:
            server.release()
            server.shutdown()


class _Handler(SimpleHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        # Another name is a request that the browser wants proxied, or a rebound DNS name.
        is_for_us = f"http://{self.headers['Host']}" == self.server.origin
        if not (is_for_us and self.server.is_key(self.headers.get(_KEY_HEADER, ""))):
            self.send_error(HTTPStatus.FORBIDDEN)
            return False
        self.directory = str(self.server.root)
        return True

    def do_GET(self) -> None:
        if self.path in self.server.published:
            self._answer(self.server.published[self.path], self.guess_type(self.path))
            return
        self.server.sending.add(self)
        try:
            super().do_GET()
        finally:
            self.server.sending.discard(self)

    def do_POST(self) -> None:
        if self.path != self.server.prefix:
            self.send_error(HTTPStatus.METHOD_NOT_ALLOWED)
            return
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = Message(sent["kind"], sent["page"], sent.get("body"))
        self.server.deliver(message)
        message.released.wait()
        self._answer(b"", "text/plain")

    def send_head(self) -> Any:
        if self.server.has_file(Path(self.translate_path(self.path))):
            return super().send_head()
        if (use := self.headers["Sec-Fetch-Dest"]) in _RUNS_SCRIPT:
            self.server.report(f"could not load {unquote(self.path[1:])} ({use})")
        self.send_error(HTTPStatus.NOT_FOUND)
        return None

    def _answer(self, content: bytes, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def end_headers(self) -> None:
        # Isolation makes performance.now() tick at 20 microseconds, not at one millisecond.
        # A page without it gets another process.
        if not (self.command == "GET" and self._is_own_page(".forget.html")):
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        # A sandboxed frame has an origin of its own.
        self.send_header("Cross-Origin-Resource-Policy", "cross-origin")
        # Otherwise a file's age would decide whether the browser asks for it again.
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def _is_own_page(self, suffix: str) -> bool:
        return self.path in self.server.published and self.path.endswith(suffix)

    def log_message(self, format: str, *args: Any) -> None:
        pass
