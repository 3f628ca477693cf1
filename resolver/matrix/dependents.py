"""The releases of the packages that are compiled against one torch, companions and extensions alike."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from packaging.version import Version

from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.ranges import is_within


class Release(NamedTuple):
    version: Version
    #: The releases of torch that it loads beside.
    torch: str
    #: Whether its metadata says so. If not, an installer puts it beside any torch.
    is_declared: bool

    def fits(self, torch: Version) -> bool:
        return is_within(str(torch), self.torch)


@cache
def list_known_releases(matrix: Matrix, name: str) -> tuple[Release, ...]:
    """Return the package's releases, newest first. Most packages have no such table, and so none."""
    if name in matrix.companions.names:
        return tuple(Release(*row) for row in matrix.companions.list_releases(name))
    extension = extensions.load_extensions().get(name)
    return tuple(Release(*row) for row in extension.list_releases()) if extension else ()


def find_release(matrix: Matrix, name: str, version: Version) -> Release | None:
    """Return the row for a version, whatever its local label. A companion's nightly counts as its release."""
    plain = Version(version.base_version if name in matrix.companions.names else version.public)
    return next((release for release in list_known_releases(matrix, name) if release.version == plain), None)


def find_release_for(matrix: Matrix, name: str, torch: Version) -> Version | None:
    """Return the package's newest release that is built for this torch."""
    return next((release.version for release in list_known_releases(matrix, name) if release.fits(torch)), None)
