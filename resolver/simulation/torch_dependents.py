"""Packages that are compiled against one torch: which releases of torch each line can stand beside."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from packaging.version import Version

from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import Release, known_releases
from resolver.matrix.labels import BuiltFor, built_for
from resolver.readers.declared import Step, Wanted, all_allow


class Bond(NamedTuple):
    wanted: Wanted
    step: Step
    #: The known releases that the line allows, newest first.
    releases: tuple[Release, ...]
    #: What the file's own name says, which comes before the releases.
    built: BuiltFor | None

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


def is_bound(matrix: Matrix, wanted: Wanted) -> bool:
    is_listed = wanted.name in matrix.companions.names or wanted.name in extensions.load().by_name
    return bool((is_listed and known_releases(matrix, wanted.name)) or _built(wanted))


def bonds(step: Step, matrix: Matrix) -> list[Bond]:
    """Return one for each such package that the step installs."""
    found = []
    for name, asked in step.group_by_name().items():
        if not any(is_bound(matrix, each) for each in asked):
            continue
        wanted = foremost(asked)
        known = () if wanted.opaque or wanted.is_own_build else known_releases(matrix, name)
        releases = tuple(each for each in known if all_allow(asked, each.version))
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
