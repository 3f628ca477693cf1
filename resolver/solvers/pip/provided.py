"""What conda has put in the environment. pip takes it as it is, and adds no second copy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from packaging.specifiers import SpecifierSet
from packaging.version import Version

if TYPE_CHECKING:
    from resolver.solvers.pip.candidates import Dependency


@dataclass(frozen=True)
class ProvidedByConda:
    versions: Mapping[str, Version] = field(default_factory=dict)
    #: For a project that only conda may bring, a clause that says why.
    withheld: Callable[[str], str | None] = lambda _: None
    #: The needs that conda's packages did not meet, in the order in which the solver came upon them.
    misses: list[Dependency] = field(default_factory=list)

    def find_unmet(self, dependencies: Iterable[Dependency]) -> tuple[Dependency, str] | None:
        """Return the first need that is conda's to meet and is not met, with the reason."""
        for dependency in dependencies:
            version = self.versions.get(dependency.name)
            if version is not None and not dependency.accepts(version):
                return dependency, f"conda's packages have {dependency.name} {version}"
            if version is None and (why := self.withheld(dependency.name)):
                return dependency, why
        return None

    def leave_to_pip(self, dependencies: Iterable[Dependency]) -> list[Dependency]:
        """Return what is left for pip.

        Extras of conda's packages are read from the index's copy of the same release.
        """
        found = ((dependency, self.versions.get(dependency.name)) for dependency in dependencies)
        return [
            replace(dependency, specifier=SpecifierSet(f"=={version}"), is_trusted=True) if version else dependency
            for dependency, version in found
            if version is None or dependency.extras
        ]
