"""What a solver deals in: a need for a package, and a release that may meet it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.index.pages import IndexFile


@dataclass(frozen=True)
class Dependency:
    name: str
    specifier: SpecifierSet = field(default_factory=SpecifierSet)
    extras: frozenset[str] = frozenset()
    #: Set where only this very release will do: `==1.0` would also accept 1.0+local.
    exactly: Version | None = None
    #: It comes from the spec or from torch's family, so as a pin it lets in a yanked file.
    is_trusted: bool = field(default=False, compare=False)
    #: For a need that metadata does not state, what happens without it.
    why: str = field(default="", compare=False)
    #: It limits a package that something else brings, and is no reason to install that.
    only_limits: bool = field(default=False, compare=False)
    #: The package that metadata asks for, where this one serves in its place.
    replaces: str = ""
    # resolvelib asks again about every pin in every round.
    _answers: dict[Version, bool] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def from_requirement(cls, requirement: Requirement) -> Dependency:
        extras = frozenset(canonicalize_name(extra) for extra in requirement.extras)
        return cls(canonicalize_name(requirement.name), requirement.specifier, extras)

    @cached_property
    def is_pin(self) -> bool:
        return any(part.operator in ("==", "===") and not part.version.endswith("*") for part in self.specifier)

    @cached_property
    def has_upper_bound(self) -> bool:
        return any(part.operator in ("<", "<=", "~=", "==") for part in self.specifier)

    def accepts(self, version: Version) -> bool:
        answer = self._answers.get(version)
        if answer is None:
            answer = self.specifier.contains(version, prereleases=True) and self.exactly in (None, version)
            self._answers[version] = answer
        return answer

    def __str__(self) -> str:
        return f"{self.name}{'[' + ','.join(sorted(self.extras)) + ']' if self.extras else ''}{self.specifier}"


@dataclass(frozen=True)
class Candidate:
    name: str
    version: Version
    file: IndexFile
    page: str | None = None
    extras: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"{self.name} {self.version}"
