"""Guessing what the solver will ask for next, so that it seldom waits. No guess changes an answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.graph import Graph

_BATCH = 12


class Prefetcher:
    def __init__(self, graph: Graph, skipped: Iterable[str] = ()) -> None:
        self._graph = graph
        self._skipped = graph.ignored.union(skipped)
        self._seen: set[Dependency | Candidate] = set()
        #: The packages whose releases the solver is going through.
        self._walked: set[str] = set()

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
        yield from islice(candidates, singly)
        while batch := list(islice(candidates, _BATCH)):
            for candidate in batch:
                if candidate not in self._seen:
                    self._seen.add(candidate)
                    self._walked.add(candidate.name)
                    self._graph.client.workers.submit(partial(self._read_ahead, candidate))
            yield from batch

    def _read_ahead(self, candidate: Candidate) -> None:
        """Fetch a release's metadata, and that of what moves in step with it, as botocore does with boto3."""
        dependencies = self._graph.get_dependencies(candidate) if self._graph.is_cheap(candidate) else []
        for dependency in dependencies if isinstance(dependencies, list) else ():
            if dependency.name in self._walked and dependency.has_upper_bound and self._graph.list_accepted(dependency):
                self._find_readable(dependency)

    def _find_readable(self, dependency: Dependency) -> Candidate | None:
        candidate = next(self._graph.list_candidates(dependency.name, [dependency], dependency.extras), None)
        return candidate if candidate and self._graph.is_cheap(candidate) else None

    def _descend(self, dependency: Dependency) -> None:
        if candidate := self._find_readable(dependency):
            dependencies = self._graph.get_dependencies(candidate)
            if isinstance(dependencies, list):
                self.follow(dependencies)
