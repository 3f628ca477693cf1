"""Guessing what the solver will ask for next, so that it seldom waits. No guess changes an answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from resolver.solvers.pip.graph import Candidate, Graph, Need

_BATCH = 12


class Prefetcher:
    def __init__(self, graph: Graph, skipped: Iterable[str] = ()) -> None:
        self._graph = graph
        self._skipped = frozenset(skipped)
        self._seen: set[Need | Candidate] = set()

    def follow(self, needs: Iterable[Need]) -> None:
        """Fetch each need's page, its likeliest candidate's metadata, and so on down."""
        for need in needs:
            if need not in self._seen and need.name not in self._skipped:
                self._seen.add(need)
                self._graph.client.workers.soon(partial(self._descend, need))

    def ahead(self, candidates: Iterator[Candidate], singly: int = 2) -> Iterator[Candidate]:
        """The candidates. Whoever goes past the first few is backtracking, so the rest are fetched in batches."""
        client = self._graph.client
        yield from islice(candidates, singly)
        while batch := list(islice(candidates, _BATCH)):
            for candidate in batch:
                if candidate not in self._seen:
                    self._seen.add(candidate)
                    client.workers.soon(partial(self._graph.is_cheap, candidate))
            yield from batch

    def _descend(self, need: Need) -> None:
        graph = self._graph
        candidate = next(graph.candidates(need.name, [need], need.extras), None)
        if candidate and graph.is_cheap(candidate):
            needs = graph.needs(candidate)
            if isinstance(needs, list):
                self.follow(needs)
