"""How one run of `sync` is to go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from resolver.net.settings import Addresses


@dataclass(frozen=True)
class SyncSettings:
    addresses: Addresses
    #: The spec's folder, from which the lock's relative paths start.
    root: Path
    #: Where the installers keep their downloads; None leaves uv and pip their usual caches.
    cache: Path | None = None
    #: The program to make a venv from.
    python: str | None = None
    #: `uv` or `pip`; None takes uv where there is one.
    installer: str | None = None
    #: The Python projects that stay although the lock lacks them.
    keep: frozenset[str] = frozenset()
    #: A folder of `fetch`, which then stands in for the network.
    source: Path | None = None
    dry_run: bool = False
    progress: Callable[[str], None] = field(default=lambda _: None)
