"""The releases that a page offers to one target."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

from packaging.version import Version

from resolver.index.client import Client
from resolver.index.pages import File, Page
from resolver.lock.pip import PipPin
from resolver.net.workers import Once
from resolver.solvers.pip.wheels import Unusable, WheelPicker
from resolver.spec.model import Spec
from resolver.target import Target


class Lazy:
    """A call that is made once, on first use. One is made for each release, so it must be cheap."""

    __slots__ = ("_arguments", "_call", "_result")

    def __init__(self, call: Callable[..., File | Unusable], *arguments: object) -> None:
        self._call, self._arguments = call, arguments
        self._result: File | Unusable | None = None

    def __call__(self) -> File | Unusable:
        if self._result is None:
            self._result = self._call(*self._arguments)
        return self._result


@dataclass(eq=False, slots=True)
class Offer:
    """A release. Its wheel is picked on first use, since a solve visits few."""

    name: str
    version: Version
    wheel: Callable[[], File | Unusable]
    #: The page on PyTorch's index, or None for any other.
    page: str | None = None

    def has_wheel(self) -> bool:
        return isinstance(self.wheel(), File)


class Indexes:
    """The indexes as one target sees them, shared by all the builds that are tried."""

    def __init__(self, client: Client, target: Target, spec: Spec, kept: Mapping[str, PipPin]) -> None:
        self.client, self.target, self.spec, self.kept = client, target, spec, kept
        self.cutoff = spec.cutoff
        self._picker = WheelPicker(target)
        self._once = Once()

    def offers(self, name: str) -> list[Offer] | None:
        """The main index's, newest first; None where it lacks the project."""
        return self._once.run(name, lambda: self._offers(name))

    def on_page(self, name: str, url: str, absent: Collection[int] = (404, 410)) -> list[Offer] | None:
        """Likewise for another index, or a page that lists several projects."""
        page = self.client.page(url, absent)
        if page is None:
            return None
        listed = ((version, page.files_of(name, version)) for version in page.versions)
        offers = []
        for version, files in listed:
            if files:
                located = [self.away(name, page, file) for file in files]
                offers.append(Offer(name, version, Lazy(self.pick, name, page, located)))
        return offers

    def away(self, name: str, page: Page, file: File) -> File:
        return self.with_locked_hash(name, page.located(file)._replace(origin=page.url))

    def with_locked_hash(self, name: str, file: File) -> File:
        """Where nothing lists a file's hash, the earlier lock's spares its download."""
        kept = self.kept.get(name)
        if file.sha256 is None and kept and kept.sha256 and kept.url == file.url:
            return file._replace(sha256=kept.sha256, size=kept.size)
        return file

    def is_late(self, file: File) -> bool:
        if self.cutoff is None or (uploaded := file.upload_time) is None:
            return False
        return uploaded >= self.cutoff + timedelta(seconds=1)

    def pick(
        self, name: str, page: Page | None, files: list[File], is_late: Callable[[File], bool] | None = None
    ) -> File | Unusable:
        """With no `page`, the files' addresses are absolute already."""
        kept = self.kept.get(name)
        picked = self._picker.pick(
            name, files, is_late or self.is_late, kept.filename if kept else None, name in self.spec.compile
        )
        file = picked.source if isinstance(picked, Unusable) else picked
        if file is None or page is None:
            return picked
        located = page.located(file)
        if not located.url.startswith(("http://", "https://")):
            return Unusable("is not served over HTTP")
        return replace(picked, source=located) if isinstance(picked, Unusable) else located

    def _offers(self, name: str) -> list[Offer] | None:
        page = self.client.page(self.client.addresses.main_page(name))
        if page is None:
            return None

        def wheel(version: Version) -> File | Unusable:
            return self.pick(name, page, page.files(version))

        return [Offer(name, version, Lazy(wheel, version)) for version in page.versions]
