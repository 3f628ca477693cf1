"""A folder of plain values by key. It only saves time: a damaged or read-only cache acts as an empty one."""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from resolver.files import write_all
from resolver.findings import Outage
from resolver.folders import locate_cache_folder

# marshal, unlike pickle, runs no code as it loads; and unlike JSON it holds bytes as they are.
_LAYOUT = f"v1-{marshal.version}"


class Cache(NamedTuple):
    folder: Path

    @classmethod
    def locate(cls, given: str | None = None) -> Cache:
        return cls(locate_cache_folder(given))

    def get(self, kind: str, key: str) -> Any:
        """Return the stored value, or None."""
        try:
            data = memoryview(self._locate_entry(kind, key).read_bytes())
        except OSError:
            return None
        return marshal.loads(data[4:]) if len(data) > 4 and data[:4] == _compute_checksum(data[4:]) else None

    def put(self, kind: str, key: str, value: Any) -> bool:
        """Store the value, and return whether that worked."""
        body = marshal.dumps(value)
        path = self._locate_entry(kind, key)
        with contextlib.suppress(OSError):
            # Anything else in an entry's place would keep it from ever being written.
            path.rmdir()
        try:
            write_all({path: _compute_checksum(body) + body}, durable=False)
        except Outage:
            return False
        return True

    def _locate_entry(self, kind: str, key: str) -> Path:
        return self.folder / _LAYOUT / kind / hashlib.sha256(key.encode()).hexdigest()


def _compute_checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
