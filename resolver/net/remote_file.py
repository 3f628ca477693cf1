"""A remote file, read by range requests."""

from __future__ import annotations

import io
import re

from resolver.findings import Outage, error
from resolver.net.http import Http, Response, format_url, read_body, report_unexpected

_RANGE_LIMIT = 64 << 20
#: How much of a file's end is fetched first.
TAIL = 64 << 10


class NoRanges(Exception):
    """The server would send the whole file."""


class RemoteFile(io.RawIOBase):
    """A seekable file whose bytes are fetched as they are read."""

    def __init__(self, http: Http, url: str, size: int | None = None) -> None:
        self._http, self.url = http, url
        self._pieces: list[tuple[int, bytes]] = []
        self._position = 0
        try:
            self.size = self._fetch(f"{max(0, size - TAIL)}-{size - 1}" if size else f"-{TAIL}")
        except _NoSuffixRanges:
            self.size = self._fetch("0-0")

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = 0) -> int:
        position = (0, self._position, self.size)[whence] + offset
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def read(self, size: int | None = -1, /) -> bytes:
        end = self.size if size is None or size < 0 else min(self.size, self._position + size)
        parts = []
        while self._position < end:
            here = self._position
            start, data = next(((s, d) for s, d in self._pieces if s <= here < s + len(d)), (None, b""))
            if start is None:
                # Read ahead: zipfile asks for a member's header and its data separately.
                stop = min([max(end, here + TAIL), self.size, *(s for s, _ in self._pieces if s > here)])
                self._fetch(f"{here}-{stop - 1}")
                continue
            parts.append(data[here - start : end - start])
            self._position += len(parts[-1])
        return b"".join(parts)

    def _fetch(self, wanted: str) -> int:
        def read(response: Response) -> int:
            if response.status_code in (400, 405, 416, 501):
                raise _NoSuffixRanges if not self._pieces and wanted != "0-0" else NoRanges
            if response.status_code == 200 and "html" in response.headers.get("Content-Type", ""):
                message = f"{format_url(self.url)} answered with a web page, such as a login page or an error notice"
                raise Outage(error("index-failed", message, "Check the credentials for this index."))
            if response.status_code == 200:
                raise NoRanges
            if response.status_code != 206:
                raise report_unexpected(response)
            match = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+)", response.headers.get("Content-Range", ""))
            data = read_body(response, _RANGE_LIMIT)
            first = wanted.partition("-")[0]
            if not match or not data or len(data) != int(match[2]) - int(match[1]) + 1 or first not in ("", match[1]):
                raise NoRanges
            self._pieces.append((int(match[1]), data))
            return int(match[3])

        return self._http.request(self.url, read, {"Range": f"bytes={wanted}", "Accept-Encoding": "identity"})


class _NoSuffixRanges(NoRanges):
    """Some servers refuse a range that counts from the end, or that passes it."""
