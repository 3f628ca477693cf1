"""A project's page on an index, from JSON or HTML.

One lock reads tens of megabytes of pages, which msgspec decodes several times faster than json does.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar
from urllib.parse import urljoin

import msgspec
from packaging.version import Version

from resolver.findings import Outage, error
from resolver.net.settings import make_public
from resolver.net.workers import Once

if TYPE_CHECKING:
    from resolver.spec.links import Link

ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"
_SOURCE = re.compile(r"[\w.-]+?-([0-9][\w.+!]*)\.(?:tar\.gz|zip|tar\.bz2|tgz)")
_Row = TypeVar("_Row")
_SHA256 = re.compile(r"[0-9a-f]{64}")


class IndexFile(NamedTuple):
    filename: str
    url: str
    sha256: str | None
    requires_python: str | None
    #: The reason, possibly empty, where the file is yanked.
    yanked: str | None
    uploaded: str | None
    size: int | None
    #: Whether a `.metadata` file is advertised, or its sha256. That is never the wheel's hash.
    sidecar: str | bool
    #: The page or link by which it was found, where that is on neither the main index nor PyTorch's.
    origin: str | None = None
    #: Set where a requirement gave it by link. A repository or a folder then stands here as a file with no name.
    link: Link | None = None

    @property
    def is_wheel(self) -> bool:
        return self.filename.endswith(".whl")

    @property
    def is_served_wheel(self) -> bool:
        return self.is_wheel and not (self.link and self.link.is_local)

    @property
    def upload_time(self) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self.uploaded or "")
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class _Hashes(msgspec.Struct, gc=False):
    sha256: str | None = None


class _FileEntry(msgspec.Struct, rename="kebab", omit_defaults=True, gc=False):
    """A file as PEP 691 gives it."""

    filename: str
    url: str
    hashes: _Hashes | None = None
    requires_python: str | None = None
    yanked: bool | str | None = None
    upload_time: str | None = None
    size: int | None = None
    core_metadata: bool | _Hashes | None = None
    dist_info_metadata: bool | _Hashes | None = None

    def to_file(self) -> IndexFile:
        digest = (self.hashes.sha256 or "").lower() if self.hashes else ""
        sidecar = self.core_metadata or self.dist_info_metadata
        yanked = None
        if self.yanked:
            yanked = self.yanked if isinstance(self.yanked, str) else ""
        return IndexFile(
            filename=self.filename,
            url=self.url,
            sha256=digest if _SHA256.fullmatch(digest) else None,
            requires_python=self.requires_python,
            yanked=yanked,
            uploaded=self.upload_time,
            size=self.size,
            sidecar=(sidecar.sha256 or True) if isinstance(sidecar, _Hashes) else bool(sidecar),
        )


class _Named(msgspec.Struct, gc=False):
    filename: str
    url: str


class _Listing(msgspec.Struct, Generic[_Row]):
    files: list[_Row]


_NAMES = msgspec.json.Decoder(_Listing[_Named])
_TEXTS = msgspec.json.Decoder(_Listing[msgspec.Raw])
_ENTRIES = msgspec.json.Decoder(list[_FileEntry])


class Page:
    """A project's files.

    They stay as JSON until asked for, since a solve looks at few and a page can have thousands.
    """

    def __init__(
        self, url: str, releases: dict[str, bytes], load_older: Callable[[], Mapping[str, bytes]] = dict
    ) -> None:
        """`releases` holds each version's list of files, newest first. An empty one is left to `load_older`."""
        self.url, self.releases = url, releases
        self._load_older, self._once = load_older, Once()

    @cached_property
    def versions(self) -> list[Version]:
        """Newest first."""
        return list(map(Version, self.releases))

    def list_files(self, version: Version) -> list[IndexFile]:
        """Return the files of a release, which is one of `versions`."""
        listing = self.releases[str(version)] or self._once.run("older", self._load_older).get(str(version), b"[]")
        try:
            return [entry.to_file() for entry in _ENTRIES.decode(listing)]
        except (msgspec.DecodeError, UnicodeError, RecursionError) as cause:
            raise Outage(error("index-failed", f"{self.url} lists the files of {version} wrongly: {cause}")) from cause

    def list_project_files(self, name: str, version: Version) -> list[IndexFile]:
        """Return one project's files of a release, for a page of links that lists other projects too."""
        own = re.compile(re.sub("-", "[-_.]+", name) + "-[0-9]", re.IGNORECASE)
        return [file for file in self.list_files(version) if own.match(file.filename)]

    def resolve_url(self, file: IndexFile) -> IndexFile:
        """Return the file with an absolute address, or with none if the page's is malformed."""
        try:
            return file._replace(url=make_public(urljoin(self.url, file.url)))
        except ValueError:
            return file._replace(url="")


def parse_page(url: str, content: bytes, content_type: str) -> tuple[Page, Page]:
    """Return the page, and the same without any logins or tokens in its links.

    Raise ValueError where it is no index page.
    """
    if "json" in content_type:
        return _make_pages(url, content)
    from resolver.index.html_page import is_empty_listing, read_links

    text = content.decode("utf-8", "replace")
    base, entries = read_links(url, text)
    page, public_page = _make_pages(base, msgspec.json.encode(_Listing(entries)))
    # Taken for an empty project, a notice would send the solver on to other releases.
    if not page.versions and not is_empty_listing(text):
        raise ValueError("it lists no files, and looks like a login page or an error notice")
    return page, public_page


def _make_pages(url: str, listing: bytes) -> tuple[Page, Page]:
    try:
        named, texts = _NAMES.decode(listing).files, _TEXTS.decode(listing).files
        page = Page(url, _group_by_version(named, texts))
        if not any("@" in each.url or "?" in each.url for each in named):
            return page, page
        entries = _ENTRIES.decode(b"[%b]" % b",".join(texts))
    except (msgspec.DecodeError, RecursionError) as cause:
        raise ValueError(str(cause)) from cause
    for entry in entries:
        entry.url = re.sub(r"//[^/]*@", "//", entry.url.partition("?")[0])
    return page, Page(url, _group_by_version(named, map(msgspec.json.encode, entries)))


def _group_by_version(named: Iterable[_Named], texts: Iterable[bytes | msgspec.Raw]) -> dict[str, bytes]:
    by_text: dict[str, list[bytes | msgspec.Raw]] = {}
    for entry, text in zip(named, texts, strict=True):
        parts = entry.filename.split("-", 4)
        if len(parts) == 5 and parts[4].endswith(".whl"):
            by_text.setdefault(parts[1], []).append(text)
        elif match := _SOURCE.fullmatch(entry.filename):
            by_text.setdefault(match[1], []).append(text)
    grouped: dict[Version, list[bytes | msgspec.Raw]] = {}
    for version, group in by_text.items():
        with contextlib.suppress(ValueError):
            grouped.setdefault(Version(version), []).extend(group)
    return {str(version): b"[%b]" % b",".join(grouped[version]) for version in sorted(grouped, reverse=True)}
