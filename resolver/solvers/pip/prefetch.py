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
        self._skipped = graph.ignored.union(skipped)
        self._seen: set[Dependency | Candidate] = set()

    def follow(self, dependencies: Iterable[Dependency]) -> None:
        """Fetch each need's page, its likeliest candidate's metadata, and so on down."""
        for dependency in dependencies:
            if dependency not in self._seen and dependency.name not in self._skipped:
                self._seen.add(dependency)
                self._graph.client.workers.submit(partial(self._descend, dependency))

    def fetch_best(self, dependencies: Iterable[Dependency]) -> None:
        """Fetch each need's page and its likeliest candidate's metadata, and go no deeper."""
        for dependency in dependencies:
            self._graph.client.workers.submit(partial(self._find_readable, dependency))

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

    def _find_readable(self, dependency: Dependency) -> Candidate | None:
        candidate = next(self._graph.list_candidates(dependency.name, [dependency], dependency.extras), None)
        return candidate if candidate and self._graph.is_cheap(candidate) else None

    def _descend(self, dependency: Dependency) -> None:
        if candidate := self._find_readable(dependency):
            dependencies = self._graph.get_dependencies(candidate)
            if isinstance(dependencies, list):
                self.follow(dependencies)
