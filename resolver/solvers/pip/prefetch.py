"""Guessing what the solver will ask for next, so that it seldom waits. No guess changes an answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from resolver.solvers.pip.graph import Candidate, Dependency, Graph

_BATCH = 12


class Prefetcher:
    def __init__(self, graph: Graph, skipped: Iterable[str] = ()) -> None:
        self._graph = graph
        self._skipped = frozenset(skipped)
        self._seen: set[Dependency | Candidate] = set()

    def follow(self, dependencies: Iterable[Dependency]) -> None:
        """Fetch each need's page, its likeliest candidate's metadata, and so on down."""
        for dependency in dependencies:
            if dependency not in self._seen and dependency.name not in self._skipped:
                self._seen.add(dependency)
                self._graph.client.workers.submit(partial(self._descend, dependency))

    def look_ahead(self, candidates: Iterator[Candidate], singly: int = 2) -> Iterator[Candidate]:
        """Yield the candidates. Whoever goes past the first few is backtracking, so the rest are fetched in batches."""
        client = self._graph.client
        yield from islice(candidates, singly)
        while batch := list(islice(candidates, _BATCH)):
            for candidate in batch:
                if candidate not in self._seen:
                    self._seen.add(candidate)
                    client.workers.submit(partial(self._graph.is_cheap, candidate))
            yield from batch

    def _descend(self, dependency: Dependency) -> None:
        graph = self._graph
        candidate = next(graph.list_candidates(dependency.name, [dependency], dependency.extras), None)
        if candidate and graph.is_cheap(candidate):
            dependencies = graph.get_dependencies(candidate)
            if isinstance(dependencies, list):
                self.follow(dependencies)
