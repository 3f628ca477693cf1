"""The dependency graph as a target sees it: dependencies, the candidates that meet them, and theirs in turn."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from resolver.index.metadata import Metadata
from resolver.index.pages import IndexFile
from resolver.matrix import extensions
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.hidden import HiddenNeeds, select_floor
from resolver.solvers.pip.releases import IndexRelease
from resolver.solvers.pip.sources import PackageSources
from resolver.solvers.pip.wheels import Unusable, explain_python_floor, python_floor_admits

_requirement = cache(Requirement)


@dataclass(frozen=True)
class Constraint:
    """Limits a package's version without asking for the package."""

    dependency: Dependency
    #: A whole clause, such as "torch 2.1.2+cu121 needs numpy<2".
    explanation: str
    is_known_issue: bool = False


class Graph:
    def __init__(
        self, sources: PackageSources, constraints: Sequence[Constraint] = (), ignored: Iterable[str] = ()
    ) -> None:
        self.sources = sources
        self.client = sources.main.client
        self.target = sources.main.target
        self.ignored = frozenset(ignored)
        self._markers = self.target.markers()
        self._needs: dict[Candidate, list[Dependency] | Unusable] = {}
        self._accepted: dict[Dependency, list[IndexRelease]] = {}
        #: What each candidate needs of conda's packages.
        self.left_to_conda: dict[Candidate, list[Dependency]] = {}
        self._hidden = HiddenNeeds(sources)
        spec = sources.main.spec
        overriding = self.select_asked(spec.overrides)
        #: An override whose marker does not hold removes the need.
        self._overrides: dict[str, list[Dependency]] = {requirement.name: [] for requirement in spec.overrides}
        for dependency in overriding:
            self._overrides[dependency.name].append(dependency)
        self.constraints = [
            *constraints,
            *(
                Constraint(dependency, f"`constraints` has {dependency}")
                for dependency in self.select_asked(spec.constraints)
            ),
            *(Constraint(dependency, f"`overrides` has {dependency}") for dependency in overriding),
        ]

    def select_applicable(self, requirements: Iterable[Requirement], extras: Iterable[str] = ("",)) -> list[Dependency]:
        dependencies = []
        for requirement in requirements:
            marker = requirement.marker
            if marker is None or any(marker.evaluate({**self._markers, "extra": extra}) for extra in extras):
                dependencies.append(Dependency.from_requirement(requirement))
        return dependencies

    def select_asked(self, requirements: Iterable[Requirement]) -> list[Dependency]:
        """Return those of the spec's requirements that apply to the target."""
        applicable = self.select_applicable(requirements)
        return [replace(each, is_trusted=True) for each in applicable if each.name not in self.ignored]

    def list_matching(self, name: str, dependencies: Sequence[Dependency]) -> Iterator[IndexRelease]:
        """Return the releases that all needs and constraints accept, whether or not they can be installed."""
        limits = [*dependencies, *self._list_limits(name)]
        known = [self._accepted[limit] for limit in limits if limit in self._accepted] if self._accepted else []
        releases = min(known, key=len) if known else self.sources.list_releases(name) or ()
        return (release for release in releases if is_accepted_by_all(limits, release.version))

    def list_accepted(self, dependency: Dependency) -> list[IndexRelease]:
        """Return all the releases in a need's range. Once they are known, `list_matching` looks no further."""
        if dependency not in self._accepted:
            releases = self.sources.list_releases(dependency.name) or []
            versions = set(dependency.specifier.filter([release.version for release in releases], prereleases=True))
            accepted = [release for release in releases if release.version in versions]
            self._accepted[dependency] = [release for release in accepted if dependency.accepts(release.version)]
        return self._accepted[dependency]

    def _list_limits(self, name: str) -> list[Dependency]:
        return [constraint.dependency for constraint in self.constraints if constraint.dependency.name == name]

    def list_candidates(
        self, name: str, dependencies: Sequence[Dependency], extras: frozenset[str] = frozenset()
    ) -> Iterator[Candidate]:
        """Yield the candidates, best first: the earlier lock's pin, then the newest.

        A pre-release counts where a dependency names one, or where no final release would do. A yanked file counts
        where the spec or torch's family pins it, or the earlier lock has it.
        """
        kept = self.sources.main.kept.get(name)
        pinned = any(each.is_pin and each.is_trusted for each in [*dependencies, *self._list_limits(name)])
        wants_pre = any(dependency.specifier.prereleases for dependency in dependencies)

        def usable(releases: Iterable[IndexRelease], yanked_too: bool) -> Iterator[Candidate]:
            return self.select_installable(releases, extras, yanked_too)

        def others(pre: bool) -> Iterator[IndexRelease]:
            for release in self.list_matching(name, dependencies):
                if release.version != kept_version and (pre or not release.version.is_prerelease):
                    yield release

        # A wheel that no page lists is offered under its release's plain version.
        same = (Version(kept.version), Version(kept.version.partition("+")[0])) if kept else ()
        first = (
            next((release for release in self.list_matching(name, dependencies) if release.version in same), None)
            if kept
            else None
        )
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
        if not found and not wants_pre and not self._has_final(name, dependencies):
            yield from usable(others(True), pinned)

    def select_installable(
        self, releases: Iterable[IndexRelease], extras: frozenset[str], yanked_too: bool
    ) -> Iterator[Candidate]:
        """Yield the releases that can be installed.

        Those that are source alone count until the first that has wheels, and other sources only if no wheel fits. So
        the search never leaves a project's wheels for an archive from before it had any.
        """
        last_resort: list[Candidate] = []
        past_wheels = found = too_new = False
        for release in releases:
            picked = release.wheel()
            file = picked if isinstance(picked, IndexFile) else picked.source
            too_new |= isinstance(picked, Unusable) and picked.too_new
            if file is None or not (yanked_too or file.yanked is None):
                continue
            candidate = Candidate(release.name, release.version, file, release.page, extras)
            past_wheels |= isinstance(picked, IndexFile) or not picked.source_only
            if isinstance(picked, Unusable) and (past_wheels or too_new):
                if not too_new:
                    last_resort.append(candidate)
                continue
            found = True
            yield candidate
            # What cannot be read may be the right release, so no older one is taken in its place.
            if self.sources.reader.needs_build(release.name, file):
                return
        # One only: a second try at compiling what others get as a wheel is seldom wanted, and costs a download.
        yield from () if found else last_resort[:1]

    def _has_final(self, name: str, dependencies: Sequence[Dependency]) -> bool:
        """Return whether a final release matches and only lacks a wheel. That must not let some old beta in instead."""
        wheels = (
            release.wheel() for release in self.list_matching(name, dependencies) if not release.version.is_prerelease
        )
        return any(isinstance(wheel, Unusable) and not wheel.expected for wheel in wheels)

    def get_dependencies(self, candidate: Candidate) -> list[Dependency] | Unusable:
        known = self._needs
        if candidate not in known:
            known[candidate] = self.read_dependencies(candidate)
        return known[candidate]

    def notice(self, pins: Mapping[str, Candidate]) -> bool:
        """Take in an answer. Return whether it makes more hidden needs count, so that the solve must be repeated."""
        if not self._hidden.notice(pins):
            return False
        # A prefetch that is under way writes to the old dictionary.
        self._needs = {}
        return True

    def explain_missing_wheel(self, candidate: Candidate) -> str | None:
        """Return why a source stands in for a wheel that other targets get, or None if it does not."""
        offers = self.sources.list_releases(candidate.name) or ()
        picked = next(release for release in offers if release.version == candidate.version).wheel()
        return picked.why if isinstance(picked, Unusable) and not picked.source_only else None

    def is_cheap(self, candidate: Candidate) -> bool:
        return self.sources.reader.is_cheap(candidate.name, candidate.file)

    def get_metadata(self, candidate: Candidate) -> Metadata:
        """Return the metadata of a candidate that proved usable."""
        found = self.sources.reader.read_metadata(candidate.name, candidate.file)
        assert isinstance(found, Metadata)
        return found

    def read_dependencies(self, candidate: Candidate, any_python: bool = False) -> list[Dependency] | Unusable:
        reader = self.sources.reader
        metadata = reader.read_metadata(candidate.name, candidate.file)
        if isinstance(metadata, Unusable):
            lack = self.explain_missing_wheel(candidate)
            return Unusable(f"{lack}, and its archive {metadata.why}") if lack else metadata
        if not _describes(metadata, candidate):
            kind = "wheel" if candidate.file.is_wheel else "source"
            return Unusable(f"has a {kind} whose metadata says `{metadata.name} {metadata.version}`")
        if not (any_python or python_floor_admits(metadata.requires_python, self.target.interpreter.full)):
            return explain_python_floor(metadata.requires_python, self.target, candidate.file)
        extras = sorted(candidate.extras) or [""]
        try:
            requirements = [
                _requirement(line)
                for line in (*metadata.requires, *reader.list_build_requirements(candidate.name, candidate.file))
            ]
            by_url = self.select_applicable((requirement for requirement in requirements if requirement.url), extras)
            dependencies = self.select_applicable(requirements, extras)
            dependencies += self._list_floors_under_extra(candidate, requirements)
        except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName, InvalidVersion) as cause:
            text = re.sub(r"://\S*", "://...", " ".join(str(cause).split()).strip(" ~^"))
            return Unusable(f"has invalid metadata ({text})")
        if unnamed := [
            dependency.name for dependency in by_url if dependency.name not in {*self.sources.linked, *self._overrides}
        ]:
            return Unusable(f"needs {unnamed[0]} from a URL, which counts only once the spec gives it too")
        provided = self.sources.provided
        if candidate.name in provided.versions:
            own = self.select_applicable(requirements)
            dependencies = [dependency for dependency in dependencies if dependency not in own]
        dependencies = [self._hidden.replace_rival(dependency) for dependency in dependencies]
        dependencies += list(self._hidden.list_added(candidate, dependencies))
        dependencies = [
            dependency for requirement in dependencies for dependency in self._apply_overrides(requirement, candidate)
        ]
        if miss := provided.find_unmet(dependencies):
            return Unusable(f"needs {miss[0]}, and {miss[1]}", miss=miss[0])
        self.left_to_conda[candidate] = [need for need in dependencies if need.name in provided.versions]
        dependencies = provided.leave_to_pip(dependencies)
        if any(need.name == candidate.name and not need.accepts(candidate.version) for need in dependencies):
            return Unusable("needs another release of itself")
        if candidate.name in self.sources.whole_family:
            dependencies = [replace(dependency, is_trusted=True) for dependency in dependencies]
        if candidate.extras:
            same = SpecifierSet(f"=={candidate.version}")
            dependencies.insert(0, Dependency(candidate.name, same, exactly=candidate.version, is_trusted=True))
        return list(dict.fromkeys(dependencies))

    def _list_floors_under_extra(self, candidate: Candidate, requirements: Sequence[Requirement]) -> list[Dependency]:
        extra = self._hidden.find_torch_extra(candidate)
        found = (
            self.select_applicable((each for each in requirements if each.name == "torch"), [extra]) if extra else []
        )
        return [Dependency("torch", select_floor(each.specifier), why=f"its extra `{extra}` says so") for each in found]

    def _apply_overrides(self, dependency: Dependency, of: Candidate) -> list[Dependency]:
        if dependency.name == of.name or dependency.name not in self._overrides:
            return [dependency]
        return [
            replace(requirement, extras=requirement.extras | dependency.extras)
            for requirement in self._overrides[dependency.name]
        ]


def make_graph_without_torch(sources: PackageSources) -> Graph:
    """Return the graph less all that depends on the build. What has no answer there has none beside any build."""
    known = extensions.load_extensions().by_name.items()
    # Which releases these have depends on the build.
    hosted = {name for name, each in known if {"wheels", "by_cuda"} & each.row.keys() and "releases" not in each.row}
    return Graph(sources.for_any_build(), ignored=sources.whole_family | hosted)


def _describes(metadata: Metadata, candidate: Candidate) -> bool:
    try:
        stated = Version(metadata.version)
    except InvalidVersion:
        return False
    same_local = None in (stated.local, candidate.version.local) or stated.local == candidate.version.local
    same_release = Version(stated.public) == Version(candidate.version.public)
    return canonicalize_name(metadata.name) == candidate.name and same_release and same_local


def is_accepted_by_all(dependencies: Iterable[Dependency], version: Version) -> bool:
    return all(dependency.accepts(version) for dependency in dependencies)


def group_by_name(dependencies: Iterable[Dependency]) -> Mapping[str, list[Dependency]]:
    grouped: dict[str, list[Dependency]] = {}
    for dependency in dependencies:
        grouped.setdefault(dependency.name, []).append(dependency)
    return grouped
