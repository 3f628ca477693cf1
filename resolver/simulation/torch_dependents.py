"""Packages that are compiled against one torch: which releases of torch each line can stand beside."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from packaging.version import Version

from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.dependents import Release, list_known_releases
from resolver.matrix.labels import BuiltFor, parse_built_for
from resolver.ranges import allows
from resolver.readers.declared import DeclaredRequirement, InstallStep, all_allow


class TorchDependent(NamedTuple):
    """A line for a package that is compiled against torch."""

    requirement: DeclaredRequirement
    step: InstallStep
    #: The known releases that the line allows, newest first.
    releases: tuple[Release, ...]
    #: What the file's own name says, which comes before the releases.
    built_for: BuiltFor | None

    def fits(self, torch: Version) -> bool:
        if self.built_for:
            return allows(self.built_for.torch_range, torch.base_version)
        return not self.releases or any(release.fits(torch) for release in self.releases)

    def misses(self, torch: Version) -> bool:
        return not self.fits(torch)

    @property
    def binds(self) -> bool:
        """Whether the installer itself keeps torch to what fits."""
        return self.leads and all(release.is_declared for release in self.releases)

    @property
    def leads(self) -> bool:
        """Whether its newest release brings a torch that fits, where nothing else asks for one."""
        if self.built_for or self.step.no_deps or {"torch", "*"} & self.step.overridden:
            return False
        return bool(self.releases) and self.releases[0].is_declared


def depends_on_torch(matrix: Matrix, requirement: DeclaredRequirement) -> bool:
    is_listed = requirement.name in matrix.companions.names or requirement.name in extensions.load_extensions().by_name
    return bool((is_listed and list_known_releases(matrix, requirement.name)) or _parse_built_for(requirement))


def list_dependents(step: InstallStep, matrix: Matrix) -> list[TorchDependent]:
    """Return one for each such package that the step installs."""
    found = []
    for name, asked in step.group_by_name().items():
        if not any(depends_on_torch(matrix, requirement) for requirement in asked):
            continue
        requirement = find_most_specific(asked)
        known = () if requirement.opaque or requirement.is_own_build else list_known_releases(matrix, name)
        releases = tuple(release for release in known if all_allow(asked, release.version))
        found.append(TorchDependent(requirement, step, releases, _parse_built_for(requirement)))
    return found


def find_most_specific(asked: Sequence[DeclaredRequirement]) -> DeclaredRequirement:
    """Return the line that says most, of those for one package."""
    return max(
        asked,
        key=lambda requirement: tuple(
            map(
                bool,
                (
                    requirement.opaque,
                    requirement.wheels,
                    requirement.label or requirement.build,
                    requirement.routes,
                    requirement.exact,
                    requirement.versions,
                ),
            )
        ),
    )


def _parse_built_for(requirement: DeclaredRequirement) -> BuiltFor | None:
    text = requirement.label or (requirement.build if re.search("pyt|torch_", requirement.build or "") else None)
    return parse_built_for(text) if text and requirement.name not in ("torch", "pytorch") else None
