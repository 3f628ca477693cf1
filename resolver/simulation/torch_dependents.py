"""Packages that are compiled against one torch: which releases of torch each line can stand beside."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from packaging.version import Version

from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.labels import BuiltFor, built_for
from resolver.ranges import all_allow, within
from resolver.readers.declared import Step, Wanted


class Release(NamedTuple):
    version: Version
    #: The releases of torch that it loads beside.
    torch: str
    #: Whether its metadata says so. If not, an installer puts it beside any torch.
    is_declared: bool

    def fits(self, torch: Version) -> bool:
        return within(str(torch), self.torch)


class Bond(NamedTuple):
    wanted: Wanted
    step: Step
    #: The known releases that the line allows, newest first.
    releases: tuple[Release, ...]
    #: What the file's own name says, which comes before the releases.
    built: BuiltFor | None

    @property
    def title(self) -> str:
        wanted = self.wanted
        return (
            f"{wanted.name} {wanted.exact}" + f"+{wanted.label}" * bool(wanted.label)
            if wanted.exact
            else f"`{wanted.text}`"
        )

    def fits(self, torch: Version) -> bool:
        if self.built:
            return self.built.torch == f"{torch.major}.{torch.minor}"
        return not self.releases or any(each.fits(torch) for each in self.releases)

    def misses(self, torch: Version) -> bool:
        return not self.fits(torch)

    @property
    def binds(self) -> bool:
        """Whether the installer itself keeps torch to what fits."""
        if self.built or self.step.no_deps or {"torch", "*"} & self.step.overridden:
            return False
        return bool(self.releases) and all(each.is_declared for each in self.releases)


@cache
def known_releases(matrix: Matrix, name: str) -> tuple[Release, ...]:
    if name in matrix.companions.names:
        return tuple(Release(*row) for row in matrix.companions.releases(name))
    extension = extensions.load().get(name)
    return tuple(Release(*row) for row in extension.releases()) if extension else ()


def is_bound(matrix: Matrix, wanted: Wanted) -> bool:
    is_listed = wanted.name in matrix.companions.names or wanted.name in extensions.load().by_name
    return bool((is_listed and known_releases(matrix, wanted.name)) or _built(wanted))


def bonds(step: Step, matrix: Matrix) -> list[Bond]:
    """One for each such package that the step installs."""
    found = []
    for name in dict.fromkeys(each.name for each in step.wanted if not each.constraint and is_bound(matrix, each)):
        asked = [each for each in step.wanted if each.name == name]
        wanted = foremost(asked)
        is_known = not wanted.opaque and (wanted.label is None or not wanted.label.startswith(("git", "nv")))
        releases = tuple(each for each in known_releases(matrix, name) if is_known and all_allow(asked, each.version))
        found.append(Bond(wanted, step, releases, _built(wanted)))
    return found


def foremost(asked: Sequence[Wanted]) -> Wanted:
    """Of the lines for one package, the one that says most."""
    return max(
        asked,
        key=lambda each: tuple(
            map(bool, (each.opaque, each.wheels, each.label or each.build, each.routes, each.exact, each.versions))
        ),
    )


def _built(wanted: Wanted) -> BuiltFor | None:
    text = wanted.label or (wanted.build if re.search("pyt|torch_", wanted.build or "") else None)
    return built_for(text) if text and wanted.name not in ("torch", "pytorch") else None
