"""The graph as resolvelib sees it. A package with extras is a node of its own that needs the plain one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from operator import is_

from resolvelib import AbstractProvider
from resolvelib.structs import RequirementInformation

from resolver.solvers.pip.graph import Candidate, Dependency, Graph
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.wheels import Unusable

Key = tuple[str, frozenset[str]]
Cause = RequirementInformation[Dependency, Candidate]

#: The name of a need that nothing meets, by which a candidate that proves unusable is rejected.
IMPOSSIBLE = "<unusable>"
# A package that has been in this many conflicts is pinned before those that it conflicts with.
_TROUBLESOME = 5


class Provider(AbstractProvider[Dependency, Candidate, Key]):
    def __init__(
        self, graph: Graph, prefetcher: Prefetcher, roots: Iterable[Dependency], first: Collection[str] = ()
    ) -> None:
        self._graph, self._prefetcher, self._first = graph, prefetcher, first
        self._opt_ins: dict[str, dict[Dependency, None]] = {}
        self._tightness: dict[Key, tuple[tuple[Cause, ...], tuple[bool | str | list[str], ...]]] = {}
        self._note_opt_ins(roots)
        self.conflicts: Counter[str] = Counter()
        self.tried: dict[str, dict[Candidate, None]] = {}
        #: How each package was first reached, for telling conflicts.
        self.reached_by: dict[str, tuple[Dependency, Candidate]] = {}

    def identify(self, requirement_or_candidate: Dependency | Candidate) -> Key:
        return requirement_or_candidate.name, requirement_or_candidate.extras

    def narrow_requirement_selection(
        self,
        identifiers: Iterable[Key],
        resolutions: Mapping[Key, Candidate],
        candidates: Mapping[Key, Iterator[Candidate]],
        information: Mapping[Key, Iterator[Cause]],
        backtrack_causes: Sequence[Cause],
    ) -> Iterable[Key]:
        """After a conflict, its parties are settled before anything else."""
        involved = {self.identify(part) for cause in backtrack_causes for part in cause if part is not None}
        keys = list(identifiers)
        return [key for key in keys if key in involved] or keys

    def get_preference(
        self,
        identifier: Key,
        resolutions: Mapping[Key, Candidate],
        candidates: Mapping[Key, Iterator[Candidate]],
        information: Mapping[Key, Iterator[Cause]],
        backtrack_causes: Sequence[Cause],
    ) -> tuple[bool | str | list[str], ...]:
        """Pin first, in this order: packages to upgrade; those with many conflicts; the spec's own, so that
        one that rejects this torch does so before torch's metadata is read; exact pins; ranges with an
        upper bound. The name breaks ties, so the order of the spec never matters.
        """
        name, extras = identifier
        causes = tuple(information[identifier])
        # Every open package is ranked in every round, and what is asked of it has seldom changed since the last.
        last = self._tightness.get(identifier)
        if last is None or len(last[0]) != len(causes) or not all(map(is_, last[0], causes)):
            dependencies = [cause.requirement for cause in causes]
            asked = any(cause.parent is None for cause in causes) and name not in self._graph.sources.family
            pinned = name == "torch" or any(dependency.is_pin for dependency in dependencies)
            capped = any(
                part.operator in ("<", "<=", "~=", "==") for dependency in dependencies for part in dependency.specifier
            )
            last = self._tightness[identifier] = causes, (not asked, not pinned, not capped, name, sorted(extras))
        return name not in self._first, self.conflicts.get(name, 0) < _TROUBLESOME, *last[1]

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[Dependency]],
        incompatibilities: Mapping[Key, Iterator[Candidate]],
    ) -> Callable[[], Iterator[Candidate]]:
        name, extras = identifier
        if name == IMPOSSIBLE:
            return lambda: iter(())
        dependencies = list(requirements[identifier])
        if extras and (name, frozenset()) in requirements:
            dependencies += [dependency for dependency in requirements[name, frozenset()] if dependency.exactly is None]
        refused = {candidate.version for candidate in incompatibilities[identifier]}

        def matches() -> Iterator[Candidate]:
            found = (
                candidate
                for candidate in self._list_candidates(name, dependencies, extras)
                if candidate.version not in refused
            )
            return self._prefetcher.look_ahead(found, singly=max(0, 2 - len(refused)))

        return matches

    def _list_candidates(
        self, name: str, dependencies: list[Dependency], extras: frozenset[str]
    ) -> Iterator[Candidate]:
        """Yield a node's candidates.

        One with extras does not see what its package's other nodes need, so what they let in comes last.
        """
        given = set()
        for candidate in self._graph.list_candidates(name, dependencies, extras):
            given.add(candidate.version)
            yield candidate
        for opt_in in list(self._opt_ins.get(name, ())) if extras else ():
            for candidate in self._graph.list_candidates(name, [*dependencies, opt_in], extras):
                if candidate.version not in given:
                    given.add(candidate.version)
                    yield candidate

    def _note_opt_ins(self, dependencies: Iterable[Dependency]) -> None:
        """Remember the needs that let in a pre-release or a yanked file."""
        for dependency in dependencies:
            if dependency.exactly is None and (dependency.is_pin or dependency.specifier.prereleases):
                self._opt_ins.setdefault(dependency.name, {})[dependency] = None

    def is_satisfied_by(self, requirement: Dependency, candidate: Candidate) -> bool:
        return requirement.accepts(candidate.version)

    def get_dependencies(self, candidate: Candidate) -> list[Dependency]:
        self._graph.client.progress(f"Solving for torch {self._graph.sources.build}: {candidate}")
        self.tried.setdefault(candidate.name, {})[candidate] = None
        dependencies = self._graph.get_dependencies(candidate)
        if isinstance(dependencies, Unusable):
            self._graph.sources.provided.misses.extend(filter(None, [dependencies.miss]))
            return [Dependency(IMPOSSIBLE)]
        self._prefetcher.follow(dependencies)
        self._note_opt_ins(dependencies)
        for dependency in dependencies:
            if dependency.name != candidate.name:
                self.reached_by.setdefault(dependency.name, (dependency, candidate))
        # resolvelib does not check a candidate against its own needs, so a package's need of itself is judged here.
        own = [dependency for dependency in dependencies if self.identify(dependency) == self.identify(candidate)]
        if not all(dependency.accepts(candidate.version) for dependency in own):
            return [Dependency(IMPOSSIBLE)]
        return [dependency for dependency in dependencies if dependency not in own]
