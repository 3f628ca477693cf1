"""The releases that a page offers to one target."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

from packaging.version import Version

from resolver.index.client import IndexClient
from resolver.index.pages import IndexFile, Page
from resolver.lock.pip import PipPin
from resolver.net.workers import Once
from resolver.solvers.pip.wheels import Unusable, WheelPicker
from resolver.spec.model import Spec
from resolver.target import Target

_NOT_SERVED = Unusable("is not served over HTTP")


class Lazy:
    """A call that is made once, on first use. One is made for each release, so it must be cheap."""

    __slots__ = ("_arguments", "_call", "_result")

    def __init__(self, call: Callable[..., IndexFile | Unusable], *arguments: object) -> None:
        self._call, self._arguments = call, arguments
        self._result: IndexFile | Unusable | None = None

    def __call__(self) -> IndexFile | Unusable:
        if self._result is None:
            self._result = self._call(*self._arguments)
        return self._result


@dataclass(eq=False, slots=True)
class IndexRelease:
    """A release. Its wheel is picked on first use, since a solve visits few."""

    name: str
    version: Version
    wheel: Callable[[], IndexFile | Unusable]
    #: The page on PyTorch's index, or None for any other.
    page: str | None = None

    def has_wheel(self) -> bool:
        return isinstance(self.wheel(), IndexFile)


class TargetIndexes:
    """The indexes as one target sees them, shared by all the builds that are tried."""

    def __init__(
        self,
        client: IndexClient,
        target: Target,
        spec: Spec,
        kept: Mapping[str, PipPin],
        new_extras: Collection[tuple[str, str]],
    ) -> None:
        """`kept` holds the earlier lock's pins, and `new_extras` each package and extra that its spec lacked."""
        self.client, self.target, self.spec = client, target, spec
        self.kept, self.new_extras = kept, new_extras
        self.cutoff = spec.cutoff
        self._picker = WheelPicker(target)
        self._once = Once()

    def list_releases(self, name: str) -> list[IndexRelease] | None:
        """Return the main index's releases, newest first, or None if it lacks the project."""
        return self._once.run(name, lambda: self._load_releases(name))

    def list_page_releases(
        self, name: str, url: str, absent: Collection[int] = (404, 410)
    ) -> list[IndexRelease] | None:
        """Return the releases on another index, or on a page that lists several projects."""
        page = self.client.fetch_page(url, absent)
        if page is None:
            return None
        listed = ((version, page.list_project_files(name, version)) for version in page.versions)
        releases = []
        for version, files in listed:
            if files:
                located = [self.locate_elsewhere(name, page, file) for file in files]
                releases.append(IndexRelease(name, version, Lazy(self.pick, name, page, located)))
        return releases

    def locate_elsewhere(self, name: str, page: Page, file: IndexFile) -> IndexFile:
        return self.with_locked_hash(name, page.resolve_url(file)._replace(origin=page.url))

    def with_locked_hash(self, name: str, file: IndexFile) -> IndexFile:
        """Return the file with the earlier lock's hash if nothing lists one, which spares its download."""
        kept = self.kept.get(name)
        if file.sha256 is None and kept and kept.sha256 and kept.url == file.url:
            return file._replace(sha256=kept.sha256, size=kept.size)
        return file

    def is_late(self, file: IndexFile) -> bool:
        if self.cutoff is None or (uploaded := file.upload_time) is None:
            return False
        return uploaded >= self.cutoff + timedelta(seconds=1)

    def pick(
        self, name: str, page: Page | None, files: list[IndexFile], is_late: Callable[[IndexFile], bool] | None = None
    ) -> IndexFile | Unusable:
        """Return the file to install, or why there is none.

        With no `page`, the files' addresses are absolute already.
        """
        kept = self.kept.get(name)
        picked = self._picker.pick(
            name, files, is_late or self.is_late, kept.filename if kept else None, name in self.spec.compile
        )
        if page is None:
            return picked
        if isinstance(picked, IndexFile):
            return _locate(picked, page) or _NOT_SERVED
        source, nearest = _locate(picked.source, page), _locate(picked.nearest, page)
        return _NOT_SERVED if picked.source and not source else replace(picked, source=source, nearest=nearest)

    def _load_releases(self, name: str) -> list[IndexRelease] | None:
        page = self.client.fetch_page(self.client.addresses.locate_main_page(name))
        if page is None:
            return None

        def wheel(version: Version) -> IndexFile | Unusable:
            return self.pick(name, page, page.list_files(version))

        return [IndexRelease(name, version, Lazy(wheel, version)) for version in page.versions]


def _locate(file: IndexFile | None, page: Page) -> IndexFile | None:
    located = file and page.resolve_url(file)
    return located if located and located.url.startswith(("http://", "https://")) else None
