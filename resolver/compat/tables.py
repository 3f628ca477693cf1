"""How far the surveys' tables reach, and what a rule may claim beyond them."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.version import Version

from resolver.environment import Package, Provenance
from resolver.matrix import binaries, neighbours
from resolver.matrix.builds import Matrix
from resolver.ranges import is_allowed_by_all, sample_allowed


def find_newest_surveyed(package: Package) -> Version | None:
    """Return the newest release that all of the package's tables cover, or None if none has the package."""
    name, placeholder = package.name, neighbours.get_neighbour(package.name).get("placeholder")
    if placeholder and package.provenance in (Provenance.PYPI, Provenance.BEST_WHEEL):
        return sample_allowed([placeholder["version"]])[-1]
    return min(filter(None, [neighbours.get_newest_imported(name), binaries.get_newest_read(name)]), default=None)


def has_rows(name: str) -> bool:
    """Return whether a survey, or an edited row, says anything of the package."""
    return bool(neighbours.get_neighbour(name)) or name in neighbours.load_imports() or name in binaries.load_binaries()


def is_guess(package: Package, version: Version, newest: Version | None, is_floor: bool) -> bool:
    """Return whether a need is too weakly known to keep a release out, because the release is newer than `newest`.

    Floors seldom fall, so an inherited floor counts while an older release can be had instead. A ceiling is just what
    a new release is apt to lift.
    """
    if newest is None or Version(version.public) <= newest:
        return False
    has_older = package.versions is None and any(
        each <= newest for each in sample_allowed(package.ranges, f"<={newest}")
    )
    return not (is_floor and has_older)


def suggest_torch(required: Sequence[str], matrix: Matrix) -> str:
    """Return a hint that names the newest release of torch within all of these ranges."""
    fitting = [release for release in matrix.releases if is_allowed_by_all(required, release)]
    return f"That release fits torch {max(fitting)}." if fitting else "No release of torch in the matrix serves it."
