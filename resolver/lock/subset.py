"""A part of a lock, for an installer that is told to resolve nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit

from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.lock.steps import LockStep


def make_subset(lock: Lock, pins: Iterable[PipPin]) -> Lock:
    return replace(lock, packages=tuple(replace(pin, dependencies=(), extras=()) for pin in pins))


def list_exact_flags(step: LockStep) -> list[str]:
    only_wheels = [] if any(pin.source for pin in step.pins) else ["--only-binary=:all:"]
    return [*replace(step, self_contained=False).flags, *only_wheels]


def list_plain_http_hosts(lock: Lock) -> list[str]:
    """Return the hosts that pip passes over unless it is told to trust them, which the hashes make safe."""
    pages = map(urlsplit, filter(None, (lock.index, *(pin.page for pin in lock.packages))))
    return sorted({page.netloc.rpartition("@")[2] for page in pages if page.scheme == "http"})
