"""The files that an installed package lists as its own."""

from __future__ import annotations

import contextlib
import csv
import glob
import hashlib
import os
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from resolver.machine.prefix import CondaPackage, Distribution, Prefix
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


def list_unrecorded(prefix: Prefix) -> list[str]:
    """Return what lies at the top of site-packages, can be imported or run from there, and belongs to no package."""
    distributions = prefix.list_distributions()
    packages: list[Distribution | CondaPackage] = [*distributions, *prefix.list_conda_packages()]
    files = [name for each in packages for name in list_files(prefix, each)]
    # Eggs list no files.
    known = {
        *_OF_THE_ENVIRONMENT,
        *(distribution.name.replace("-", "_") for distribution in distributions if distribution.is_egg),
    }
    found = []
    for folder in prefix.site_packages:
        start = f"{folder}{os.sep}"
        owned = known | {name[len(start) :].partition(os.sep)[0] for name in files if name.startswith(start)}
        found += [path.name for path in folder.iterdir() if path.name not in owned and _is_code(path)]
    return sorted(found)


def _is_code(path: Path) -> bool:
    if path.is_dir():
        return path.name.isidentifier() and any(each.suffix in _CODE for each in path.rglob("*"))
    return path.suffix in _CODE


def measure_sizes(files: Iterable[str]) -> list[int | None]:
    """Return each file's size, or None for one that is missing."""

    def size(path: str) -> int | None:
        try:
            return os.lstat(path).st_size
        except (OSError, ValueError):
            return None

    return [size(path) for path in files]


def compute_fingerprint(prefix: Prefix, package: Distribution | CondaPackage) -> str:
    """Return a digest that changes when a file goes or changes its size, or another file of the same version is
    installed.
    """
    digest = hashlib.sha256(repr(measure_sizes(list_files(prefix, package))).encode())
    if isinstance(package, Distribution):
        with contextlib.suppress(OSError):
            digest.update((package.path / "RECORD").read_bytes())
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
