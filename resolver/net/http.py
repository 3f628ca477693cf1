"""HTTP with retries. Every failure ends as an Outage that names the address and the cause."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING, Any, TypeVar

from resolver.findings import Outage, error
from resolver.net.settings import Addresses, make_public
from resolver.net.workers import Once

# Importing requests takes longer than an offline solve, so only a request does.
if TYPE_CHECKING:
    from requests import Response as Response

    from resolver.net.transport import Transport
else:
    Response = Any

T = TypeVar("T")

CONNECTIONS = 32
_PASSING = {408, 429, 500, 502, 503, 504, 520, 522, 524}
_PAUSES = (0.2, 0.6, 1.8)
# No further try starts after this long.
_PATIENCE = 25
# The fewest bytes a second that a body must keep up, once it has run for this many seconds.
_SLOWEST, _GRACE = 256, 5


class Unreachable(Outage):
    """No connection could be made at all."""


class _Trickle(Exception):
    """A body that arrives too slowly ever to end."""


def report_unexpected(response: Response) -> Outage:
    hint = "Check the credentials for this index." if response.status_code in (401, 403, 407) else ""
    return Outage(
        error("index-failed", f"{format_url(response.url)} answered {response.status_code} {response.reason}", hint)
    )


def format_url(url: str) -> str:
    """Return an address for a message, without its query, which in a redirect can be a signed token."""
    return make_public(url).partition("?")[0]


def read_chunks(response: Response) -> Iterator[bytes]:
    """Yield the body as it arrives. A server that only trickles is given up on, as it would never time out."""
    started, size = 0.0, 0
    while chunk := response.raw.read1(1 << 20, decode_content=True):
        started, size = started or time.monotonic(), size + len(chunk)
        if (elapsed := time.monotonic() - started) > _GRACE and size < _SLOWEST * elapsed:
            raise _Trickle
        yield chunk


def read_body(response: Response, limit: int) -> bytes:
    too_large = Outage(error("index-failed", f"{format_url(response.url)} is larger than the limit of {limit} bytes"))
    if (length := response.headers.get("Content-Length", "")).isdecimal() and float(length) > limit:
        raise too_large
    found, size = [], 0
    for chunk in read_chunks(response):
        found.append(chunk)
        if (size := size + len(chunk)) > limit:
            raise too_large
    return b"".join(found)


class Http:
    def __init__(self, addresses: Addresses, offline: bool = False, tokens: Mapping[str, str] | None = None) -> None:
        """`tokens` are bearer tokens by origin, which come before its login."""
        self.offline = offline
        self._addresses, self._tokens, self._once = addresses, tokens or {}, Once()
        self._closed = threading.Event()

    def close(self) -> None:
        """Start no further request, and try none again."""
        self._closed.set()

    def request(
        self, url: str, read: Callable[[Response], T], headers: Mapping[str, str] | None = None, method: str = "GET"
    ) -> T:
        """Hand the response to `read`. A body cut short while it reads is retried like any passing fault."""
        if self.offline:
            raise Outage(error("offline", f"{format_url(url)} is not in the cache", "Run once without `--offline`."))
        transport = self._once.run("transport", self._get_transport)
        deadline = time.monotonic() + max(_PATIENCE, self._addresses.timeout + 5)
        connected = False
        for pause in (*_PAUSES, None):
            if self._closed.is_set():
                raise CancelledError
            wait = pause or 0.0
            try:
                with transport.send(method, url, headers or {}) as response:
                    if response.status_code not in _PASSING:
                        return read(response)
                    connected, failure = True, report_unexpected(response)
                    wait = max(wait, _read_retry_after(response))
            except _Trickle:
                connected, failure = True, Outage(error("index-failed", f"{format_url(url)} answers too slowly"))
            except transport.FAULTS as cause:
                no_connection = transport.is_no_connection(cause)
                connected |= not no_connection
                kind = Outage if connected else Unreachable
                verb = "cannot be reached" if no_connection else "failed"
                failure = kind(error("index-failed", f"{format_url(url)} {verb}: {transport.describe_failure(cause)}"))
                if transport.is_lasting(cause) or (no_connection and pause != _PAUSES[0]):
                    break
            if pause is None or time.monotonic() + wait > deadline:
                break
            self._closed.wait(wait)
        raise failure

    def _get_transport(self) -> Transport:
        from resolver.net.transport import Transport

        return Transport(self._addresses, CONNECTIONS, self._tokens)


def _read_retry_after(response: Response) -> float:
    """Return the pause that the server asks for. Retry-After is in seconds, or a date."""
    from email.utils import mktime_tz, parsedate_tz

    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked)
    try:
        moment = parsedate_tz(asked)
        return mktime_tz(moment) - time.time() if moment else 0
    except (ValueError, OverflowError):
        return 0
