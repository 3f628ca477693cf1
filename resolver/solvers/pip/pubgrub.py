"""The complete solver: nab-resolver's PubGrub, on the same candidates as the first pass.

A node is a package's name, or a need with extras as it is written, which holds the plain package to its own release.
A version is a release's place in the package's list, oldest first. Release `n` stands for the range from `n` up to
`n + 1`, so that neighbours join and leave no gaps to be searched.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, tee
from typing import Any

from nab_resolver.errors import ResolutionError, ResolutionLimitError, ResolutionTerminatedError
from nab_resolver.priority import compute_tier
from nab_resolver.ranges import Range
from nab_resolver.resolver import BaseProvider, Resolver
from nab_resolver.types import Incompatibility, IncompatibilityCause, RangeProtocol, RootRequirement, Term
from packaging.version import Version

from resolver.findings import Refusal, error, join_words
from resolver.index.pages import IndexFile
from resolver.solvers.pip.answer import Answer, NotAdmitted, check_answer
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.clash import Proof, name_node
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.wheels import Unusable

# After this many conflicts the problem is a hard one, and the order that finds conflicts soonest is taken.
_HARD = 20
# Releases are counted up to this many.
_MANY = 16

_Clause = Incompatibility[str, int]
_Places = RangeProtocol[int]
# Marks the clauses that only tie a node with extras to its package.
_TIE = object()
# Marks those that rule out releases which certain dependents do not let in.
_NOT_ADMITTED = object()


def decide(problem: Problem, prefetcher: Prefetcher) -> Answer | Proof:
    """Return a checked answer, or the facts that together rule out any.

    Whether a pre-release, a yanked file or a source counts depends on who asks for it, which PubGrub cannot express.
    So the search starts again where a later need lets in a release that it had given up, or where the need that let
    one in is not in the answer. No release or set of dependents causes that twice.

    The named packages are decided before any other, each at its best release, and only a proof takes one back. So the
    answer is the best for them.
    """
    provider = _Provider(problem, prefetcher)
    while True:
        try:
            places = Resolver(provider, max_iterations=problem.most_steps).resolve(provider.start())
            return replace(check_answer(problem, provider.to_candidates(places).get), is_best=True)
        except NotAdmitted as failure:
            provider.rule_out(failure.pin.name, places)
        except ResolutionLimitError:
            names = [name for name, _ in provider.tries.most_common(3)]
            message = f"the search for matching releases was stopped after {problem.most_steps} steps"
            raise Refusal(error("too-deep", message, f"Pin {join_words(names)}, or give them lower bounds.")) from None
        except ResolutionError as failure:
            if isinstance(failure, ResolutionTerminatedError) or failure.incompatibility is None:
                raise
            facts = [each for each in failure.incompatibility.walk() if each.cause is not IncompatibilityCause.DERIVED]
            if not provider.has_let_in_more(facts):
                return provider.make_proof(facts)


class _Provider(BaseProvider[str, int]):
    def __init__(self, problem: Problem, prefetcher: Prefetcher) -> None:
        self._problem, self._prefetcher = problem, prefetcher
        self._places: dict[str, dict[Version, int]] = {}
        self._ranges: dict[Dependency, Range[int]] = {}
        #: For each node, in the order of their discovery: the first need that led to it.
        self._nodes: dict[str, tuple[int, Dependency]] = {}
        self._chosen: dict[tuple[str, int], tuple[Candidate, list[Dependency]]] = {}
        self._dependencies: dict[tuple[str, int], dict[str, Range[int]]] = {}
        #: What has been seen to be asked of each package, by the node that asks and its release.
        self._seen: dict[str, dict[str, dict[int, list[Dependency]]]] = {}
        self._admitted: dict[Hashable, Iterator[tuple[int, Candidate]]] = {}
        self._ruled_out: list[list[tuple[str, Range[int]]]] = []
        self._retried: set[tuple[str, Version]] = set()
        self._allowed: Mapping[str, _Places] = {}
        self._decisions: Mapping[str, int] = {}
        self._pending: list[_Clause] = []
        self.tries: Counter[str] = Counter()

    def start(self) -> list[RootRequirement[str, int]]:
        """Get ready for a new search, and return its roots."""
        self._allowed, self._decisions, self._pending = {}, {}, []
        for terms in self._ruled_out:
            clause = [Term[str, int](node, allowed) for node, allowed in terms]
            self._pending.append(Incompatibility(clause, IncompatibilityCause.DEPENDENCY, origin=_NOT_ADMITTED))
        return [
            RootRequirement(node, self._to_range(root), root)
            for root in self._problem.roots
            for node in self._list_nodes(root)
        ]

    def to_candidates(self, places: Mapping[str, int]) -> dict[str, Candidate]:
        candidates = (self._chosen[decision][0] for decision in places.items())
        return {candidate.name: candidate for candidate in candidates if not candidate.extras}

    def receive_partial_solution_hint(
        self, positive_ranges: Mapping[str, _Places], decisions: Mapping[str, int]
    ) -> None:
        self._allowed, self._decisions = positive_ranges, decisions

    receive_decision_scan_hint = receive_partial_solution_hint

    def prioritize(
        self,
        package: str,
        version_range: _Places,
        conflict_counts: Mapping[str, int],
        culprit_counts: Mapping[str, int] | None = None,
    ) -> tuple[int, ...]:
        """Decide first, in this order: the named packages; those with one release left; those with many conflicts; in
        a hard problem, those with the fewest releases left. The rest go in the order of discovery, so that a package
        comes before what it needs. Last comes one whose releases wait for some other package to let them in.
        """
        found, need = self._nodes[package]
        best = next(self._list_candidates(package, version_range), None)
        if best is None:
            return (self._may_be_let_in(need.name, version_range), -1)
        is_settled = version_range.is_subset(_make_range(self._get_places(need.name)[best.version]))
        blamed = culprit_counts.get(package, 0) if culprit_counts else 0
        tier = compute_tier(package, conflict_counts.get(package, 0), blamed, culprit_counts)
        count = 0
        if sum(conflict_counts.values()) > _HARD:
            places = reversed(self._get_places(need.name).values())
            count = len(list(islice(filter(version_range.__contains__, places), _MANY)))
        return (False, self._problem.get_rank(need.name), not is_settled, tier, count, found)

    def choose_version(self, package: str, version_range: _Places) -> int | None:
        name = self._nodes[package][1].name
        if package == name:
            return self._choose(package, version_range)
        if name in self._decisions:
            # Without this clause, each other release would have to be read to find that the plain package rules it out.
            decided = _make_range(self._decisions[name])
            terms: list[Term[str, int]] = [Term(name, decided), Term(package, ~decided)]
            if not version_range.is_subset(decided):
                self._pending.append(Incompatibility(terms, IncompatibilityCause.DEPENDENCY, origin=_TIE))
                return None
        place = self._choose(package, version_range & self._allowed.get(name, version_range))
        return self._choose(package, version_range) if place is None else place

    def consume_pending_clauses(self) -> list[_Clause]:
        clauses, self._pending = self._pending, []
        return clauses

    def has_satisfying_version(self, package: str, version_range: _Places) -> bool:
        return self._choose(package, version_range) is not None

    def get_dependencies(self, package: str, version: int) -> Mapping[str, Range[int]]:
        if (package, version) not in self._dependencies:
            self._dependencies[package, version] = self._make_dependencies(package, version)
        return self._dependencies[package, version]

    def widen_decision(self, package: str, version: int) -> Range[int]:
        return _make_range(version)

    def rule_out(self, name: str, places: Mapping[str, int]) -> None:
        """Rule out, beside the dependents that a package has in this answer, the releases that they do not let in."""
        seen = self._seen.get(name, {})
        dependents = [node for node in seen if places.get(node) in seen[node]]
        needs = [
            *self._problem.asked.get(name, ()),
            *(need for node in dependents for need in seen[node][places[node]]),
        ]
        refused = Range.between(0, len(self._get_places(name)))
        for place, _ in self._list_admitted(name, needs, frozenset()):
            refused -= _make_range(place)
        terms = [(node, _make_range(places[node])) for node in dependents if node != name]
        self._ruled_out.append([(name, refused | _make_range(places[name])), *terms])

    def has_let_in_more(self, facts: list[_Clause]) -> bool:
        """Return whether a need that was seen later lets in a release which the proof takes to be unavailable."""
        self._decisions, before = {}, len(self._retried)
        for fact in facts:
            if fact.cause is IncompatibilityCause.NO_VERSIONS:
                for candidate in self._list_candidates(fact.terms[0].package, fact.terms[0].constraint):
                    if self._read(fact.terms[0].package, candidate) is not None:
                        self._retried.add((candidate.name, candidate.version))
        return len(self._retried) > before

    def make_proof(self, facts: list[_Clause]) -> Proof:
        proof, used = Proof(), dict[str, list[_Clause]]()
        for fact in facts:
            origin: Any = fact.origin
            node, allowed = fact.terms[0].package, fact.terms[0].constraint
            if fact.cause is IncompatibilityCause.ROOT:
                proof.roots.add(origin)
            elif fact.cause is IncompatibilityCause.NO_VERSIONS or origin is _NOT_ADMITTED:
                places = self._get_places(self._nodes[node][1].name)
                proof.unavailable.update((node, version) for version, place in places.items() if place in allowed)
            elif origin is not _TIE:
                used.setdefault(node, []).append(fact)
        for (node, place), (candidate, needs) in self._chosen.items():
            children = {fact.terms[1].package for fact in used.get(node, ()) if place in fact.terms[0].constraint}
            if children:
                relevant = {need for need in needs if need.name in children or name_node(need) in children}
                proof.needs[node, candidate.version] = candidate, relevant
        return proof

    def _choose(self, node: str, allowed: _Places) -> int | None:
        name = self._nodes[node][1].name
        candidates = self._list_candidates(node, allowed)
        for candidate in self._prefetcher.look_ahead(candidates, singly=max(0, 2 - self.tries[name])):
            place = self._get_places(name)[candidate.version]
            if (node, place) in self._chosen:
                return place
            needs = self._read(node, candidate)
            if needs is not None:
                self._chosen[node, place] = candidate, needs
                self.tries[name] += node == name
                return place
        return None

    def _read(self, node: str, candidate: Candidate) -> list[Dependency] | None:
        """Return what a candidate needs, or None if its metadata shows that it will not do."""
        needs = self._problem.get_dependencies(candidate)
        if isinstance(needs, Unusable):
            return None
        if candidate.extras and self._problem.find_lost_extra(self._nodes[node][1], candidate):
            return None
        return needs

    def _list_candidates(self, node: str, allowed: _Places) -> Iterator[Candidate]:
        """Yield the candidates for what the decided packages ask, and then those that any need yet seen lets in."""
        need = self._nodes[node][1]
        name, extras = need.name, need.extras if node != need.name else frozenset()
        seen, asked, left = self._seen.get(name, {}), self._problem.asked.get(name, []), allowed
        active = list(asked)
        for parent, by_release in seen.items():
            active += by_release.get(self._decisions.get(parent, -1), ())
        for place, candidate in self._list_admitted(name, active, extras):
            if place in left:
                yield candidate
                left -= _make_range(place)
                if left.is_empty:
                    return
        every = (each for by_release in seen.values() for needs in by_release.values() for each in needs)
        for other in {(each, each.is_trusted): each for each in (*asked, *every)}.values():
            if not left.is_disjoint(self._to_range(other)):
                for place, candidate in self._list_admitted(name, [other, *asked], extras):
                    if place in left:
                        yield candidate
                        left -= _make_range(place)

    def _list_admitted(
        self, name: str, needs: Sequence[Dependency], extras: frozenset[str]
    ) -> Iterator[tuple[int, Candidate]]:
        """Return the candidates with their places. A walk through old releases asks for the same ones at every step."""
        key = name, extras, frozenset((need, need.is_trusted) for need in needs)
        if key not in self._admitted:
            places, candidates = self._get_places(name), self._problem.list_candidates(name, needs, extras)
            self._admitted[key] = ((places[candidate.version], candidate) for candidate in candidates)
        self._admitted[key], from_the_start = tee(self._admitted[key])
        return from_the_start

    def _may_be_let_in(self, name: str, allowed: _Places) -> bool:
        places = self._get_places(name)
        for release in self._problem.list_matching(name):
            if places[release.version] in allowed:
                picked = release.wheel()
                if isinstance(picked, IndexFile) or picked.source:
                    return True
        return False

    def _make_dependencies(self, node: str, place: int) -> dict[str, Range[int]]:
        candidate, needs = self._chosen[node, place]
        # A release that is for another torch is given up before the pages of its other needs are fetched.
        for need in needs:
            if need.name == "torch" and self._to_range(need).is_empty:
                return {self._list_nodes(need)[-1]: Range.empty()}
        self._prefetcher.follow(needs)
        ranges: dict[str, Range[int]] = {}
        for need in needs:
            if need.exactly is None:
                self._seen.setdefault(need.name, {}).setdefault(node, {}).setdefault(place, []).append(need)
            allowed = _make_range(place) if need.name == candidate.name else self._to_range(need)
            for child in self._list_nodes(need):
                if child != node:
                    ranges[child] = ranges[child] & allowed if child in ranges else allowed
        return ranges

    def _list_nodes(self, need: Dependency) -> list[str]:
        """Return the nodes that a need asks for. One with extras comes first, and so is decided first."""
        nodes = [name_node(need), need.name] if need.extras else [need.name]
        for node in nodes:
            self._nodes.setdefault(node, (len(self._nodes), need))
        return nodes

    def _get_places(self, name: str) -> dict[Version, int]:
        if name not in self._places:
            versions = sorted({release.version for release in self._problem.list_matching(name)})
            self._places[name] = {version: place for place, version in enumerate(versions)}
        return self._places[name]

    def _to_range(self, need: Dependency) -> Range[int]:
        if need not in self._ranges:
            places, allowed = self._get_places(need.name), Range[int].empty()
            versions = {release.version for release in self._problem.graph.list_accepted(need)}
            accepted = sorted(places[version] for version in versions if version in places)
            for _, neighbours in groupby(enumerate(accepted), key=lambda pair: pair[1] - pair[0]):
                run = [place for _, place in neighbours]
                allowed |= Range.between(run[0], run[-1] + 1)
            self._ranges[need] = allowed
        return self._ranges[need]


def _make_range(place: int) -> Range[int]:
    return Range.between(place, place + 1)
