"""The dependency graph as a target sees it: needs, the candidates that meet them, and their needs in turn."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from resolver.index.metadata import Metadata
from resolver.index.pages import File
from resolver.solvers.pip.releases import Offer
from resolver.solvers.pip.sources import Sources
from resolver.solvers.pip.wheels import Unusable, python_floor_admits

_requirement = cache(Requirement)


@dataclass(frozen=True)
class Need:
    name: str
    specifier: SpecifierSet = field(default_factory=SpecifierSet)
    extras: frozenset[str] = frozenset()
    #: Set where only this very release will do: `==1.0` would also accept 1.0+local.
    exactly: Version | None = None
    # resolvelib asks again about every pin in every round.
    _answers: dict[Version, bool] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, requirement: Requirement) -> Need:
        extras = frozenset(canonicalize_name(extra) for extra in requirement.extras)
        return cls(canonicalize_name(requirement.name), requirement.specifier, extras)

    @cached_property
    def is_pin(self) -> bool:
        return any(part.operator in ("==", "===") and not part.version.endswith("*") for part in self.specifier)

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
    file: File
    page: str | None = None
    extras: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


@dataclass(frozen=True)
class Constraint:
    """Limits a package's version without asking for the package."""

    need: Need
    #: A whole clause, such as "torch 2.1.2+cu121 needs numpy<2".
    told: str


class Graph:
    def __init__(self, sources: Sources, constraints: Sequence[Constraint] = (), ignored: Iterable[str] = ()) -> None:
        self.sources = sources
        self.client = sources.main.client
        self.target = sources.main.target
        self._ignored = frozenset(ignored)
        self._markers = self.target.markers()
        self._needs: dict[Candidate, list[Need] | Unusable] = {}
        spec = sources.main.spec
        overriding = self.applicable(spec.overrides)
        #: An override whose marker does not hold removes the need.
        self._overrides: dict[str, list[Need]] = {requirement.name: [] for requirement in spec.overrides}
        for need in overriding:
            self._overrides[need.name].append(need)
        self.constraints = [
            *constraints,
            *(Constraint(need, f"`constraints` has {need}") for need in self.applicable(spec.constraints)),
            *(Constraint(need, f"`overrides` has {need}") for need in overriding),
        ]

    def applicable(self, requirements: Iterable[Requirement], extras: Iterable[str] = ("",)) -> list[Need]:
        needs = []
        for requirement in requirements:
            marker = requirement.marker
            if marker is None or any(marker.evaluate({**self._markers, "extra": extra}) for extra in extras):
                needs.append(Need.of(requirement))
        return [need for need in needs if need.name not in self._ignored]

    def matching(self, name: str, needs: Sequence[Need]) -> Iterator[Offer]:
        """The releases that all needs and constraints accept, whether or not they can be installed."""
        limits = [*needs, *(each.need for each in self.constraints if each.need.name == name)]
        return (offer for offer in self.sources.offers(name) or () if accepted_by_all(limits, offer.version))

    def candidates(self, name: str, needs: Sequence[Need], extras: frozenset[str] = frozenset()) -> Iterator[Candidate]:
        """Best first: the earlier lock's pin, then the newest.

        A pre-release counts where a need names one, or where no final release would do. A yanked file
        counts where a need pins it, or the earlier lock has it.
        """
        kept = self.sources.main.kept.get(name)
        pinned = any(need.is_pin for need in needs)
        wants_pre = any(need.specifier.prereleases for need in needs)

        def usable(offers: Iterable[Offer], yanked_too: bool) -> Iterator[Candidate]:
            return self.installable(offers, extras, yanked_too)

        def others(pre: bool) -> Iterator[Offer]:
            for offer in self.matching(name, needs):
                if offer.version != kept_version and (pre or not offer.version.is_prerelease):
                    yield offer

        # A wheel that no page lists is offered under its release's plain version.
        same = (Version(kept.version), Version(kept.version.partition("+")[0])) if kept else ()
        first = next((offer for offer in self.matching(name, needs) if offer.version in same), None) if kept else None
        kept_version = None
        found = False
        for candidate in usable([first] if first else [], True):
            # A source stays only where it was locked as one: another release may have a wheel for this build.
            if candidate.file.is_wheel or (kept and kept.source):
                found, kept_version = True, candidate.version
                yield candidate
        for candidate in usable(others(wants_pre), pinned):
            found = True
            yield candidate
        if not found and not wants_pre and not self._has_final(name, needs):
            yield from usable(others(True), pinned)

    def installable(self, offers: Iterable[Offer], extras: frozenset[str], yanked_too: bool) -> Iterator[Candidate]:
        """Releases that are source alone count until the first that has wheels; other sources only if no wheel fits.

        So the search never leaves a project's wheels for an archive from before it had any.
        """
        last_resort: list[Candidate] = []
        past_wheels = found = too_new = False
        for offer in offers:
            picked = offer.wheel()
            file = picked if isinstance(picked, File) else picked.source
            too_new |= isinstance(picked, Unusable) and picked.too_new
            if file is None or not (yanked_too or file.yanked is None):
                continue
            candidate = Candidate(offer.name, offer.version, file, offer.page, extras)
            past_wheels |= isinstance(picked, File) or not picked.source_only
            if isinstance(picked, Unusable) and (past_wheels or too_new):
                if not too_new:
                    last_resort.append(candidate)
                continue
            found = True
            yield candidate
            # What cannot be read may be the right release, so no older one is taken in its place.
            if self.sources.reader.needs_build(offer.name, file):
                return
        # One only: a second try at compiling what others get as a wheel is seldom wanted, and costs a download.
        yield from () if found else last_resort[:1]

    def _has_final(self, name: str, needs: Sequence[Need]) -> bool:
        """A final release that only lacks a wheel must not let some old beta in instead."""
        wheels = (offer.wheel() for offer in self.matching(name, needs) if not offer.version.is_prerelease)
        return any(isinstance(wheel, Unusable) and not wheel.expected for wheel in wheels)

    def needs(self, candidate: Candidate) -> list[Need] | Unusable:
        if candidate not in self._needs:
            self._needs[candidate] = self._read(candidate)
        return self._needs[candidate]

    def why_no_wheel(self, candidate: Candidate) -> str | None:
        """Of a source that stands in for a wheel which other targets get."""
        offers = self.sources.offers(candidate.name) or ()
        picked = next(offer for offer in offers if offer.version == candidate.version).wheel()
        return picked.why if isinstance(picked, Unusable) and not picked.source_only else None

    def is_cheap(self, candidate: Candidate) -> bool:
        return self.sources.reader.is_cheap(candidate.name, candidate.file)

    def metadata(self, candidate: Candidate) -> Metadata:
        """Of a candidate that proved usable."""
        found = self.sources.reader.metadata(candidate.name, candidate.file)
        assert isinstance(found, Metadata)
        return found

    def _read(self, candidate: Candidate) -> list[Need] | Unusable:
        reader = self.sources.reader
        metadata = reader.metadata(candidate.name, candidate.file)
        if isinstance(metadata, Unusable):
            lack = self.why_no_wheel(candidate)
            return Unusable(f"{lack}, and its archive {metadata.why}") if lack else metadata
        if not _describes(metadata, candidate):
            kind = "wheel" if candidate.file.is_wheel else "source"
            return Unusable(f"has a {kind} whose metadata says `{metadata.name} {metadata.version}`")
        if not python_floor_admits(metadata.requires_python, self.target.interpreter.full):
            return Unusable(f"needs Python {metadata.requires_python}", expected=True)
        extras = sorted(candidate.extras) or [""]
        try:
            requirements = [
                _requirement(line)
                for line in (*metadata.requires, *reader.build_requires(candidate.name, candidate.file))
            ]
            by_url = self.applicable((each for each in requirements if each.url), extras)
            needs = self.applicable(requirements, extras)
        except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName, InvalidVersion) as cause:
            told = re.sub(r"://\S*", "://...", " ".join(str(cause).split()).strip(" ~^"))
            return Unusable(f"has invalid metadata ({told})")
        if unnamed := [need.name for need in by_url if need.name not in {*self.sources.linked, *self._overrides}]:
            return Unusable(f"needs {unnamed[0]} from a URL, which counts only once the spec gives it too")
        provided = self.sources.provided
        if candidate.name in provided.versions:
            own = self.applicable(requirements)
            needs = [need for need in needs if need not in own]
        needs = [each for need in needs for each in self._overridden(need, candidate)]
        if miss := provided.miss(needs):
            return Unusable(f"needs {miss[0]}, and {miss[1]}", miss=miss[0])
        needs = provided.rest(needs)
        if candidate.extras:
            needs.insert(0, Need(candidate.name, SpecifierSet(f"=={candidate.version}"), exactly=candidate.version))
        return list(dict.fromkeys(needs))

    def _overridden(self, need: Need, of: Candidate) -> list[Need]:
        if need.name == of.name or need.name not in self._overrides:
            return [need]
        return [replace(each, extras=each.extras | need.extras) for each in self._overrides[need.name]]


def _describes(metadata: Metadata, candidate: Candidate) -> bool:
    try:
        stated = Version(metadata.version)
    except InvalidVersion:
        return False
    same_local = None in (stated.local, candidate.version.local) or stated.local == candidate.version.local
    same_release = Version(stated.public) == Version(candidate.version.public)
    return canonicalize_name(metadata.name) == candidate.name and same_release and same_local


def accepted_by_all(needs: Iterable[Need], version: Version) -> bool:
    return all(need.accepts(version) for need in needs)


def by_name(needs: Iterable[Need]) -> Mapping[str, list[Need]]:
    grouped: dict[str, list[Need]] = {}
    for need in needs:
        grouped.setdefault(need.name, []).append(need)
    return grouped
