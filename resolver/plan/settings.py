"""How one run of `lock` is to go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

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

    @property
    def conda_cache(self) -> Path:
        return self.cache.folder / "conda-channels"
