"""The glibc that a lock's files ask for, which can be older than the one it was locked for."""

from __future__ import annotations

import re

from resolver.lock import Lock
from resolver.versions import Glibc


def find_needed_glibc(lock: Lock) -> tuple[Glibc, str] | None:
    """Return the highest demand, and the package that makes it. A plain `linux_x86_64` wheel hides its own."""
    demands = [(Glibc.parse(lock.build["glibc"]), "torch")] if lock.build.get("glibc") else []
    for wheel in lock.packages:
        tags = wheel.filename.removesuffix(".whl").rpartition("-")[2].split(".")
        minors = list(filter(None, map(lock.target.platform.glibc_minor, tags)))
        if minors:
            demands.append((Glibc.parse(f"2.{min(minors)}"), wheel.name))
    for pin in lock.conda:
        if match := re.search(r">=\s*(2\.[0-9]{1,3})", pin.dependencies.get("__glibc", "")):
            demands.append((Glibc.parse(match[1]), pin.name))
    return max(demands, key=lambda demand: demand[0], default=None)
