"""Pages, metadata, hashes and sizes: each fetched at most once a run, and through the cache."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection
from typing import Any, TypeVar
from zipfile import ZipFile

from resolver.findings import Finding, Outage, error, warning
from resolver.index.metadata import Metadata, parse_metadata
from resolver.index.page_cache import PageCache
from resolver.index.pages import ACCEPT, IndexFile, Page, parse_page
from resolver.index.remote_zip import MEMBER_LIMIT, fetch_remote_metadata, open_zip, read_metadata_member
from resolver.net.cache import Cache
from resolver.net.http import CONNECTIONS, Http, Response, format_url, read_body, read_chunks, report_unexpected
from resolver.net.remote_file import NoRanges, RemoteFile
from resolver.net.settings import Addresses
from resolver.net.workers import Once, Workers

#: PyTorch's index is a storage bucket, which answers 403 for what it lacks.
ABSENT_FROM_BUCKET = (403, 404)
_PAGE_LIMIT = 128 << 20
# A wheel below this size is downloaded without a word where ranges do not work.
_SMALL = 8 << 20

T = TypeVar("T")


class IndexClient:
    def __init__(
        self,
        addresses: Addresses,
        cache: Cache,
        offline: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.addresses = addresses
        self.http = Http(addresses, offline)
        self.workers = Workers(0 if offline else CONNECTIONS)
        self.progress = progress
        #: What the user should know of the way in which things were fetched.
        self.findings: list[Finding] = []
        self.cache = cache
        self._pages = PageCache(cache, self._fetch_page_again)
        #: For whatever else the targets of one run do only once.
        self.once = Once()
        self._sizes: dict[str, int] = {}

    def close(self) -> None:
        """Give up the prefetches that were not needed. This does not wait for a request that is under way."""
        self.workers.close()
        self.http.close()

    def fetch_page(self, url: str, absent: Collection[int] = (404, 410)) -> Page | None:
        """Return the page, or None if the index answers with one of `absent`, and so has no such project."""
        return self.once.run(("page", url), lambda: self._load_page(url, absent))

    def fetch_metadata(self, file: IndexFile) -> Metadata:
        return (
            self.fetch_metadata_if_cheap(file) or self._load_whole_file(file, "its index serves no range requests")[0]
        )

    def fetch_metadata_if_cheap(self, file: IndexFile) -> Metadata | None:
        """Return the metadata, or None if only a whole download would give it."""
        return self.once.run(("metadata", file.url), lambda: self._load_metadata(file))

    def fetch_sha256(self, file: IndexFile) -> str:
        return file.sha256 or self._load_whole_file(file, f"its {'host' if file.origin else 'index'} gives no hash")[1]

    def inspect_whole_file(self, file: IndexFile, why: str, inspect: Callable[[ZipFile], T]) -> T:
        """Download a wheel, and return what `inspect` makes of it. Its hash then costs no second download."""
        found: list[T] = []
        whole = self._download(file, why, lambda zipped: found.append(inspect(zipped)))
        self.once.run(("whole", file.url), lambda: whole)
        return found[0]

    def exists(self, url: str) -> bool:
        """Return whether a file that no page lists is there."""

        def read(response: Response) -> bool:
            if response.status_code not in (200, 404, 410):
                raise report_unexpected(response)
            self.cache.put("exists", url, response.status_code == 200)
            return response.status_code == 200

        def ask() -> bool:
            cached = self.cache.get("exists", url) if self.http.offline else None
            return self.http.request(url, read, method="HEAD") if cached is None else bool(cached)

        return self.once.run(("exists", url), ask)

    def fetch_size(self, file: IndexFile) -> int | None:
        if file.size is not None:
            return file.size
        return self.once.run(("size", file.url), lambda: self._load_size(file))

    def _load_page(self, url: str, absent: Collection[int]) -> Page | None:
        # A page is asked for on every run that solves: an answer from a stale one would differ from a colleague's.
        cached = self._pages.get(url)

        def read(response: Response) -> Page | None:
            if response.status_code == 304 and cached and condition:
                return cached.page
            page, safe = self._read_page(url, response, absent) or (None, None)
            if safe is page:
                return self._pages.put(url, page, response.headers.get("ETag"))
            # A page that lost its links' tokens serves `--offline` alone.
            self._pages.put(url, safe, None)
            return page

        if cached and self.http.offline:
            return cached.page
        condition = {"If-None-Match": cached.etag} if cached and cached.etag else {}
        return self.http.request(url, read, {"Accept": ACCEPT, **condition})

    def _fetch_page_again(self, url: str) -> Page | None:
        """Return the page without any tokens in its links, as the cache has it."""
        pages = self.http.request(url, lambda response: self._read_page(url, response, ()), {"Accept": ACCEPT})
        return pages[1] if pages else None

    def _read_page(self, url: str, response: Response, absent: Collection[int]) -> tuple[Page, Page] | None:
        if response.status_code in absent:
            return None
        if response.status_code != 200:
            raise report_unexpected(response)
        try:
            return parse_page(
                format_url(response.url), read_body(response, _PAGE_LIMIT), response.headers.get("Content-Type", "")
            )
        except ValueError as cause:
            raise Outage(error("index-failed", f"{format_url(url)} is not an index page: {cause}")) from cause

    def _load_metadata(self, file: IndexFile) -> Metadata | None:
        # Without a hash nothing says that the file is still the one that was read before.
        key = f"{file.filename} {file.sha256 or file.url}"
        if (file.sha256 or self.http.offline) and (cached := self.cache.get("metadata", key)):
            return Metadata(*cached)
        found = self._load_sidecar(file) if file.sidecar else None
        if found is None:
            try:
                remote = RemoteFile(self.http, file.url, file.size)
                found = parse_metadata(fetch_remote_metadata(remote, file.filename))
                self._sizes[file.url] = remote.size
            except NoRanges:
                # Mirrors can serve a sidecar that they do not advertise.
                found = None if file.sidecar else self._load_sidecar(file)
        if found is not None:
            self.cache.put("metadata", key, tuple(found))
        return found

    def _load_sidecar(self, file: IndexFile) -> Metadata | None:
        path, mark, query = file.url.partition("?")
        content = self.http.request(
            f"{path}.metadata{mark}{query}",
            lambda reply: read_body(reply, MEMBER_LIMIT) if reply.status_code == 200 else b"",
        )
        if isinstance(file.sidecar, str) and hashlib.sha256(content).hexdigest() != file.sidecar:
            return None
        found = parse_metadata(content)
        return found if found.name else None

    def _load_size(self, file: IndexFile) -> int | None:
        key = f"{file.url} {self.fetch_sha256(file)}"
        size = self._sizes.get(file.url) or self.cache.get("sizes", key)
        if size is None and not self.http.offline:
            size = self.http.request(file.url, _read_length, {"Accept-Encoding": "identity"}, "HEAD")
        if size is not None:
            self.cache.put("sizes", key, size)
        return size

    def _load_whole_file(self, file: IndexFile, why: str) -> tuple[Metadata, str]:
        return self.once.run(("whole", file.url), lambda: self._download(file, why))

    def _download(
        self, file: IndexFile, why: str, inspect: Callable[[ZipFile], None] | None = None
    ) -> tuple[Metadata, str]:
        record: Any = None if inspect else self.cache.get("downloads", file.url)
        cached = record

        def read(response: Response) -> Any:
            if response.status_code != 200:
                raise report_unexpected(response)
            marks = [response.headers.get(name) for name in ("ETag", "Last-Modified", "Content-Length")]
            unchanged = cached and cached["marks"] == marks and any(marks[:2])
            return cached if unchanged else {**self._digest_download(file, response, why, inspect), "marks": marks}

        if not (cached and self.http.offline):
            record = self.http.request(file.url, read, {"Accept-Encoding": "identity"})
        if file.sha256 not in (None, record["sha256"]):
            raise report_wrong_hash(file, record["sha256"])
        self._sizes[file.url] = record["size"]
        self.cache.put("downloads", file.url, record)
        self.cache.put("metadata", f"{file.filename} {file.sha256 or file.url}", record["metadata"])
        return Metadata(*record["metadata"]), record["sha256"]

    def _digest_download(
        self, file: IndexFile, response: Response, why: str, inspect: Callable[[ZipFile], None] | None
    ) -> dict[str, Any]:
        import tempfile

        digest = hashlib.sha256()
        with tempfile.TemporaryFile() as copy:
            for chunk in read_chunks(response):
                digest.update(chunk)
                copy.write(chunk)
                self.progress(f"Downloading {file.filename}, as {why}: {copy.tell() / 1e6:.0f} MB")
            size = copy.tell()
            with open_zip(copy, file.url) as archive:
                metadata = parse_metadata(read_metadata_member(archive))
                if inspect:
                    inspect(archive)
        if size > _SMALL or file.filename.startswith("torch"):
            message = f"the whole of {file.filename} ({size / 1e6:.0f} MB) was downloaded, because {why}"
            self.findings.append(warning("whole-download", message))
        return {"sha256": digest.hexdigest(), "size": size, "metadata": tuple(metadata)}


def report_wrong_hash(file: IndexFile, found: str) -> Outage:
    lister = "its link, its page or the earlier lock" if file.origin else "its index"
    return Outage(error("wrong-hash", f"{format_url(file.url)} has sha256 {found}, but {lister} lists {file.sha256}"))


def _read_length(response: Response) -> int | None:
    if response.status_code in (404, 410):
        raise report_unexpected(response)
    length = response.headers.get("Content-Length", "")
    return int(length) if response.status_code == 200 and length.isdecimal() else None
