"""A package's newest release, and what in the lock or the target stands against it. The indexes are asked for this."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from resolver.bounds import to_public
from resolver.commands.why.needs import Standing
from resolver.compat.choice import rank_builds
from resolver.compat.refusal import list_obstacles
from resolver.findings import Outage, Refusal, error
from resolver.index.client import IndexClient
from resolver.index.pages import IndexFile
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.matrix.loading import Knowledge
from resolver.plan.graphs import Graphs
from resolver.plan.settings import LockSettings
from resolver.plan.targets import plan_target
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.wheels import Unusable
from resolver.spec.normal_form import restore_spec


@dataclass(frozen=True)
class Newest:
    version: Version | None
    #: Whole clauses. The spec's own ranges are not among them.
    causes: Sequence[str]
    #: What each of pip's packages asks of it.
    requirements: Mapping[str, str]


class NewestFinder:
    def __init__(
        self, standing: Standing, home: Path, known: Knowledge, settings: LockSettings, client: IndexClient
    ) -> None:
        lock = standing.lock
        spec = restore_spec(lock.spec, home / lock.spec_file, known)
        self._standing, self._lock, self._spec, self._settings = standing, lock, spec, settings
        self._plan = plan = plan_target(spec, lock, {}, known, settings)
        copies = ((build, option) for option in plan.ranked for build in (option.build, option.stand_in) if build)
        locked = (each for each in copies if (str(each[0]), each[0].source) == (lock.torch, lock.build["source"]))
        if (found := next(locked, None)) is None:
            raise Refusal(error("unknown-release", f"the matrix does not know torch {lock.torch}"))
        self._graph = Graphs(plan.request, lock, plan.matrix, settings, client).get(*found)

    def find(self) -> Newest:
        pin, needs = self._standing.pin, list(self._list_pips_needs())
        if "torch" in self._standing.names and not self._spec.torch_link:
            version, causes = self._find_torch()
        elif isinstance(pin, CondaPin):
            from resolver.commands.why.channels import find_newest_record

            version, causes = find_newest_record(pin, self._lock, self._spec, self._plan.matrix, self._settings)
        else:
            version, causes = self._find_release(pin)
        for other, need in needs:
            # A companion pins torch, but follows it.
            follows = need.name == "torch" and other.name in self._graph.sources.family
            if version and not need.accepts(version) and not follows:
                causes.append(f"{other.name} {other.version} needs {need}{f' ({need.why})' if need.why else ''}")
        requirements: dict[str, str] = {}
        for other, need in needs:
            requirements[other.name] = ", ".join(filter(None, [requirements.get(other.name), str(need)]))
        return Newest(version, causes, requirements)

    def _list_pips_needs(self) -> Iterator[tuple[PipPin, Dependency]]:
        """Yield each need of this package. A lock does not say which of pip's packages need one of conda's."""
        pin, names = self._standing.pin, self._standing.names
        for other in self._lock.packages:
            if isinstance(pin, CondaPin) or pin.name in other.dependencies:
                exact = Dependency(other.name, SpecifierSet(f"=={other.version}"), is_trusted=True)
                candidate = next(self._graph.list_candidates(other.name, [exact], self._list_extras(other)), None)
                found = self._graph.get_dependencies(candidate) if candidate else []
                yield from ((other, need) for need in (found if isinstance(found, list) else ()) if need.name in names)

    def _list_extras(self, pin: PipPin) -> frozenset[str]:
        asked = (
            line for line in map(Requirement, [*self._lock.asked, *self._lock.spec["pip"]]) if line.name == pin.name
        )
        return frozenset().union(*(line.extras for line in asked), *(extras.split(",") for extras in pin.extras))

    def _find_torch(self) -> tuple[Version | None, list[str]]:
        matrix, newest = self._plan.matrix, self._plan.matrix.releases[-1]
        # What the spec's own range on torch rules out is said elsewhere.
        packages = tuple(line for line in self._plan.request.build_request.packages if line.name != "torch")
        request = replace(self._plan.request.build_request, torch=SpecifierSet(f"=={newest}"), packages=packages)
        if is_conda := self._graph.sources.build.source.is_conda:
            request = replace(request, wheels="none")
        ranked = [option for option in rank_builds(request, matrix) if option.build.source.is_conda == is_conda]
        causes = [] if any(option.usable for option in ranked) else list_obstacles(newest, request, ranked)
        return newest, [finding.message for finding in causes]

    def _find_release(self, pin: PipPin) -> tuple[Version | None, list[str]]:
        graph, sources = self._graph, self._graph.sources
        if pin.name in sources.linked:
            return None, [f"it is taken from {pin.link}"]
        is_companion = pin.name in sources.family
        for release in (sources.main if is_companion else sources).list_releases(pin.name) or ():
            picked, version = release.wheel(), to_public(release.version)
            if version.is_prerelease or (isinstance(picked, IndexFile) and picked.yanked is not None):
                continue
            if is_companion:
                return version, [f"it goes with torch {self._lock.build['torch']}"]
            causes = [
                constraint.explanation
                for constraint in graph.constraints
                if constraint.is_known_issue and constraint.dependency.name == pin.name
                if not constraint.dependency.accepts(version)
            ]
            file = picked if isinstance(picked, IndexFile) else picked.source if picked.source_only else None
            if isinstance(picked, Unusable) and file is None:
                causes.append(f"{pin.name} {version} {picked.why}")
            if file and version > self._standing.release:
                causes += self._list_unmet(
                    Candidate(pin.name, release.version, file, release.page, self._list_extras(pin))
                )
            return version, causes
        return None, [f"it goes with torch {self._lock.build['torch']}"] if is_companion else []

    def _list_unmet(self, candidate: Candidate) -> Iterator[str]:
        try:
            needs = self._graph.get_dependencies(candidate)
        except Outage:
            if not self._settings.offline:
                raise
            needs = Unusable("may need other releases than the lock has; the cache does not tell")
        if isinstance(needs, Unusable):
            yield f"{candidate} {needs.why}"
            return
        versions = {name: pin.release for pin in self._lock.conda for name in pin.provides}
        versions |= {pin.name: Version(pin.version) for pin in self._lock.packages}
        for need in needs:
            if need.name != candidate.name and need.name in versions and not need.accepts(versions[need.name]):
                yield f"{candidate} needs {need}, and the lock has {need.name} {versions[need.name]}"
