"""Downloading a file whose hash is known, going on from where an earlier try stopped."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from resolver.files import compute_sha256
from resolver.findings import Outage, error
from resolver.net.http import Http, Response, format_url, read_chunks, report_unexpected

# How often a download that keeps breaking off is taken up again, as long as each try gets further.
_ROUNDS = 20


def download(http: Http, url: str, to: Path, sha256: str, size: int | None, show: Callable[[int], None]) -> None:
    """Give the file its name only once it is whole and has the hash. `show` hears how many bytes are there."""
    part = to.with_name(f".{sha256[:16]}.part")
    for may_start_again in (part.exists(), False):
        _fill(http, url, part, size, show)
        if (found := compute_sha256(part)) == sha256:
            part.replace(to)
            return
        part.unlink()
        if not may_start_again:
            break
    hint = "The index now serves other bytes than were locked. Find out why before you lock again."
    raise Outage(error("hash-mismatch", f"{format_url(url)} has sha256 {found}, and the lock {sha256}", hint))


def _fill(http: Http, url: str, part: Path, size: int | None, show: Callable[[int], None]) -> None:
    headers = {"Accept-Encoding": "identity"}

    def ask_for_the_rest() -> int:
        have = part.stat().st_size if part.exists() else 0
        headers.update({"Range": f"bytes={have}-"} if have else {})
        return have

    def read(response: Response) -> None:
        have = ask_for_the_rest()
        if response.status_code == 416 and have:
            return
        is_rest = response.status_code == 206 and re.match(f"bytes {have}-", response.headers.get("Content-Range", ""))
        if response.status_code != 200 and not is_rest:
            raise report_unexpected(response)
        try:
            with part.open("ab" if is_rest else "wb") as stream:
                for chunk in read_chunks(response):
                    stream.write(chunk)
                    show(stream.tell())
                    if size is not None and stream.tell() > size:
                        return
        finally:
            # `request` tries again with these headers.
            ask_for_the_rest()

    for left in reversed(range(_ROUNDS)):
        before = ask_for_the_rest()
        try:
            return http.request(url, read, headers)
        except Outage:
            if not left or ask_for_the_rest() <= before:
                raise
    return None
