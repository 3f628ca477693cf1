"""Reading a wheel's members, and its METADATA with the fewest range requests."""

from __future__ import annotations

import io
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from resolver.findings import Outage, error
from resolver.net.http import format_url
from resolver.net.remote_file import TAIL, RemoteFile

MEMBER_LIMIT = 16 << 20
# A zip's directory entry and a member's own header, with only the fields that are used.
_ENTRY = struct.Struct("<4s6xH4xLLLH12xL")
_HEADER = struct.Struct("<4s22xHH")


@contextmanager
def open_zip(file: IO[bytes] | RemoteFile, url: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as cause:
        raise Outage(error("index-failed", f"{format_url(url)} is not a whole wheel: {cause}")) from cause


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MEMBER_LIMIT:
        raise zipfile.BadZipFile(f"its {name} is larger than the limit of {MEMBER_LIMIT} bytes")
    return archive.read(name)


def read_metadata_member(archive: zipfile.ZipFile) -> bytes:
    """Return the wheel's own METADATA, or nothing. Those of vendored packages lie deeper."""
    names = [name for name in archive.namelist() if name.endswith("METADATA")]
    own = [name for name in names if re.fullmatch(r"[^/\\]+\.dist-info[/\\]METADATA", name)]
    return read_member(archive, own[0]) if len(own) == 1 else b""


def read_local_metadata(wheel: Path, url: str) -> bytes:
    """`url` is what an error calls the file."""
    with wheel.open("rb") as stream, open_zip(stream, url) as archive:
        return read_metadata_member(archive)


def fetch_remote_metadata(file: RemoteFile, filename: str) -> bytes:
    if found := _read_from_tail(file, filename):
        return found
    with open_zip(file, file.url) as archive:
        return read_metadata_member(archive)


def _read_from_tail(file: RemoteFile, filename: str) -> bytes | None:
    """Look for METADATA among the last entries, since torch has 12,000 others that zipfile would parse.

    Return None for anything unusual, a wrong checksum included, and so leave it to zipfile.
    """
    file.seek(max(0, file.size - TAIL))
    tail = file.read()
    name = "-".join(filename.lower().split("-")[:2]).encode() + b".dist-info/metadata"
    at = tail.lower().rfind(name) - _ENTRY.size
    if at < 0:
        return None
    signature, method, crc, packed, size, name_length, offset = _ENTRY.unpack_from(tail, at)
    if (signature, name_length) != (b"PK\1\2", len(name)) or max(packed, size) > MEMBER_LIMIT:
        return None
    file.seek(offset)
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size:
        return None
    file.seek(sum(_HEADER.unpack(header)[1:]), io.SEEK_CUR)
    data = file.read(packed)
    try:
        data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, size + 1) if method else data
    except zlib.error:
        return None
    return data if zlib.crc32(data) == crc else None
