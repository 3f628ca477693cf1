"""Reading what is no wheel on an index: source archives, repositories, and local files and folders."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from resolver.files import compute_sha256
from resolver.findings import InvalidInput, Outage, Refusal, error
from resolver.index.archives import ARCHIVE_LIMIT, extract_project_files
from resolver.index.client import IndexClient, report_wrong_hash
from resolver.index.metadata import Metadata, parse_metadata
from resolver.index.pages import IndexFile
from resolver.index.remote_zip import read_local_metadata
from resolver.index.source_tree import SourceTree, read_tree
from resolver.net.http import Response, read_body, report_unexpected
from resolver.net.workers import Once
from resolver.spec.links import Link

#: What any build without isolation finds beside it.
BUILD_TOOLS = ("setuptools", "wheel")


class SourceProject(NamedTuple):
    """A source as it was read. A file has a hash and a size, and a repository a commit."""

    tree: SourceTree
    sha256: str | None = None
    size: int | None = None
    commit: str | None = None


class SourceReader:
    def __init__(self, client: IndexClient, home: Path) -> None:
        """`home` is the spec's folder."""
        self._client, self._home = client, home
        self._once = Once()

    def read(self, name: str, file: IndexFile) -> SourceProject:
        """Return the project, or raise ValueError if the content is no readable source."""
        return self._once.run(("read", name, file), lambda: self._read(name, file))

    def build_metadata(self, name: str, file: IndexFile, torch: str | None, may_run: bool) -> Metadata | None:
        """Return the backend's answer, with `torch` installed if given.

        Without `may_run`, return only an answer that it gave before.
        """
        project = self.read(name, file)
        key = f"{name} {project.sha256 or project.commit} {_to_link(file).subdirectory} {torch}"
        # A folder can change at any time.
        if not _to_link(file).is_folder and (cached := self._client.cache.get("built", key)):
            return Metadata(*cached)
        if not may_run:
            return None
        beside = [torch, *BUILD_TOOLS, *project.tree.build_requires] if torch else []
        found = self._once.run(("built", key), lambda: self._build(name, file, project, beside))
        self._client.cache.put("built", key, tuple(found))
        return found

    def _read(self, name: str, file: IndexFile) -> SourceProject:
        link = _to_link(file)
        if link.is_git:
            return self._read_repository(name, link)
        if link.is_folder:
            paths = (link.locate(self._home) / each for each in ("pyproject.toml", "setup.py"))
            return SourceProject(
                _read_project_tree(name, {path.name: _read_bytes(path) for path in paths if path.is_file()})
            )
        if file.filename.endswith(".whl"):
            return self._read_local_wheel(link.locate(self._home), file)
        key = f"{name} {file.sha256 or file.url} {link.subdirectory}"
        cache = self._client.cache
        # With no hash, an address may have other content by now, and a path always may.
        is_settled = not link.is_local and (file.sha256 or self._client.http.offline)
        if not (is_settled and (record := cache.get("archives", key))):
            content = self._read_content(file)
            tree = _read_project_tree(name, extract_project_files(content, link.subdirectory))
            record = (tree.to_plain(), hashlib.sha256(content).hexdigest(), len(content))
            for each in {key, f"{name} {record[1]} {link.subdirectory}"}:
                cache.put("archives", each, record)
        return SourceProject(SourceTree.from_plain(record[0]), *record[1:])

    def _read_repository(self, name: str, link: Link) -> SourceProject:
        from resolver.index import git

        def key(ref: str | None) -> str:
            return f"{name} {link.url} {ref} {link.subdirectory}"

        cache, offline = self._client.cache, self._client.http.offline
        record = cache.get("repositories", key(link.ref))
        # A branch or tag can move, so only a commit's record is trusted.
        if not (record and (offline or record[1] == link.ref)):
            if offline:
                raise Outage(error("offline", f"{link.url} is not in the cache", "Run once without `--offline`."))
            self._client.progress(f"Fetching {link.url}")
            commit, files = git.fetch(link.url.removeprefix("git+"), link.ref, link.subdirectory)
            record = (_read_project_tree(name, files).to_plain(), commit)
            for ref in {link.ref, commit}:
                cache.put("repositories", key(ref), record)
        return SourceProject(SourceTree.from_plain(record[0]), commit=record[1])

    def _read_local_wheel(self, path: Path, file: IndexFile) -> SourceProject:
        try:
            sha256 = _verify_hash(file, compute_sha256(path))
            metadata = parse_metadata(read_local_metadata(path, file.url))
            return SourceProject(SourceTree(metadata, [], False, False), sha256, path.stat().st_size)
        except OSError as cause:
            raise _report_unreadable(path, cause) from cause

    def _read_content(self, file: IndexFile) -> bytes:
        def read(response: Response) -> bytes:
            if response.status_code != 200:
                raise report_unexpected(response)
            return read_body(response, ARCHIVE_LIMIT)

        link = _to_link(file)
        if (link.locate(self._home).stat().st_size if link.is_local else file.size or 0) > ARCHIVE_LIMIT:
            raise ValueError(f"it is larger than the limit of {ARCHIVE_LIMIT >> 20} MiB")
        if link.is_local:
            content = _read_bytes(link.locate(self._home))
        else:
            content = self._client.http.request(file.url, read, {"Accept-Encoding": "identity"})
        _verify_hash(file, hashlib.sha256(content).hexdigest())
        return content

    def _build(self, name: str, file: IndexFile, project: SourceProject, beside: Sequence[str]) -> Metadata:
        from resolver.index.backend import build_metadata

        if self._client.http.offline:
            raise Refusal(error("offline", f"building {name} needs the network", "Run once without `--offline`."))
        self._client.progress(f"Asking the build backend of {name}")
        link = _to_link(file)
        inner = f"#subdirectory={link.subdirectory}" if link.subdirectory else ""
        with tempfile.TemporaryDirectory(prefix="envresolve-") as folder:
            if link.is_git:
                url = f"{link.url}@{project.commit}"
            elif link.is_folder:
                url = link.locate(self._home).resolve().as_uri()
            else:
                copy = Path(folder, Path(file.filename).name)
                copy.write_bytes(self._read_content(file._replace(sha256=project.sha256)))
                url = copy.as_uri()
            return build_metadata(name, url + inner, beside, self._client.addresses)


def _to_link(file: IndexFile) -> Link:
    return file.link or Link(file.url.partition("?")[0])


def _read_project_tree(name: str, files: dict[str, bytes]) -> SourceTree:
    if files.keys().isdisjoint(("pyproject.toml", "setup.py")):
        raise ValueError("it has no pyproject.toml or setup.py")
    return read_tree(name, files)


def _verify_hash(file: IndexFile, sha256: str) -> str:
    if file.sha256 not in (None, sha256):
        raise report_wrong_hash(file, sha256)
    return sha256


def _read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as cause:
        raise _report_unreadable(path, cause) from cause


def _report_unreadable(path: Path, cause: OSError) -> InvalidInput:
    return InvalidInput(error("unreadable", f"cannot be read: {cause.strerror}").at(str(path)))
