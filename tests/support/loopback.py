"""A package index on loopback that serves real, tiny wheels.

/simple/ behaves as PyPI does. /whl/ behaves as PyTorch's index does: HTML only, files beside the
project's folder, %2B in links, no sizes or times, and 403 for whatever it lacks.
"""

import base64
import hashlib
import html
import io
import json
import re
import tarfile
import threading
import zipfile
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

LINUX = "cp311-cp311-manylinux_2_28_x86_64"


@dataclass
class Upload:
    name: str
    filename: str
    path: str
    content: bytes
    metadata: bytes = b""
    requires_python: str | None = None
    yanked: str | None = None
    uploaded: str | None = None
    hashed: bool = True
    sidecar: str | None = None  # "advertised", "hidden" or None

    @property
    def sha256(self):
        return hashlib.sha256(self.content).hexdigest()


def make_wheel(name, version, tag, requires=(), headers=(), members=None, padding=0, says=None):
    """`says` is the version in its metadata, where that is not its file name's."""
    module, named, version = name.replace("-", "_"), version, says or version
    extras = sorted({extra for line in requires for extra in re.findall(r"extra == '([\w-]+)'", line)})
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers]
    lines += [f"Provides-Extra: {extra}" for extra in extras] + [f"Requires-Dist: {line}" for line in requires]
    metadata = ("\n".join(lines) + "\n\nA description.\n").encode()
    info = f"{module}-{version}.dist-info"
    files = {
        f"{module}/__init__.py": f"__version__ = {version!r}\nTAG = {tag!r}\n".encode(),
        **{path: each.encode() if isinstance(each, str) else each for path, each in (members or {}).items()},
        f"{info}/METADATA": metadata,
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n".encode(),
        **{f"{module}/padding/{'x' * 60}{number}.txt": b"" for number in range(padding)},
    }
    record = "".join(
        f"{path},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for path, data in files.items()
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in {**files, f"{info}/RECORD": f"{record}{info}/RECORD,,\n".encode()}.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return f"{module}-{named}-{tag}.whl", buffer.getvalue(), metadata


# It leaves a mark where a test can see that it ran, and puts what its build saw into the wheel.
_BACKEND = """\
import importlib.util, json, os, pathlib, zipfile

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    if mark := os.environ.get("BACKEND_MARK"):
        pathlib.Path(mark).touch()
    saw = {{"torch": bool(importlib.util.find_spec("torch")), "archs": os.environ.get("TORCH_CUDA_ARCH_LIST")}}
    path = pathlib.Path(wheel_directory, {filename!r})
    path.write_bytes({content!r})
    with zipfile.ZipFile(path) as built:
        members = {{name: built.read(name) for name in built.namelist()}}
    with zipfile.ZipFile(path, "w") as built:
        for name, data in members.items():
            built.writestr(name, data + b"{module}/saw.json,,\\n" * name.endswith("RECORD"))
        built.writestr("{module}/saw.json", json.dumps(saw))
    return path.name

build_editable = build_wheel
"""


def source_tree(name, version, requires=(), says="project"):
    """`says` is where its dependencies stand: in pkg-info, project or egg-info, or with `nothing` only in its code."""
    filename, content, metadata = make_wheel(name, version, "py3-none-any", requires)
    bare = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    system = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    project = f'[project]\nname = "{name}"\nversion = "{version}"\ndependencies = {json.dumps(list(requires))}\n'
    return {
        "backend.py": _BACKEND.format(filename=filename, content=content, module=name.replace("-", "_")),
        "pyproject.toml": system + project * (says == "project"),
        "PKG-INFO": metadata.decode().replace("2.1", "2.2", 1) if says == "pkg-info" else bare,
        **({"src/x.egg-info/PKG-INFO": bare} if says == "egg-info" else {}),
        **({"src/x.egg-info/requires.txt": "\n".join(requires)} if says == "egg-info" and requires else {}),
    }


def make_archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


class Index:
    def __init__(self, tls=None):
        self.pages = {}
        self.files = {}
        self.log = []
        self.json = True
        self.ranges = True
        #: Called with the handler before each answer; returns True once it has answered itself.
        self.fault = lambda handler: False
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.index = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def add(self, name, version, *requires, tag="py3-none-any", folder=None, at=None, page=None, wheel=None, **facts):
        """Publish on the main index, or with `folder` on PyTorch's. `at` and `page` move the file and its link."""
        filename, content, metadata = make_wheel(name, version, tag, requires, **(wheel or {}))
        place = at or (f"/whl/{folder}" if folder else "/files")
        if not folder:
            facts.setdefault("uploaded", "2024-01-01T00:00:00.000000Z")
        upload = Upload(name, filename, f"{place}/{filename}", content, metadata, **facts)
        return self._list(page or (f"/whl/{folder}/{name}/" if folder else f"/simple/{name}/"), upload)

    def add_source(self, name, version, *requires, says="pkg-info", files=None, page=None, **facts):
        """Publish a source archive that pip can build with nothing installed."""
        filename = f"{name}-{version}.tar.gz"
        tree = {**source_tree(name, version, requires, says), **(files or {})}
        content = make_archive({f"{name}-{version}/{path}": text for path, text in tree.items()})
        facts.setdefault("uploaded", "2024-01-01T00:00:00.000000Z")
        return self._list(page or f"/simple/{name}/", Upload(name, filename, f"/files/{filename}", content, **facts))

    def add_torch(self, version, *requires, name="torch", tag=LINUX, **facts):
        """A labelled version goes on PyTorch's index, and a bare one on the main index."""
        return self.add(name, version, *requires, tag=tag, folder=version.partition("+")[2] or None, **facts)

    def whole_downloads(self):
        return [path for method, path, ranged in self.log if method == "GET" and path.endswith(".whl") and not ranged]

    def _list(self, page, upload):
        self.pages[page] = [each for each in self.pages.get(page, []) if each.filename != upload.filename] + [upload]
        self.files[upload.path] = upload
        return upload


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on answers that they no longer need."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
        return True

    def do_GET(self):
        index, path = self.server.index, unquote(self.path)
        index.log.append((self.command, path, "Range" in self.headers))
        if index.fault(self):
            return
        described = index.files.get(path.removesuffix(".metadata"))
        if path in index.pages:
            self._page(index.pages[path], index.json and path.startswith("/simple/"))
        elif path in index.files:
            self._file(index.files[path].content, index.ranges)
        elif described and described.sidecar:
            self.answer(200, described.metadata)
        else:
            self.answer(403 if path.startswith("/whl") else 404)

    do_HEAD = do_GET

    def _page(self, uploads, as_json):
        if as_json and "json" in self.headers.get("Accept", ""):
            document = {"meta": {"api-version": "1.1"}, "name": uploads[0].name, "files": list(map(_entry, uploads))}
            body, kind = json.dumps(document).encode(), "application/vnd.pypi.simple.v1+json"
        else:
            body, kind = f"<html><body>{''.join(map(_link, uploads))}</body></html>".encode(), "text/html"
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        if self.headers.get("If-None-Match") == etag:
            self.answer(304)
        else:
            self.answer(200, body, Content_Type=kind, ETag=etag)

    def _file(self, content, ranges):
        match = re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers.get("Range", ""))
        if not (match and ranges):
            self.answer(200, content, ETag=f'"{hashlib.sha256(content).hexdigest()}"')
            return
        start = int(match[1]) if match[1] else max(0, len(content) - int(match[2]))
        part = content[start : int(match[2]) + 1 if match[1] and match[2] else None]
        self.answer(206, part, Content_Range=f"bytes {start}-{start + len(part) - 1}/{len(content)}")


def _entry(upload):
    return {
        "filename": upload.filename,
        "url": f"../..{quote(upload.path)}",
        "hashes": {"sha256": upload.sha256} if upload.hashed else {},
        "requires-python": upload.requires_python,
        "yanked": False if upload.yanked is None else upload.yanked or True,
        "upload-time": upload.uploaded,
        "size": len(upload.content),
        "core-metadata": upload.sidecar == "advertised" and {"sha256": hashlib.sha256(upload.metadata).hexdigest()},
    }


def _link(upload):
    sidecar = f"sha256={hashlib.sha256(upload.metadata).hexdigest()}" if upload.sidecar == "advertised" else None
    attributes = {
        "href": quote(upload.path) + f"#sha256={upload.sha256}" * upload.hashed,
        "data-requires-python": upload.requires_python,
        "data-yanked": upload.yanked,
        "data-upload-time": upload.uploaded,
        "data-core-metadata": sidecar,
    }
    text = " ".join(f'{name}="{html.escape(value)}"' for name, value in attributes.items() if value is not None)
    return f"<a {text}>{upload.filename}</a><br/>\n"
