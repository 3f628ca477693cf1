"""The torch builds that one step could install."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.build import Build
from resolver.findings import error, listed, note
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix
from resolver.ranges import allowed_by_all
from resolver.readers.declared import Step, Wanted, members
from resolver.simulation.problem import Problem, at


class Supply(NamedTuple):
    """With no releases, torch is installed and nothing is known of it."""

    wanted: Wanted
    step: Step
    #: Newest first. The installer takes the first, unless something that is not read here holds it back.
    releases: Sequence[Version] = ()
    #: What may be taken of one release, likeliest first. Builds are made only for the releases asked about.
    of: Callable[[Version], list[Build]] = lambda _: []
    #: The file does not settle which source is asked, so no failure is certain.
    is_guess: bool = False
    from_image: bool = False

    @property
    def builds(self) -> Iterator[Build]:
        return (build for release in self.releases for build in self.of(release))

    @property
    def likeliest(self) -> Build | None:
        return next(self.builds, None)

    @property
    def settled(self) -> Build | None:
        """The likeliest build, where its release leaves no other."""
        likeliest = self.likeliest
        return likeliest if likeliest and len(self.of(likeliest.torch)) == 1 and not self.is_guess else None

    @property
    def release(self) -> Version:
        """The likeliest. There must be one."""
        likeliest = self.likeliest
        return likeliest.torch if likeliest else self.releases[0]

    @property
    def is_pinned(self) -> bool:
        return len(self.releases) == 1


def allowed_releases(asked: Sequence[Wanted], matrix: Matrix) -> tuple[list[Version], list[Problem]]:
    """The releases that all of the lines allow, newest first; or why there is none."""
    found = list(_matching(matrix, *(each.versions for each in asked)))
    if found:
        return found, []
    place, typed = asked[0].place, listed(f"`{each.text}`" for each in asked if each.versions)
    possible = members(asked)
    oldest, newest = matrix.releases[0], matrix.releases[-1]
    if not possible:
        return [], [at(asked[-1].place, error("conflict", f"no torch can satisfy {typed}", "Keep one version."))]
    if any(each.is_prerelease for each in possible):
        return [], [at(place, note("nightly", f"{typed} is a nightly or a vendor's own build, not checked"))]
    if possible[-1] > newest or all(_may_be_newer(each, matrix) for each in asked):
        return [], [at(place, unknown_releases.newer_than_matrix(typed, matrix))]
    if possible[0] < oldest:
        return [], [
            at(
                place,
                note("unknown-release", f"{typed} is older than the matrix, which starts at {oldest}, not checked"),
            )
        ]
    below = max(release for release in matrix.releases if release <= possible[0])
    above = min(release for release in matrix.releases if release >= possible[0])
    return [], [
        at(place, error("no-such-build", f"no torch release matches {typed}", f"The nearest are {below} and {above}."))
    ]


@cache
def _matching(matrix: Matrix, *ranges: str) -> tuple[Version, ...]:
    return tuple(release for release in reversed(matrix.releases) if allowed_by_all(ranges, release))


def _may_be_newer(wanted: Wanted, matrix: Matrix) -> bool:
    return any(unknown_releases.allows_newer(SpecifierSet(each), matrix) for each in wanted.versions.split("|"))
