"""What conda has put in the environment. pip takes it as it is, and adds no second copy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from packaging.specifiers import SpecifierSet
from packaging.version import Version

if TYPE_CHECKING:
    from resolver.solvers.pip.graph import Need


@dataclass(frozen=True)
class Provided:
    versions: Mapping[str, Version] = field(default_factory=dict)
    #: For a project that only conda may bring, a clause that says why.
    withheld: Callable[[str], str | None] = lambda _: None
    #: The needs that conda's packages did not meet, in the order in which the solver came upon them.
    misses: list[Need] = field(default_factory=list)

    def miss(self, needs: Iterable[Need]) -> tuple[Need, str] | None:
        """The first need that is conda's to meet and is not met, with the reason."""
        for need in needs:
            version = self.versions.get(need.name)
            if version is not None and not need.accepts(version):
                return need, f"conda's packages have {need.name} {version}"
            if version is None and (why := self.withheld(need.name)):
                return need, why
        return None

    def rest(self, needs: Iterable[Need]) -> list[Need]:
        """What is left for pip. Extras of conda's packages are read from the index's copy of the same release."""
        found = ((need, self.versions.get(need.name)) for need in needs)
        return [
            replace(need, specifier=SpecifierSet(f"=={version}")) if version else need
            for need, version in found
            if version is None or need.extras
        ]
