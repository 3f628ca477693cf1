"""A lock's files, as this machine's mirrors serve them. The hashes keep the files the same."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from urllib.parse import quote, urljoin, urlsplit

from packaging.version import Version

from resolver.findings import Outage
from resolver.index.client import ABSENT_FROM_BUCKET, IndexClient
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.net.settings import TORCH_INDEX, Addresses, get_origin

_TORCH_HOME = urlsplit(TORCH_INDEX)


def locate_page(pin: PipPin, lock: Lock, addresses: Addresses) -> str | None:
    """Return the page that lists the pin on this machine's index, or None if it is on neither index."""
    locked = f"{lock.torch_index or TORCH_INDEX}/"
    if pin.page:
        return f"{addresses.torch}/{pin.page.removeprefix(locked)}" if pin.page.startswith(locked) else pin.page
    return None if pin.origin else addresses.locate_main_page(pin.name)


def locate_file(pin: PipPin, lock: Lock, client: IndexClient) -> str:
    """Return the address of the pin's file. Each mirror lays its files out in its own way, so its page is asked."""
    url = locate_page(pin, lock, client.addresses)
    if url is None or url == pin.page or (not pin.page and get_origin(url) == get_origin(pin.url)):
        return pin.url
    page = client.fetch_page(url, ABSENT_FROM_BUCKET if pin.page else (404, 410))
    if page and pin.version in page.releases:
        for file in page.list_files(Version(pin.version)):
            if file.filename == pin.filename:
                return keep_on_mirror(page.resolve_url(file).url, client)
    # PyTorch's index keeps a file beside its project's folder.
    return urljoin(url, f"../{quote(pin.filename)}") if pin.page else pin.url


def keep_on_mirror(url: str, client: IndexClient) -> str:
    """Return the mirror's own copy of a file, where a page that it copied still links to one of PyTorch's hosts."""
    parts, mirror = urlsplit(url), client.addresses.torch
    is_pytorchs = parts.netloc.partition(".")[2] == _TORCH_HOME.netloc.partition(".")[2]
    if is_pytorchs and mirror != TORCH_INDEX:
        copy = mirror + parts.path.removeprefix(_TORCH_HOME.path)
        with contextlib.suppress(Outage):
            if client.exists(copy):
                return copy
    return url


def apply_mirrors(lock: Lock, client: IndexClient) -> Lock:
    """Return the lock as an installer is to see it: with the mirrors' addresses, and their credentials."""
    addresses = client.addresses

    def move(pin: PipPin) -> PipPin:
        page = pin.page and locate_page(pin, lock, addresses)
        url = locate_file(pin, lock, client) if pin.needs_url else pin.url
        return replace(pin, page=page and addresses.with_login(page), url=addresses.with_login(url))

    return replace(lock, index=addresses.with_login(addresses.main), packages=tuple(map(move, lock.packages)))
