"""Reading people's files, and replacing files without ever leaving half of one."""

from __future__ import annotations

import contextlib
import json
import os
import re
import stat
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from resolver.findings import InvalidInput, Outage, error

SIZE_LIMIT = 32 << 20
#: Names the standard input wherever a file is named.
STDIN = "<stdin>"


def read_bytes(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    """Return the file's content, or raise InvalidInput. More than `limit` bytes come back only if it is too large."""
    try:
        if str(path) == STDIN:
            return _read_once(sys.stdin.buffer)[: limit + 1] if sys.stdin else b""
        with path.open("rb") as stream:
            return stream.read(limit + 1)
    except OSError as cause:
        raise InvalidInput(error("unreadable", f"cannot be read: {cause.strerror}").at(str(path))) from cause


@lru_cache(1)
def _read_once(stream: BinaryIO) -> bytes:
    return stream.read(SIZE_LIMIT + 1)


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, or the UTF-16 or UTF-32 that a byte order mark announces. Raise UnicodeDecodeError otherwise."""
    encoding = json.detect_encoding(data)
    if encoding.endswith(("-le", "-be")):
        raise UnicodeDecodeError(encoding, data, 0, 1, "it has zero bytes, and no byte order mark")
    return data.decode(encoding, errors)


def encode_like(original: bytes, text: str, errors: str) -> bytes:
    """Encode the text as the original was. Python's own UTF-16 and UTF-32 would write this machine's byte order."""
    encoding = json.detect_encoding(original)
    if encoding.startswith("utf-8"):
        return text.encode(encoding, errors)
    byte_order = "le" if original[0] == 0xFF else "be"
    return f"\ufeff{text}".encode(f"{encoding}-{byte_order}")


def normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = SIZE_LIMIT) -> str:
    """Return the file's text with plain newlines, or raise InvalidInput."""
    data = read_bytes(path, limit)
    if len(data) > limit:
        raise InvalidInput(error("unreadable", f"is larger than the limit of {limit >> 10} KiB").at(str(path)))
    try:
        return normalize_newlines(decode_text(data))
    except UnicodeDecodeError as cause:
        finding = error("unreadable", f"is not UTF-8 text: {cause.reason}", "Save it as UTF-8.")
        raise InvalidInput(finding.at(str(path), data.count(b"\n", 0, cause.start) + 1)) from cause


def read_if_text(path: Path) -> str | None:
    """Return the file's text, or None if there is no such file or it is not text."""
    try:
        return read_text(path)
    except InvalidInput:
        return None


def compute_sha256(path: Path) -> str:
    import hashlib

    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_all(contents: Mapping[Path, bytes], *, durable: bool = True) -> None:
    """Replace each file atomically. All are staged before the first is replaced, so a full disk changes none.

    A file that is not `durable` is a cache's. It is not synced, and neither a link in its place nor its mode is kept.
    """
    staged: dict[Path, Path] = {}
    path = None
    try:
        for path, data in contents.items():
            real = Path(os.path.realpath(path)) if durable else path
            real.parent.mkdir(parents=True, exist_ok=True)
            staged[real] = real.with_name(f".{real.name[:100]}.{os.getpid()}-{os.urandom(4).hex()}.tmp")
            with staged[real].open("xb") as stream:
                stream.write(data)
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            if durable and real.exists():
                staged[real].chmod(stat.S_IMODE(real.stat().st_mode))
        for path in list(staged):
            staged[path].replace(path)
            del staged[path]
            if durable:
                _remove_stale_staging(path)
    except OSError as cause:
        raise Outage(error("write-failed", f"cannot be written: {cause.strerror}").at(str(path))) from cause
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()


def _remove_stale_staging(path: Path) -> None:
    """Remove what a killed run staged for this file. A run that is still going keeps its own."""
    with contextlib.suppress(OSError):
        for other in path.parent.iterdir() if os.name == "posix" else ():
            if match := re.fullmatch(rf"\.{re.escape(path.name[:100])}\.([0-9]{{1,7}})-[0-9a-f]{{8}}\.tmp", other.name):
                try:
                    os.kill(int(match[1]), 0)
                except ProcessLookupError:
                    other.unlink()
