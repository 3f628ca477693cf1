"""The first pass, with resolvelib. A package with extras is a node of its own that needs the plain one.

resolvelib learns nothing from a conflict, and its backjumping can miss a solution or fail on a cycle. So it gets a
small budget, and only an answer from it counts.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from operator import is_

from resolvelib import AbstractProvider, BaseReporter, ResolutionTooDeep, Resolver
from resolvelib.structs import RequirementInformation

from resolver.findings import Failure
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.wheels import Unusable

Key = tuple[str, frozenset[str]]
Cause = RequirementInformation[Dependency, Candidate]

# A round pins one package or steps back once. The budget is not in seconds, so that equal inputs give equal locks.
_ROUNDS = 5_000
_ROUNDS_BACK = 1
# The name of a need that nothing meets, by which a candidate that proves unusable is rejected.
_IMPOSSIBLE = "<unusable>"


def find_pins(problem: Problem, prefetcher: Prefetcher) -> dict[str, Candidate] | None:
    """Return resolvelib's pins, unchecked, or None if it finds none within its budget."""
    try:
        result = Resolver(_Provider(problem, prefetcher), _Budget()).resolve(problem.roots, max_rounds=_ROUNDS)
    except (Failure, OSError):
        raise
    except Exception:
        # Its "no" and its crashes are alike in proving nothing. A fault of our own will be met again by PubGrub.
        return None
    return {name: candidate for (name, extras), candidate in result.mapping.items() if not extras}


class _Budget(BaseReporter[Dependency, Candidate, Key]):
    def __init__(self) -> None:
        self._rounds_back = 0

    def resolving_conflicts(self, causes: Collection[Cause]) -> None:
        self._rounds_back += 1
        if self._rounds_back > _ROUNDS_BACK:
            raise ResolutionTooDeep(self._rounds_back)


class _Provider(AbstractProvider[Dependency, Candidate, Key]):
    def __init__(self, problem: Problem, prefetcher: Prefetcher) -> None:
        self._problem, self._prefetcher = problem, prefetcher
        self._ranks: dict[Key, tuple[tuple[Cause, ...], tuple[int | str | list[str], ...]]] = {}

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
    ) -> tuple[int | str | list[str], ...]:
        """Pin first, in this order: the named packages, so that one that rejects this torch does so before torch's
        metadata is read; exact pins; ranges with an upper bound. The name breaks ties.
        """
        name, extras = identifier
        causes = tuple(information[identifier])
        # Every open package is ranked in every round, and what is asked of it has seldom changed since the last.
        last = self._ranks.get(identifier)
        if last is None or len(last[0]) != len(causes) or not all(map(is_, last[0], causes)):
            pinned = name == "torch" or any(cause.requirement.is_pin for cause in causes)
            capped = any(cause.requirement.has_upper_bound for cause in causes)
            rank = (self._problem.get_rank(name), not pinned, not capped, name, sorted(extras))
            last = self._ranks[identifier] = causes, rank
        return last[1]

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[Dependency]],
        incompatibilities: Mapping[Key, Iterator[Candidate]],
    ) -> Callable[[], Iterator[Candidate]]:
        name, extras = identifier
        if name == _IMPOSSIBLE:
            return lambda: iter(())
        dependencies = list(requirements[identifier])
        if extras and (name, frozenset()) in requirements:
            dependencies += [dependency for dependency in requirements[name, frozenset()] if dependency.exactly is None]
        refused = {candidate.version for candidate in incompatibilities[identifier]}

        def matches() -> Iterator[Candidate]:
            found = (
                candidate
                for candidate in self._problem.list_candidates(name, dependencies, extras)
                if candidate.version not in refused
            )
            return self._prefetcher.look_ahead(found, singly=max(0, 2 - len(refused)))

        return matches

    def is_satisfied_by(self, requirement: Dependency, candidate: Candidate) -> bool:
        return requirement.accepts(candidate.version)

    def get_dependencies(self, candidate: Candidate) -> list[Dependency]:
        dependencies = self._problem.get_dependencies(candidate)
        if isinstance(dependencies, Unusable):
            return [Dependency(_IMPOSSIBLE)]
        self._prefetcher.follow(dependencies)
        return [dependency for dependency in dependencies if self.identify(dependency) != self.identify(candidate)]
