"""What may exist although the matrix lacks it, and how a command that asks no index says so."""

from __future__ import annotations

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.findings import Finding, note
from resolver.matrix.builds import Matrix
from resolver.target import Platform
from resolver.versions import Cuda, Rocm

CODE = "unknown-release"
UPDATE = "`envresolve matrix update` reads the new releases from their wheels."


def allows_newer(allowed: SpecifierSet, matrix: Matrix) -> bool:
    """Return whether the range takes a release that may be newer than the matrix, such as a new patch."""
    ends = {release.release[:2]: release for release in matrix.releases}
    last = matrix.releases[-1]
    coming = [Version(f"{end.major}.{end.minor}.{end.micro + 1}") for end in list(ends.values())[-2:]]
    coming += [Version(f"{last.major}.{last.minor + 1}.0"), Version(f"{last.major + 1}.0.0")]
    for part in allowed:
        if part.operator != "===" and (bound := Version(part.version.removesuffix(".*"))) > last:
            coming += [Version(bound.public), Version(f"{bound.major}.{bound.minor}.{bound.micro + 1}")]
    return any(map(allowed.contains, coming))


def may_be_built(toolkit: Cuda | Rocm, matrix: Matrix) -> bool:
    """Return whether a toolkit that no known build has is recent enough for a build that the matrix lacks."""
    for release in reversed(matrix.releases):
        builds = matrix.list_release_builds(release, Platform.LINUX)
        if recent := [
            build.toolkit.parts for build in builds if build.toolkit and type(build.toolkit) is type(toolkit)
        ]:
            return toolkit.parts > min(recent)
    return True


def note_newer_than_matrix(what: str, matrix: Matrix) -> Finding:
    """Return a note that `what`, such as `torch 2.17.0`, was not checked.

    A note fails no commit, even under --strict.
    """
    message = f"{what} is newer than the matrix of {matrix.date}, so its builds are not known"
    return note(CODE, message, UPDATE)
