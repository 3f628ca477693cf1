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


def list_differences(prefix: Prefix, lock: Lock) -> list[Difference]:
    return [*list_conda_differences(prefix, lock), *list_pip_differences(prefix, lock)]


def list_conda_differences(prefix: Prefix, lock: Lock) -> list[Difference]:
    """Return how conda's packages differ. A pip lock says nothing of them, and so gives none."""
    if not lock.conda:
        return []
    installed = prefix.list_conda_packages()
    wanted = {pin.name: f"{pin.version} {pin.build}" for pin in lock.conda}
    hashes = {pin.name: pin.sha256 for pin in lock.conda}
    found = []
    for name in sorted({*wanted, *(package.name for package in installed)}):
        builds = [package for package in installed if package.name == name]
        text = " and ".join(f"{package.version} {package.build}" for package in builds) or None
        if text != wanted.get(name):
            found.append(Difference(name, "conda", text, wanted.get(name)))
        elif builds[0].sha256 not in (None, hashes[name]):
            found.append(Difference(name, "conda", f"{text} with another hash", text))
    return found


def list_pip_differences(prefix: Prefix, lock: Lock) -> list[Difference]:
    installed = list_pip_distributions(prefix)
    pins = {pin.name: pin for pin in lock.packages}
    found = []
    for name in sorted({*pins, *(distribution.name for distribution in installed if distribution.name != INSTALLER)}):
        copies, pin = [distribution for distribution in installed if distribution.name == name], pins.get(name)
        if not (pin and len(copies) == 1 and _is_pinned(copies[0], pin)):
            text = (
                " and ".join(
                    _format_version(distribution.version, _get_commit(distribution)) for distribution in copies
                )
                if copies
                else None
            )
            commit = pin.source.commit if pin and pin.source else None
            wanted = _format_version(pin.installs_as or pin.version, commit) if pin else None
            found.append(Difference(name, "pip", text, wanted))
    return found


def list_pip_distributions(prefix: Prefix) -> list[Distribution]:
    """Return the projects that no conda package brought."""
    files = (name for package in prefix.list_conda_packages() for name in package.files if "-info" in name)
    brought = {PurePosixPath(name.partition("site-packages/")[2] or ".").parts[:1] for name in files}
    return [distribution for distribution in prefix.list_distributions() if (distribution.path.name,) not in brought]


def _is_pinned(found: Distribution, pin: PipPin) -> bool:
    """Return whether this is the locked release.

    A build from a repository may compute any version, and from an archive a local tag.
    """
    if pin.source and pin.source.kind != "archive":
        return _get_commit(found) in (None, pin.source.commit)
    with contextlib.suppress(ValueError):
        version, wanted = Version(found.version), Version(pin.installs_as or pin.version)
        return wanted in (version, pin.source and Version(version.public))
    return False


def _get_commit(distribution: Distribution) -> str | None:
    repository = (distribution.origin or {}).get("vcs_info")
    return str(repository.get("commit_id")) if isinstance(repository, dict) else None


def _format_version(version: str, commit: str | None) -> str:
    return f"{version} at {commit[:12]}" if commit else version
