"""A loopback server that answers as the real index and channel did, after a fixed delay.

/simple/, /files/ and /conda/ are recorded on first use. /generated/ and /worlds/ are invented indexes.
It runs as a process of its own, prints its port, and ends when its input closes.
"""

from __future__ import annotations

import hashlib
import json
import marshal
import sys
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import rattler
import requests

from benchmarks import generated
from resolver.files import write_all
from resolver.net.settings import Addresses

DELAY = 0.05
_JSON = "application/vnd.pypi.simple.v1+json"
_KEPT = ("Content-Type", "Content-Range", "Accept-Ranges")
Answer = tuple[int, dict[str, str], bytes]


@cache
def answer(folder: Path, method: str, path: str, span: str) -> Answer:
    if path.startswith(("/generated/", "/worlds/")):
        body = generated.serve(path)
        return (200, {"Content-Type": _JSON}, body) if body else (404, {}, b"")
    record = folder / hashlib.sha256(f"{method} {path} {span}".encode()).hexdigest()
    if not record.exists():
        write_all({record: marshal.dumps(_fetch(method, path, span))}, durable=False)
    found: Answer = marshal.loads(record.read_bytes())
    return found


def _fetch(method: str, path: str, span: str) -> Answer:
    kind, _, rest = path[1:].partition("/")
    if kind == "simple":
        url = f"{Addresses.find().main}/{rest}"
    elif kind == "conda":
        url = rattler.Channel("conda-forge").base_url.removesuffix("conda-forge/") + rest
    else:
        url = rest.replace("/", "://", 1)
    asked = {"Accept": _JSON} if kind == "simple" else {"Accept-Encoding": "identity"}
    reply = requests.request(method, url, headers={**asked, **({"Range": span} if span else {})}, timeout=120)
    if reply.status_code == 429 or reply.status_code >= 500:
        reply.raise_for_status()
    headers, body = {name: reply.headers[name] for name in _KEPT if name in reply.headers}, reply.content
    if method == "HEAD":
        headers["Content-Length"] = reply.headers.get("Content-Length", "0")
    elif kind == "simple" and reply.ok:
        page = reply.json()
        for file in page["files"]:
            link = urlsplit(urljoin(reply.url, file["url"]))
            file["url"] = f"/files/{link.scheme}/{link.netloc}{link.path}"
        body = json.dumps(page, separators=(",", ":")).encode()
    return reply.status_code, headers, body


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        status, headers, body = answer(Path(sys.argv[1]), self.command, self.path, self.headers.get("Range", ""))
        # A world is there to time the solver, which a delay would hide.
        if not self.path.startswith("/worlds/"):
            time.sleep(DELAY)
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request: object, client_address: object) -> None:
        """Clients hang up on answers that they no longer need."""
        if not isinstance(sys.exception(), ConnectionError):
            print(f"replay: {sys.exception()}", file=sys.stderr)


if __name__ == "__main__":
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()
