"""How the packages in an environment differ from a lock, by their own records."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from pathlib import PurePosixPath

from packaging.version import Version

from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.machine.prefix import Distribution, Prefix

#: An environment needs its installer, so this is never a stray.
INSTALLER = "pip"


@dataclass(frozen=True)
class Difference:
    name: str
    #: `pip` or `conda`.
    manager: str
    #: None for a package that is missing.
    found: str | None
    #: None for a stray.
    wanted: str | None


def differences(prefix: Prefix, lock: Lock) -> list[Difference]:
    return [*conda_differences(prefix, lock), *pip_differences(prefix, lock)]


def conda_differences(prefix: Prefix, lock: Lock) -> list[Difference]:
    """None for a pip lock, which says nothing of conda's packages."""
    if not lock.conda:
        return []
    installed = prefix.conda_packages()
    wanted = {pin.name: f"{pin.version} {pin.build}" for pin in lock.conda}
    hashes = {pin.name: pin.sha256 for pin in lock.conda}
    found = []
    for name in sorted({*wanted, *(each.name for each in installed)}):
        builds = [each for each in installed if each.name == name]
        told = " and ".join(f"{each.version} {each.build}" for each in builds) or None
        if told != wanted.get(name):
            found.append(Difference(name, "conda", told, wanted.get(name)))
        elif builds[0].sha256 not in (None, hashes[name]):
            found.append(Difference(name, "conda", f"{told} with another hash", told))
    return found


def pip_differences(prefix: Prefix, lock: Lock) -> list[Difference]:
    installed = pip_distributions(prefix)
    pins = {pin.name: pin for pin in lock.packages}
    found = []
    for name in sorted({*pins, *(each.name for each in installed if each.name != INSTALLER)}):
        copies, pin = [each for each in installed if each.name == name], pins.get(name)
        if not (pin and len(copies) == 1 and _is_pinned(copies[0], pin)):
            told = " and ".join(_shown(each.version, _commit(each)) for each in copies) if copies else None
            commit = pin.source.commit if pin and pin.source else None
            wanted = _shown(pin.installs_as or pin.version, commit) if pin else None
            found.append(Difference(name, "pip", told, wanted))
    return found


def pip_distributions(prefix: Prefix) -> list[Distribution]:
    """Those that no conda package brought."""
    files = (name for package in prefix.conda_packages() for name in package.files if "-info" in name)
    brought = {PurePosixPath(name.partition("site-packages/")[2] or ".").parts[:1] for name in files}
    return [each for each in prefix.distributions() if (each.path.name,) not in brought]


def _is_pinned(found: Distribution, pin: PipPin) -> bool:
    """A build may compute its version: from a repository or folder anyhow, and from an archive in its local tag."""
    if pin.source and pin.source.kind != "archive":
        return _commit(found) in (None, pin.source.commit)
    with contextlib.suppress(ValueError):
        version, wanted = Version(found.version), Version(pin.installs_as or pin.version)
        return wanted in (version, pin.source and Version(version.public))
    return False


def _commit(distribution: Distribution) -> str | None:
    repository = (distribution.origin or {}).get("vcs_info")
    return str(repository.get("commit_id")) if isinstance(repository, dict) else None


def _shown(version: str, commit: str | None) -> str:
    return f"{version} at {commit[:12]}" if commit else version
