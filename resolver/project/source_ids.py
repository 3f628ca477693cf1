"""What each package is installed from, as text that changes whenever it must be installed again."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from resolver.files import read_if_text
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.spec.links import Link


def identify_build(pin: PipPin, lock: Lock) -> str:
    """Return all that the lock says of what the pin installs, which is the same on every machine."""
    parts = [pin.identity]
    if pin.source and pin.source.against_torch:
        torch = [pin.sha256 for pin in lock.packages if pin.name == "torch"]
        parts += [*torch, *(pin.sha256 for pin in lock.conda if "torch" in pin.provides)]
    if pin.source:
        parts += [f"{name}={value}" for name, value in sorted(pin.source.env.items())]
    return " ".join(parts)


def identify_source(pin: PipPin, lock: Lock, root: Path) -> str:
    """Return text that changes whenever the pin must be installed again. `root` is the spec's folder."""
    parts = [identify_build(pin, lock)]
    if pin.source and pin.source.kind == "folder":
        folder = Link(pin.url).locate(root)
        # An editable install leads to one checkout, though another may have the same lock.
        parts.append(str(folder.resolve()) if pin.source.editable else _digest_folder(folder))
    if pin.name == lock.project:
        # Its scripts and entry points are written when it is installed.
        parts.append(hashlib.sha256((read_if_text(root / lock.spec_file) or "").encode()).hexdigest())
    return " ".join(parts)


def list_source_files(folder: Path) -> Iterator[Path]:
    """Yield a project's files in order, except those in hidden folders, bytecode and environments."""
    for place, folders, files in os.walk(folder):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = sorted(name for name in folders if not (is_environment or name.startswith((".", "__pycache__"))))
        yield from () if is_environment else (Path(place, name) for name in sorted(files))


def _digest_folder(folder: Path) -> str:
    """Return a digest of each file's name, size and time."""
    digest = hashlib.sha256()
    for path in list_source_files(folder):
        status = path.stat() if path.is_file() else path.lstat()
        digest.update(ascii((str(path.relative_to(folder)), status.st_size, status.st_mtime_ns)).encode())
    return digest.hexdigest()
