"""How one run of `lock` is to go."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from resolver.folders import choose_writable_cache
from resolver.lock import Lock
from resolver.net.cache import Cache
from resolver.net.settings import Addresses


@dataclass(frozen=True)
class LockSettings:
    cache: Cache
    addresses: Addresses
    upgrade: bool = False
    upgrade_packages: frozenset[str] = frozenset()
    offline: bool = False
    force: bool = False
    progress: Callable[[str], None] = field(default=lambda _: None)
    #: Whether a source's own code may be run to learn its dependencies.
    allow_build: bool = False
    dry_run: bool = False

    def with_indexes_of(self, locks: Iterable[Lock]) -> LockSettings:
        """Return these settings with the locks' indexes, where none is named now."""
        addresses = self.addresses
        for lock in locks:
            addresses = addresses.with_fallback(lock.index, lock.torch_index)
        return replace(self, addresses=addresses)

    @property
    def conda_cache(self) -> Path:
        folder = self.cache.folder.absolute() / "conda-channels"
        return folder if self.offline else choose_writable_cache(folder)
