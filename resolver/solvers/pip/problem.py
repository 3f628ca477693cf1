"""One question for the solvers. Both ask it for candidates and dependencies, so they see the same graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from packaging.version import Version

from resolver.bounds import Bounds, to_public
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.extras import find_lost_extra
from resolver.solvers.pip.graph import Graph, group_by_name
from resolver.solvers.pip.releases import IndexRelease
from resolver.solvers.pip.wheels import Unusable

MOST_STEPS = 100_000


@dataclass(frozen=True)
class Problem:
    graph: Graph
    roots: Sequence[Dependency]
    #: The packages to settle before any other, in order.
    first: Sequence[str] = ()
    bounds: Bounds = field(default_factory=dict)
    #: A step decides one package, or learns from one conflict.
    most_steps: int = field(default_factory=lambda: MOST_STEPS)
    #: These ask "what if", to find the causes of a failure. What packages ask of one in `lifted` does not count,
    #: and a release in `forced` is its package's one candidate, even if the target cannot install it.
    lifted: frozenset[str] = frozenset()
    forced: Mapping[str, Candidate] = field(default_factory=dict)
    #: The releases that are locked, which such a question tries first.
    locked: Mapping[str, Version] = field(default_factory=dict)

    @cached_property
    def asked(self) -> Mapping[str, list[Dependency]]:
        return group_by_name(self.roots)

    def get_rank(self, name: str) -> int:
        return self.first.index(name) if name in self.first else len(self.first)

    def list_matching(self, name: str, dependencies: Sequence[Dependency] = ()) -> Iterator[IndexRelease]:
        """Return the releases that the needs, the constraints and the bounds accept, usable or not."""
        releases = self.graph.list_matching(name, dependencies)
        return (release for release in releases if self._is_in_bounds(name, release.version))

    def list_candidates(
        self, name: str, dependencies: Sequence[Dependency], extras: frozenset[str] = frozenset()
    ) -> Iterator[Candidate]:
        if name in self.forced:
            return iter([replace(self.forced[name], extras=extras)])
        candidates = self.graph.list_candidates(name, dependencies, extras)
        if name in self.bounds:
            return self._stop_below_bound(name, candidates)
        return _put_first(self.locked[name], candidates) if name in self.locked else candidates

    def get_dependencies(self, candidate: Candidate) -> list[Dependency] | Unusable:
        """Return what a candidate needs. Only a solver's own thread may ask, since conda's misses are kept in order."""
        graph = self.graph
        graph.client.progress(f"Solving for torch {graph.sources.build}: {candidate}")
        if candidate.name in self.forced:
            found = graph.read_dependencies(candidate, any_python=True)
        else:
            found = graph.get_dependencies(candidate)
        if isinstance(found, Unusable):
            graph.sources.provided.misses.extend(filter(None, [found.miss]))
            return found
        dropped = (self.lifted | graph.ignored) - {candidate.name}
        return [need for need in found if need.name not in dropped] if dropped else found

    def find_lost_extra(self, dependency: Dependency, candidate: Candidate) -> Unusable | None:
        return find_lost_extra(dependency, candidate, self.asked.get(dependency.name, ()), self.graph)

    def _is_in_bounds(self, name: str, version: Version) -> bool:
        return name not in self.bounds or self.bounds[name].accepts(version)

    def _stop_below_bound(self, name: str, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
        """Yield those within the bound. To look further would read sources that cannot be taken."""
        for number, candidate in enumerate(candidates):
            if self._is_in_bounds(name, candidate.version):
                yield candidate
            # The first may be the earlier lock's, and the rest are newest first.
            elif number and self.bounds[name].accepts_none_below(candidate.version):
                return


def _put_first(version: Version, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    newer = []
    for candidate in candidates:
        if to_public(candidate.version) == version:
            yield candidate
            break
        newer.append(candidate)
        if candidate.version < version:
            break
    yield from newer
    yield from candidates
