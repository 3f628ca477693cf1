"""The files that an installed package lists as its own."""

from __future__ import annotations

import contextlib
import csv
import glob
import hashlib
import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from resolver.install.edits import list_edited
from resolver.machine.prefix import SYNC_FOLDER, UNFINISHED, CondaPackage, Distribution, Prefix
from resolver.machine.prefix.drift import INSTALLER

_CODE = (".py", ".pth", ".so", ".pyd")
# virtualenv and uv put the first two into each venv, and setuptools keeps the third for its eggs.
_OF_THE_ENVIRONMENT = ("_virtualenv.py", "_virtualenv.pth", "easy-install.pth", INSTALLER)


def list_files(prefix: Prefix, package: Distribution | CondaPackage) -> list[str]:
    """Return the package's files as absolute paths, less bytecode, which comes and goes."""
    if isinstance(package, CondaPackage):
        root, names = prefix.path.resolve(), list(package.files)
    else:
        root, names = package.path.parent, []
        with contextlib.suppress(OSError, csv.Error):
            lines = (package.path / "RECORD").read_text("utf-8", "replace").splitlines()
            names = [row[0] for row in csv.reader(lines) if row]
    return [os.path.normpath(f"{root}/{name}") for name in names if not name.endswith(".pyc") and "\0" not in name]


def walk_files(root: Path) -> Iterator[str]:
    """Yield the files and links below a folder, less bytecode and what sync remembers there."""
    for place, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in ("__pycache__", SYNC_FOLDER)]
        links = [name for name in folders if os.path.islink(f"{place}{os.sep}{name}")]  # noqa: PTH114 (faster)
        yield from (f"{place}{os.sep}{name}" for name in (*files, *links) if name != UNFINISHED)


def list_unlisted(prefix: Prefix) -> list[str]:
    """Return the environment's files that belong to no package, as absolute paths."""
    distributions = prefix.list_distributions()
    packages: list[Distribution | CondaPackage] = [*distributions, *prefix.list_conda_packages()]
    listed = {name for each in packages for name in list_files(prefix, each)}
    # Eggs list no files.
    eggs = (each.path.with_name(each.name.replace("-", "_")) for each in distributions if each.is_egg)
    owned = tuple(f"{path}{os.sep}" for path in (*(each.path for each in distributions), *eggs))
    found = (path for path in walk_files(prefix.path.resolve()) if path not in listed and not path.endswith(".pyc"))
    return [path for path in found if not f"{path}{os.sep}".startswith(owned)]


def list_unrecorded(prefix: Prefix) -> list[str]:
    """Return what can be imported or run from site-packages and belongs to no package. A whole folder stands as one."""
    unlisted, found = set(list_unlisted(prefix)), set()
    for folder in prefix.site_packages:
        for path in (Path(name) for name in unlisted if name.startswith(f"{folder}{os.sep}")):
            top, *below = path.relative_to(folder).parts
            if top not in _OF_THE_ENVIRONMENT and _is_code(path) and (top.isidentifier() or not below):
                found.add((folder / top, "/".join([top, *below])))
    whole = {top for top in {top for top, _ in found} if unlisted.issuperset(walk_files(top))}
    return sorted({top.name if top in whole else name for top, name in found})


def _is_code(path: Path) -> bool:
    if path.is_dir():
        return path.name.isidentifier() and any(each.suffix in _CODE for each in path.rglob("*"))
    return path.suffix in _CODE


def lacks_files(prefix: Prefix, package: Distribution | CondaPackage) -> bool:
    return not all(map(os.path.lexists, list_files(prefix, package)))


def compute_fingerprint(prefix: Prefix, package: Distribution | CondaPackage) -> str:
    """Return a digest that changes when a file goes or is edited, or another file of the same version is installed."""
    files, stats = list_files(prefix, package), {}
    for path in files:
        with contextlib.suppress(OSError, ValueError):
            stats[path] = os.lstat(path)
    digest = hashlib.sha256(repr([stats[path].st_size if path in stats else None for path in files]).encode())
    if isinstance(package, Distribution):
        with contextlib.suppress(OSError):
            digest.update((package.path / "RECORD").read_bytes())
    digest.update(" ".join(list_edited(prefix, package, stats)).encode())
    return digest.hexdigest()


def remove(prefix: Prefix, package: Distribution, spared: Collection[str]) -> None:
    """Remove a package, sparing the files that others list too, even if its record was cut short.

    The record goes last, so that this can be run again. Nothing outside the prefix is touched.
    """
    root, folders = prefix.path.resolve(), set()
    for path in (Path(name) for name in list_files(prefix, package) if name not in spared):
        if path.is_relative_to(package.path) or not path.parent.resolve().is_relative_to(root):
            continue
        # Unlike Path's methods, these take a name that is too long for one that is not there.
        bytecode = f"{glob.escape(str(path.parent / '__pycache__' / path.stem))}.*.pyc"
        compiled = glob.glob(bytecode) if path.suffix == ".py" else []  # noqa: PTH207
        for file in (*compiled, str(path)):
            if os.path.islink(file) or os.path.isfile(file):  # noqa: PTH113, PTH114
                Path(file).unlink()
        # An empty folder would still import, as a namespace package.
        folders |= {each for each in (path.parent / "__pycache__" / "_").parents if package.path.parent in each.parents}
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()
    discard(package.path)


def discard(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()
