"""HTTP for the stand-in: one request at a time is read, routed and answered."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.hub_stand_in import platform_routes, repo_routes, space_routes  # noqa: F401  (they add routes)
from tests.hub_stand_in.routing import Call, Reply, dispatch
from tests.hub_stand_in.store import Refusal


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        hub = self.server.hub
        url = urlsplit(self.path)
        token = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
        call = Call(hub, token, parse_qs(url.query), self.read_body())
        request_line = f"{self.command} {url.path}"
        try:
            with hub.lock:
                hub.requests.append((self.command, url.path, token))
                hub.raise_fault(request_line, after=False)
                reply = dispatch(call, "GET" if self.command == "HEAD" else self.command, url.path)
                hub.raise_fault(request_line, after=True)
        except Refusal as refusal:
            if refusal.status == 0:
                return
            headers = {"X-Error-Message": refusal.message, "Retry-After": str(hub.retry_after)}
            if refusal.code:
                headers["X-Error-Code"] = refusal.code
            reply = Reply({"error": refusal.message}, refusal.status, headers)
        with suppress(ConnectionError):
            self.send(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer

    def read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def send(self, reply):
        is_json = not isinstance(reply.body, bytes)
        body = json.dumps(reply.body).encode() if is_json else reply.body
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json" if is_json else "application/octet-stream")
        self.send_header("Content-Length", str(len(body)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # the client downloads with eight threads at once


def serve(hub):
    """Serves the hub for the rest of the process's life, and returns its address."""
    server = Server(("127.0.0.1", 0), Handler)
    server.hub = hub
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
