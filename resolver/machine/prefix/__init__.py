"""An environment's folder, read from its files. Nothing in it is run."""

from __future__ import annotations

import contextlib
import csv
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name

from resolver.lock import SUFFIX
from resolver.versions import Python

#: Lies in a prefix from the first change that `sync` makes to the last.
UNFINISHED = ".envresolve-unfinished"
#: Holds what envresolve remembers in a prefix.
SYNC_FOLDER = ".envresolve-sync"

_RECORDS = (".dist-info", ".egg-info", ".egg-link", ".egg")
_METADATA = {".dist-info": "METADATA", ".egg": "EGG-INFO/PKG-INFO"}


class PrefixKind(StrEnum):
    #: No such folder, an empty one, or a link to one of those.
    ABSENT = "absent"
    VENV = "venv"
    CONDA = "conda"
    #: Anything else, such as a system's Python or somebody's documents.
    OTHER = "other"


class RecordedFile(NamedTuple):
    #: Relative to site-packages, with forward slashes.
    path: str
    #: These two may be empty.
    digest: str
    size: str


@dataclass(frozen=True)
class Distribution:
    """A Python project in site-packages, whoever put it there."""

    name: str
    version: str
    #: Its `.dist-info`, `.egg-info` or `.egg-link`, or the `.egg` that `setup.py install` made.
    path: Path
    #: From `direct_url.json`, where it was installed from an address.
    origin: dict[str, Any] | None = None

    @property
    def installer(self) -> str:
        return _read_text(self.path / "INSTALLER").strip()

    def list_files(self) -> list[RecordedFile]:
        """Return what its RECORD lists. An egg has none."""
        rows = csv.reader(_read_text(self.path / "RECORD").splitlines())
        try:
            return [RecordedFile(*row) for row in rows if len(row) == 3]
        except csv.Error:
            return []

    @property
    def is_egg(self) -> bool:
        return self.path.suffix != ".dist-info"


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    build: str
    sha256: str | None
    #: Relative to the prefix, with forward slashes.
    files: tuple[str, ...]
    #: The address or the name of its channel, where its record has one.
    channel: str = ""


def locate_default_prefix(spec: Path, spec_file: str | None = None) -> Path:
    """Return `.venv` beside spec.yaml, pyproject.toml or their locks, and `.venv-train` beside train.yaml.

    `spec_file` is the spec's name, where `spec` is its lock.
    """
    stem = spec.name.removesuffix(SUFFIX) if spec.name.endswith(SUFFIX) else spec.stem
    is_usual = stem == "spec" or (spec_file or spec.name) == "pyproject.toml"
    return spec.parent / (".venv" if is_usual else f".venv-{stem}")


def find_active_prefix() -> Path | None:
    named = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return Path(named) if named else None


@dataclass(frozen=True)
class Prefix:
    path: Path

    @property
    def kind(self) -> PrefixKind:
        if (self.path / "pyvenv.cfg").is_file():
            return PrefixKind.VENV
        if (self.path / "conda-meta").is_dir():
            return PrefixKind.CONDA
        if not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir())):
            return PrefixKind.ABSENT
        return PrefixKind.OTHER

    @property
    def is_unfinished(self) -> bool:
        return (self.path / UNFINISHED).exists()

    @property
    def executable(self) -> Path | None:
        """Its Python, with links left as they are: a venv's would lead out of it."""
        names = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python", "bin/python3")
        return next((self.path.absolute() / name for name in names if (self.path / name).is_file()), None)

    @property
    def settings(self) -> dict[str, str]:
        """What a venv's pyvenv.cfg says."""
        pairs = (line.partition("=") for line in _read_text(self.path / "pyvenv.cfg").splitlines())
        return {key.strip().lower(): value.strip() for key, _, value in pairs}

    @property
    def python(self) -> Python | None:
        """The version that the environment was made with."""
        if self.kind is PrefixKind.VENV:
            text = self.settings.get("version") or self.settings.get("version_info", "")
        else:
            records = self.path.glob("conda-meta/python-3.*.json")
            text = next((record.name.removeprefix("python-") for record in records), "")
        match = re.match(r"3\.([0-9]{1,2})(?:\.([0-9]{1,3}))?", text)
        if not match:
            return None
        free_threaded = (self.path / "lib" / f"python3.{match[1]}t").is_dir()
        return Python(3, int(match[1]), int(match[2]) if match[2] else None, free_threaded)

    @property
    def site_packages(self) -> list[Path]:
        found = (*self.path.glob("lib*/python3*/site-packages"), *self.path.glob("Lib/site-packages"))
        # lib64, and conda's python3.1, are links to the same place.
        return sorted({folder.resolve() for folder in found if folder.is_dir()})

    def list_distributions(self) -> list[Distribution]:
        """Return the Python projects, sorted by name. A name stands twice where two versions left their records."""
        found = (distribution for folder in self.site_packages for distribution in read_distributions(folder))
        return sorted(found, key=lambda distribution: (distribution.name, distribution.path))

    def list_names(self) -> set[str]:
        """Return the names of the Python projects and of conda's packages."""
        records = (path.name.rsplit("-", 2)[0] for path in self.path.glob("conda-meta/*.json"))
        return {*records, *(distribution.name for distribution in self.list_distributions())}

    def list_conda_packages(self) -> list[CondaPackage]:
        """Return conda's packages, sorted by name.

        A record that cannot be read counts as a package that is not there.
        """
        return sorted(self._read_conda_records(), key=lambda package: package.name)

    def locate_record(self, package: CondaPackage) -> Path:
        return self.path / "conda-meta" / f"{package.name}-{package.version}-{package.build}.json"

    def _read_conda_records(self) -> Iterator[CondaPackage]:
        for path in self.path.glob("conda-meta/*.json"):
            with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
                row = json.loads(_read_text(path))
                files = tuple(name.replace("\\", "/") for name in row.get("files", ()))
                if all(isinstance(row[key], str) for key in ("name", "version", "build")):
                    channel = str(row.get("channel") or "")
                    yield CondaPackage(row["name"], row["version"], row["build"], row.get("sha256"), files, channel)


def read_distributions(folder: Path) -> list[Distribution]:
    return [_read_distribution(path) for path in sorted(folder.iterdir()) if path.suffix in _RECORDS]


def _read_distribution(path: Path) -> Distribution:
    is_plain = path.is_file() and path.suffix != ".egg"
    metadata = path if is_plain else path / _METADATA.get(path.suffix, "PKG-INFO")
    headers = dict(re.findall(r"^(Name|Version): *(\S+)", _read_text(metadata).partition("\n\n")[0], re.MULTILINE))
    # An install that was cut short leaves a folder with no metadata, whose name still tells whose it is.
    name, version, *_ = (path.stem, "") if path.suffix == ".egg-link" else (*path.stem.split("-"), "")
    origin = None
    with contextlib.suppress(ValueError, RecursionError):
        origin = json.loads(_read_text(path / "direct_url.json"))
    return Distribution(
        canonicalize_name(headers.get("Name", name)),
        headers.get("Version", version),
        path,
        origin if isinstance(origin, dict) else None,
    )


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError:
        return ""
