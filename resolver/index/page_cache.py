"""Index pages in the cache.

The pages of one lock come to some 50 MB, nearly all of it about old releases that no solve looks at. So a large page
is kept in two entries, and the one with its older releases is read only when one of those is asked for.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

from resolver.index.pages import Page
from resolver.net.cache import Cache

_NEWEST = 12
_LARGE = 128 << 10


class CachedPage(NamedTuple):
    #: None where the index has no such project.
    page: Page | None
    etag: str | None


class PageCache:
    def __init__(self, cache: Cache, fetch_again: Callable[[str], Page | None]) -> None:
        """`fetch_again` is for a page whose older releases have gone from the cache."""
        self._cache, self._fetch_again = cache, fetch_again

    def get(self, url: str) -> CachedPage | None:
        entry = self._cache.get("pages", url)
        if entry is None:
            return None
        if entry["url"] is None:
            return CachedPage(None, None)
        load_older = partial(self._load_older, url, entry["stamp"])
        return CachedPage(Page(entry["url"], entry["releases"], load_older), entry["etag"])

    def put(self, url: str, page: Page | None, etag: str | None) -> Page | None:
        """Store a whole page. Return the same, less what can be read from the cache again, which spares memory."""
        if page is None:
            self._cache.put("pages", url, {"url": None})
            return None
        # The stamp tells whether the two entries are of the same page.
        releases, stamp = dict(page.releases), os.urandom(8)
        older = dict(islice(releases.items(), _NEWEST, None))
        if sum(map(len, older.values())) > _LARGE and self._cache.put("older-releases", url, (stamp, older)):
            releases |= dict.fromkeys(older, b"")
        self._cache.put("pages", url, {"url": page.url, "releases": releases, "etag": etag, "stamp": stamp})
        return Page(page.url, releases, partial(self._load_older, url, stamp))

    def _load_older(self, url: str, stamp: bytes) -> Mapping[str, bytes]:
        entry = self._cache.get("older-releases", url)
        if entry and entry[0] == stamp:
            older: Mapping[str, bytes] = entry[1]
            return older
        page = self._fetch_again(url)
        if page is None:
            return {}
        self.put(url, page, None)
        return page.releases
