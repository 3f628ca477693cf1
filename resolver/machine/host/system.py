"""Whether this machine's platform and C library can hold a lock."""

from __future__ import annotations

from platform import libc_ver

from resolver.findings import Finding, error
from resolver.lock import Lock
from resolver.lock.glibc import find_needed_glibc
from resolver.machine import host
from resolver.versions import Glibc


def explain_unfit_system(lock: Lock) -> Finding | None:
    here, there = host.detect_platform(), lock.target.platform
    if here is not there:
        hint = f"Sync on the target, or set `platform: {here}` and lock again."
        return error("wrong-host", f"the lock is for {there}, and this machine is {here}", hint)
    if not (here.is_linux and (demand := find_needed_glibc(lock))):
        return None
    needed, name = demand
    library, version = libc_ver()
    if library != "glibc":
        return error("wrong-host", f"{name} needs glibc, and this machine has another C library")
    if Glibc.parse(version) < needed:
        message = f"{name} needs glibc {needed}, and this machine has {version}"
        return error("wrong-host", message, f"Set `glibc: {version}` and lock again.")
    return None
