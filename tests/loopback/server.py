"""An HTTP server that answers from a function, logs each request, and fails on order."""

import hashlib
import json
import math
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

PAGE = b"<!DOCTYPE html><html><body>Our servers are under maintenance.</body></html>"
LAGGING = b'{"error": {"code": "maxlag", "info": "Waiting for a database server"}}'
# Status, headers and body. The other faults are `cut`, `stall` and `slow`.
CANNED = {
    **{str(status): (status, {}, b"No") for status in (400, 401, 403, 410, 451)},
    "404": (404, {"Content-Type": "text/html"}, PAGE),
    "429": (429, {"Retry-After": "1"}, b"Too many requests"),
    "banned": (429, {"Retry-After": "7200"}, b"Too many requests"),
    "503": (503, {"Content-Type": "text/html"}, PAGE),
    "html": (200, {"Content-Type": "text/html; charset=utf-8"}, PAGE),
    "disguised": (200, {"Content-Type": "image/jpeg"}, PAGE),
    "message": (200, {"Content-Type": "application/json"}, b'{"message": "Use another version"}'),
    "maxlag": (200, {"Content-Type": "application/json", "Retry-After": "5"}, LAGGING),
}


@dataclass
class Request:
    target: str
    headers: dict
    fault: str | None


@dataclass
class Block:
    """Once `burst` requests have been served, the host refuses all for `seconds`."""

    burst: int
    seconds: float
    announced: bool = False  # in `Retry-After`
    status: int = 429
    clock: object = time
    lifted_at: float | None = None

    def refusal(self):
        self.burst -= 1
        if self.burst >= 0:
            return None
        now = self.clock.monotonic()
        self.lifted_at = self.lifted_at or now + self.seconds
        headers = {"Retry-After": math.ceil(self.lifted_at - now)} if self.announced else {}
        return (self.status, headers, b"Too many requests") if now < self.lifted_at else None


class Server(ThreadingHTTPServer):
    """`answer(path, query)` gives bytes, something to send as JSON, or None for a 404."""

    request_queue_size = 64

    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.url = answer, f"http://127.0.0.1:{self.server_port}"
        self.log, self.faults = [], defaultdict(list)
        self.block = None
        self.lock = threading.Lock()
        self.stalled, self.closing = threading.Event(), threading.Event()
        self.busy = self.most_busy = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def fail(self, part, *faults):
        """The next requests whose address holds `part` meet these faults; None lets one pass."""
        self.faults[part] += faults

    def asked(self, part=""):
        return [request.target for request in self.log if part in request.target]

    def served_twice(self):
        served = Counter(request.target for request in self.log if not request.fault)
        return [target for target, count in served.items() if count > 1]

    def handle_error(self, request, address):
        with suppress(ConnectionError):
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, target = self.server, unquote(self.path)
        with server.lock:
            due = [faults for part, faults in server.faults.items() if faults and part in target]
            fault = due[0].pop(0) if due else None
            refusal = server.block and server.block.refusal()
            fault = "blocked" if refusal else fault
            server.log.append(Request(target, dict(self.headers), fault))
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
        status, headers, body = refusal or CANNED.get(fault) or self._reply()
        if fault == "slow":
            server.closing.wait(0.05)
        with server.lock:
            server.busy -= 1
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.close_connection = fault in {"cut", "stall"}
        self.wfile.write(body[: len(body) // 2] if self.close_connection else body)
        if fault == "stall":
            server.stalled.set()
            server.closing.wait()

    def _reply(self):
        url = urlsplit(self.path)
        body = self.server.answer(unquote(url.path), dict(parse_qsl(url.query)))
        if body is None:
            return CANNED["404"]
        if not isinstance(body, bytes):
            return 200, {"Content-Type": "application/json"}, json.dumps(body).encode()
        headers = {"ETag": f'"{hashlib.md5(body).hexdigest()}"'}
        if self.headers["Range"] and self.headers["If-Range"] == headers["ETag"]:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
            span = {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            return 206, headers | span, body[start:]
        return 200, headers, body

    def log_message(self, *_):
        pass
