"""Proving that one of the spec's packages cannot be had, whatever the rest of the search would choose.

resolvelib learns nothing from a conflict. Faced with such a package, it would try it again beside
every release of the others before giving up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from resolver.solvers.pip.graph import Candidate, Graph, Need, by_name
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.wheels import Unusable


@dataclass(frozen=True)
class Link:
    """A need that cannot be met: its best release, if any, and how many others are dead ends too."""

    need: Need
    best: Candidate | None = None
    others: int = 0


class DeadEnds:
    def __init__(self, graph: Graph, roots: Sequence[Need], prefetcher: Prefetcher) -> None:
        self._graph, self._roots, self._prefetcher = graph, by_name(roots), prefetcher
        self._known: dict[Need, list[Link]] = {}

    def find(self) -> list[Link]:
        """The chain from a package of the spec to what it founders on; empty if none is proven."""
        chains = (self._chain(need) for needs in self._roots.values() for need in needs)
        try:
            return next(filter(None, chains), [])
        except RecursionError:
            return []

    def _chain(self, need: Need) -> list[Link]:
        if need not in self._known:
            # A need that leads back to itself is taken to be met.
            self._known[need] = []
            self._known[need] = self._explore(need)
        return self._known[need]

    def _explore(self, need: Need) -> list[Link]:
        failed: list[tuple[Candidate, list[Link]]] = []
        for candidate in self._releases(need):
            if need.name in self._graph.sources.family or not self._graph.is_cheap(candidate):
                return []
            needs = self._graph.needs(candidate)
            if isinstance(needs, Unusable):
                failed.append((candidate, []))
                continue
            # What fails on sight is looked for first, which spares the metadata of all the rest.
            unmet = ([Link(each)] for each in needs if not any(self._releases(each)))
            rest = next(unmet, None) or next(filter(None, map(self._chain, needs)), None)
            if rest is None:
                return []
            failed.append((candidate, rest))
        if not failed:
            return [Link(need)]
        best, rest = next((each for each in failed if not each[0].version.is_prerelease), failed[0])
        return [Link(need, best, len(failed) - 1), *rest]

    def _releases(self, need: Need) -> Iterator[Candidate]:
        """Yanked files and pre-releases count, since some other package's need could let them in."""
        graph, needs = self._graph, [need, *self._roots.get(need.name, ())]

        def found() -> Iterator[Candidate]:
            seen = set()
            # A pre-release's wheel must not hide a final release that is source alone.
            for candidate in chain(
                graph.installable(graph.matching(need.name, needs), need.extras, True),
                graph.candidates(need.name, needs, need.extras),
            ):
                if candidate not in seen:
                    seen.add(candidate)
                    yield candidate

        return self._prefetcher.ahead(found())
