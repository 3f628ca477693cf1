"""The torch builds that one step could install."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.build import Build
from resolver.findings import error, join_words, note
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix
from resolver.ranges import is_allowed_by_all
from resolver.readers.declared import DeclaredRequirement, InstallStep, sample_versions_of
from resolver.simulation.problem import Problem, make_problem_at


class TorchCandidates(NamedTuple):
    """The builds of torch that one step could install.

    With no releases, torch is installed and nothing is known of it.
    """

    requirement: DeclaredRequirement
    step: InstallStep
    #: Newest first. The installer takes the first, unless something that is not read here holds it back.
    releases: Sequence[Version] = ()
    #: What may be taken of one release, likeliest first. Builds are made only for the releases asked about.
    list_builds: Callable[[Version], list[Build]] = lambda _: []
    #: The file does not settle which source is asked, so no failure is certain.
    is_guess: bool = False
    from_image: bool = False

    @property
    def builds(self) -> Iterator[Build]:
        return (build for release in self.releases for build in self.list_builds(release))

    @property
    def likeliest(self) -> Build | None:
        return next(self.builds, None)

    @property
    def settled(self) -> Build | None:
        """The likeliest build, where its release leaves no other."""
        likeliest = self.likeliest
        return likeliest if likeliest and len(self.list_builds(likeliest.torch)) == 1 and not self.is_guess else None

    @property
    def release(self) -> Version:
        """The likeliest release. There must be one."""
        likeliest = self.likeliest
        return likeliest.torch if likeliest else self.releases[0]

    @property
    def is_pinned(self) -> bool:
        return len(self.releases) == 1


def list_allowed_releases(asked: Sequence[DeclaredRequirement], matrix: Matrix) -> tuple[list[Version], list[Problem]]:
    """Return the releases that all of the lines allow, newest first, or none and the reason."""
    found = list(_list_matching(matrix, *(requirement.versions for requirement in asked)))
    if found:
        return found, []
    place, typed = asked[0].place, join_words(f"`{requirement.text}`" for requirement in asked if requirement.versions)
    possible = sample_versions_of(asked)
    oldest, newest = matrix.releases[0], matrix.releases[-1]
    if not possible:
        return [], [
            make_problem_at(asked[-1].place, error("conflict", f"no torch can satisfy {typed}", "Keep one version."))
        ]
    if any(version.is_prerelease for version in possible):
        return [], [
            make_problem_at(place, note("nightly", f"{typed} is a nightly or a vendor's own build, not checked"))
        ]
    if possible[-1] > newest or all(_may_be_newer(requirement, matrix) for requirement in asked):
        return [], [make_problem_at(place, unknown_releases.note_newer_than_matrix(typed, matrix))]
    if possible[0] < oldest:
        return [], [
            make_problem_at(
                place,
                note("unknown-release", f"{typed} is older than the matrix, which starts at {oldest}, not checked"),
            )
        ]
    below = max(release for release in matrix.releases if release <= possible[0])
    above = min(release for release in matrix.releases if release >= possible[0])
    return [], [
        make_problem_at(
            place, error("no-such-build", f"no torch release matches {typed}", f"The nearest are {below} and {above}.")
        )
    ]


@cache
def _list_matching(matrix: Matrix, *ranges: str) -> tuple[Version, ...]:
    return tuple(release for release in reversed(matrix.releases) if is_allowed_by_all(ranges, release))


def _may_be_newer(requirement: DeclaredRequirement, matrix: Matrix) -> bool:
    return any(unknown_releases.allows_newer(SpecifierSet(each), matrix) for each in requirement.versions.split("|"))
