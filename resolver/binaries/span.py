"""A stretch of a file in which every read is checked against its bounds."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from mmap import mmap
from typing import Any

#: Mangled names of torch reach 3 kB.
_LONGEST_NAME = 1 << 16
#: Bounds the time and memory that a damaged table can take. libtorch_cpu.so has 70,000 symbols.
_MOST_RECORDS = 2_000_000


class DamagedLibrary(Exception):
    """The file is no library, or says something of itself that cannot be so."""


@dataclass(frozen=True)
class Span:
    data: bytes | mmap
    start: int
    size: int
    #: What the stretch is, for errors.
    title: str

    def cut(self, offset: int, size: int, title: str) -> Span:
        if offset < 0 or size < 0 or offset + size > self.size:
            raise DamagedLibrary(f"{title} lies beyond the end of {self.title}")
        return Span(self.data, self.start + offset, size, title)

    def unpack(self, layout: str, offset: int = 0) -> tuple[Any, ...]:
        field = self.cut(offset, struct.calcsize(layout), "a field")
        return struct.unpack_from(layout, self.data, field.start)

    def unpack_records(self, layout: str) -> Iterator[tuple[Any, ...]]:
        size = struct.calcsize(layout)
        if self.size // size > _MOST_RECORDS:
            raise DamagedLibrary(f"{self.title} has more than the limit of {_MOST_RECORDS} entries")
        return struct.iter_unpack(layout, self.data[self.start : self.start + self.size - self.size % size])

    def read_name(self, offset: int) -> str:
        """Return the text that starts at this offset and ends at a zero byte."""
        start = self.cut(offset, 1, "a name").start
        end = self.data.find(b"\0", start, min(start + _LONGEST_NAME, self.start + self.size))
        if end < 0:
            raise DamagedLibrary(f"a name in {self.title} has no end")
        return self.data[start:end].decode("latin-1")

    def starts_with(self, prefixes: tuple[bytes, ...], offset: int = 0) -> bool:
        start = self.start + offset
        return self.data[start : min(start + 32, self.start + self.size)].startswith(prefixes)

    def find_texts(self, pattern: re.Pattern[bytes]) -> set[str]:
        return {found[0].decode("latin-1") for found in pattern.finditer(self.data, self.start, self.start + self.size)}
