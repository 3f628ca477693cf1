"""A note in an environment that it was equal to a lock. `sync` looks at every file, which is too slow for `run`."""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from resolver.files import read_if_text, write_all
from resolver.findings import Outage
from resolver.lock import Lock
from resolver.machine.prefix import SYNC_FOLDER, Prefix
from resolver.project.source_ids import identify_source


class Stamp:
    """`lock` has all of its groups, and `root` is the spec's folder."""

    def __init__(self, lock: Lock, prefix: Prefix, root: Path) -> None:
        self._lock, self._prefix, self._root = lock, prefix, root
        self._path = prefix.path / SYNC_FOLDER / "stamp"

    def holds(self, groups: Collection[str]) -> bool:
        """Return whether the environment has these groups, and no package has come, gone or changed in it since."""
        digest, *installed = (read_if_text(self._path) or "").split(" ")
        is_whole = self._prefix.executable is not None and not self._prefix.is_unfinished
        return is_whole and set(groups) <= set(installed) and digest == self._compute_digest()

    def renew(self, groups: Collection[str]) -> None:
        # An environment that cannot be written is compared in full each time.
        with contextlib.suppress(Outage):
            write_all({self._path: " ".join([self._compute_digest(), *sorted(groups)]).encode()}, durable=False)

    def _compute_digest(self) -> str:
        lock, prefix = self._lock, self._prefix
        facts: list[object] = [str(prefix.path.resolve()), lock.target.describe()]
        facts += [(identify_source(pin, lock, self._root), pin.groups) for pin in lock.packages]
        facts += [(pin.sha256, pin.groups) for pin in lock.conda]
        for folder in (*prefix.site_packages, prefix.path / "conda-meta"):
            entries = os.scandir(folder) if folder.is_dir() else ()
            # A package's own folder changes whenever bytecode is written, and its record only when it is installed.
            facts += sorted(
                (entry.name, entry.stat().st_mtime_ns if entry.name.endswith((".dist-info", ".json")) else 0)
                for entry in entries
                if entry.name != "__pycache__"
            )
        return hashlib.sha256(ascii(facts).encode()).hexdigest()
