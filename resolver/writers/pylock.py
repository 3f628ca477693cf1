"""pylock.toml (PEP 751)."""

from __future__ import annotations

from typing import Any
from urllib.parse import unquote, urlsplit

import tomli_w
from packaging.markers import Marker
from packaging.pylock import Package, PackageArchive, PackageDirectory, PackageSdist, PackageVcs, PackageWheel, Pylock
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.writers.header import render_header


def render(lock: Lock) -> str:
    python, markers = lock.target.interpreter, lock.target.platform.markers
    machine = f"sys_platform == '{markers['sys_platform']}' and platform_machine == '{markers['platform_machine']}'"
    document = Pylock(
        lock_version=Version("1.0"),
        created_by="envresolve",
        requires_python=SpecifierSet(f"~={python.full}"),
        environments=[Marker(machine)],
        packages=[_make_package(pin) for pin in lock.packages],
    )
    document.validate()
    return "\n".join([*render_header(lock), "", tomli_w.dumps(document.to_dict())])


def _make_package(pin: PipPin) -> Package:
    source, hashes = pin.source, {"sha256": pin.sha256}
    is_local = pin.is_relative or pin.url.startswith("file:")
    path = unquote(urlsplit(pin.url).path)
    place: dict[str, Any] = {"path": path} if is_local else {"url": pin.url}
    content: dict[str, Any]
    if source is None:
        content = {"wheels": [PackageWheel(name=pin.filename, size=pin.size, hashes=hashes, **place)]}
    elif source.commit:
        url = pin.url.removeprefix("git+")
        content = {"vcs": PackageVcs(type="git", url=url, commit_id=source.commit, subdirectory=source.subdirectory)}
    elif source.kind == "folder":
        content = {"directory": PackageDirectory(path=path, editable=source.editable)}
    elif pin.origin is None and pin.filename.endswith((".tar.gz", ".zip")):
        content = {"sdist": PackageSdist(name=pin.filename, size=pin.size, hashes=hashes, **place)}
    else:
        content = {"archive": PackageArchive(size=pin.size, hashes=hashes, subdirectory=source.subdirectory, **place)}
    return Package(
        name=canonicalize_name(pin.name),
        # The standard gives a source tree no version, as it may compute another at each build.
        version=Version(pin.version) if pin.sha256 else None,
        dependencies=[{"name": name} for name in pin.dependencies] or None,
        **content,
    )
