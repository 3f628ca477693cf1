"""The folders to look in on an index that has no page of all its builds."""

from __future__ import annotations

from resolver.matrix.builds import Matrix
from resolver.target import Platform
from resolver.versions import Cuda, Rocm

# How many minors past the last one known are tried.
_AHEAD = 4


def list_likely_variants(matrix: Matrix) -> set[str]:
    """Return the variants of the recent releases, and the toolkits that could come next."""
    recent = [release for release in matrix.releases if release > matrix.listed_to] or matrix.releases[-1:]
    builds = [build for release in recent for build in matrix.list_release_builds(release, Platform.LINUX)]
    found = {"cpu", "xpu", *(build.wheel_variant for build in builds)}
    cuda = matrix.hardware.toolkits[-1]
    minors = [(cuda.major, minor) for minor in range(10)] + [(cuda.major + 1, minor) for minor in range(_AHEAD)]
    found.update(Cuda.parse(f"{major}.{minor}").variant for major, minor in minors)
    if rocm := max((build.rocm for build in builds if build.rocm), default=None):
        minors = [(rocm.major, rocm.minor + step) for step in range(1, _AHEAD)] + [(rocm.major + 1, 0)]
        found.update(Rocm.parse(f"{major}.{minor}").variant for major, minor in minors)
    return found
