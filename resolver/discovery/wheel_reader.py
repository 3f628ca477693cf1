"""Reading wheels' descriptions: by range requests, each once, and through the cache."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial

from resolver.discovery.describe import WheelDescription, describe_archive, describe_torch_wheel
from resolver.findings import Finding, warning
from resolver.index.client import IndexClient
from resolver.index.metadata import Metadata
from resolver.index.pages import IndexFile
from resolver.net.cache import Cache
from resolver.net.remote_file import NoRanges
from resolver.net.workers import Once

# To be changed with what `describe` reads.
_KIND = "descriptions-2"


class WheelReader:
    def __init__(self, client: IndexClient, cache: Cache) -> None:
        self.client, self._cache = client, cache
        self._once = Once()
        #: The wheels that were passed over.
        self.findings: list[Finding] = []

    def read(self, file: IndexFile) -> WheelDescription | None:
        """Return the wheel's description, or None if only a whole download would give it."""
        return self._once.run(file.url, lambda: self._read(file))

    def read_required(self, file: IndexFile) -> WheelDescription | None:
        """Return the description of a wheel of which nothing is known without it."""
        if (found := self.read(file)) is None:
            self.pass_over(file, "its index serves no range requests")
        return found

    def read_whole(self, file: IndexFile, why: str) -> WheelDescription:
        """Return the description of a wheel of torch from a whole download, which also checks its hash."""
        inspect = partial(self.client.inspect_whole_file, file, why, partial(describe_archive, project="torch"))
        return self._recall(file) or self._keep(file, self.client.once.run(("described", file.url), inspect))

    def pass_over(self, file: IndexFile, why: str) -> None:
        self.findings.append(warning("wheel-unread", f"{file.filename} is passed over: {why}"))

    def prefetch(self, files: Iterable[IndexFile]) -> None:
        for file in files:
            self.client.workers.submit(partial(self.read, file))

    def _recall(self, file: IndexFile) -> WheelDescription | None:
        # Without a hash nothing says that the file is still the one that was read before.
        if (file.sha256 or self.client.http.offline) and (cached := self._cache.get(_KIND, _make_key(file))):
            return WheelDescription(**{**cached, "metadata": Metadata(*cached["metadata"])})
        return None

    def _read(self, file: IndexFile) -> WheelDescription | None:
        if found := self._recall(file):
            return found
        self.client.progress(f"Reading {file.filename}")
        try:
            return self._keep(file, describe_torch_wheel(self.client.http, file))
        except NoRanges:
            return None

    def _keep(self, file: IndexFile, found: WheelDescription) -> WheelDescription:
        self._cache.put(_KIND, _make_key(file), {**asdict(found), "metadata": tuple(found.metadata)})
        return found


def _make_key(file: IndexFile) -> str:
    return f"{file.filename} {file.sha256 or file.url}"
