"""A web server on loopback. The coordinator only asks it for heads, so whoever asks for a body is a worker."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self


class Web(ThreadingHTTPServer):
    def __init__(self, files: dict[str, bytes]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = files
        self.host = f"127.0.0.1:{self.server_port}"
        self.is_down = False
        # Hears the path, and the port that the worker calls from, before the answer is sent.
        self.on_download: Callable[[str, int], None] = lambda path, port: None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Web

    def do_HEAD(self) -> None:
        self._answer(self.server.files.get(self.path.partition("?")[0]))

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        content = self.server.files.get(path)
        self.server.on_download(path, self.client_address[1])
        with suppress(ConnectionError):
            if content and self.server.is_down:
                self.send_error(HTTPStatus.SERVICE_UNAVAILABLE)
            else:
                self._answer(content)
                self.wfile.write(content or b"")

    def _answer(self, content: bytes | None) -> None:
        self.send_response(HTTPStatus.OK if content else HTTPStatus.NOT_FOUND)
        self.send_header("Content-Length", str(len(content or b"")))
        self.send_header("ETag", hashlib.sha256(content or b"").hexdigest())
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
