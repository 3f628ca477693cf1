"""A lock's addresses, as this machine reaches them."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import quote, urljoin

from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.net.settings import TORCH_INDEX, Addresses


def apply_mirrors(lock: Lock, given: Addresses) -> Lock:
    """Return the lock with the mirrors that settings name, and their credentials.

    The hashes keep the files the same.
    """
    addresses = given.with_fallback(lock.index, lock.torch_index)
    locked = f"{lock.torch_index or TORCH_INDEX}/"

    def moved(pin: PipPin) -> PipPin:
        page, url = pin.page, pin.url
        if page and page.startswith(locked) and locked != f"{addresses.torch}/":
            page = f"{addresses.torch}/{page.removeprefix(locked)}"
            # PyTorch's index keeps a file beside its project's folder, though perhaps on another host.
            beside = urljoin(page, f"../{quote(pin.filename)}")
            url = f"{addresses.torch}/{url.removeprefix(locked)}" if url.startswith(locked) else beside
        return replace(pin, page=page and addresses.with_login(page), url=addresses.with_login(url))

    return replace(lock, index=addresses.with_login(addresses.main), packages=tuple(map(moved, lock.packages)))
