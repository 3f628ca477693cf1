"""Proving that one of the spec's packages cannot be had, whatever the rest of the search would choose.

resolvelib learns nothing from a conflict. Faced with such a package, it would try it again beside
every release of the others before giving up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from resolver.solvers.pip.graph import Candidate, Dependency, Graph, group_by_name
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.wheels import Unusable


@dataclass(frozen=True)
class ChainLink:
    """A need that cannot be met: its best release, if any, and how many others are dead ends too."""

    need: Dependency
    best: Candidate | None = None
    others: int = 0


class DeadEndFinder:
    def __init__(self, graph: Graph, roots: Sequence[Dependency], prefetcher: Prefetcher) -> None:
        self._graph, self._roots, self._prefetcher = graph, group_by_name(roots), prefetcher
        self._known: dict[Dependency, list[ChainLink]] = {}

    def find(self) -> list[ChainLink]:
        """Return the chain from a package of the spec to what it fails on, or an empty one if none is proven."""
        chains = (self._follow(dependency) for dependencies in self._roots.values() for dependency in dependencies)
        try:
            return next(filter(None, chains), [])
        except RecursionError:
            return []

    def _follow(self, dependency: Dependency) -> list[ChainLink]:
        if dependency not in self._known:
            # A need that leads back to itself is taken to be met.
            self._known[dependency] = []
            self._known[dependency] = self._explore(dependency)
        return self._known[dependency]

    def _explore(self, dependency: Dependency) -> list[ChainLink]:
        failed: list[tuple[Candidate, list[ChainLink]]] = []
        for candidate in self._list_releases(dependency):
            if dependency.name in self._graph.sources.family or not self._graph.is_cheap(candidate):
                return []
            dependencies = self._graph.get_dependencies(candidate)
            if isinstance(dependencies, Unusable):
                failed.append((candidate, []))
                continue
            # What fails on sight is looked for first, which spares the metadata of all the rest.
            unmet = ([ChainLink(dependency)] for dependency in dependencies if not any(self._list_releases(dependency)))
            rest = next(unmet, None) or next(filter(None, map(self._follow, dependencies)), None)
            if rest is None:
                return []
            failed.append((candidate, rest))
        if not failed:
            return [ChainLink(dependency)]
        best, rest = next((each for each in failed if not each[0].version.is_prerelease), failed[0])
        return [ChainLink(dependency, best, len(failed) - 1), *rest]

    def _list_releases(self, dependency: Dependency) -> Iterator[Candidate]:
        """Yield the matching releases. Yanked files and pre-releases count, since another package could let them in."""
        graph, needs = self._graph, [dependency, *self._roots.get(dependency.name, ())]

        def found() -> Iterator[Candidate]:
            seen = set()
            # A pre-release's wheel must not hide a final release that is source alone.
            for candidate in chain(
                graph.select_installable(graph.list_matching(dependency.name, needs), dependency.extras, True),
                graph.list_candidates(dependency.name, needs, dependency.extras),
            ):
                if candidate not in seen:
                    seen.add(candidate)
                    yield candidate

        return self._prefetcher.look_ahead(found())
