"""One version of each package on all targets, wherever one serves all.

Each target is solved alone. Where they differ on a package, its versions are cut in two at one of theirs, and each half
is tried as a bound on all of them. Any common version lies in one half, so the search misses none.

Where one set of versions serves all, it is taken whatever has to move for it. Where none does, the targets differ
anyway, so neither torch nor a named package is then moved back for the sake of another package.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Generic, NamedTuple, TypeVar

from packaging.version import Version

from resolver.bounds import Bound, Bounds, join_bounds
from resolver.reach import find_reachable

T = TypeVar("T")

#: How many bounds are tried for one package. It is a count, so that equal inputs give equal locks.
MOST_CUTS = 200
#: A release that is this much older than any that a target takes alone does not serve. Without a limit, a package's
#: first release would be taken because it lacks the dependency on which the targets differ.
OLDEST = timedelta(days=730)


@dataclass(frozen=True)
class Choice(Generic[T]):
    """What one target takes."""

    value: T
    #: The packages on which the targets are to agree.
    versions: Mapping[str, Version]
    needs: Mapping[str, Collection[str]] = field(default_factory=dict)
    #: When each release came out, where its index tells.
    uploaded: Mapping[str, datetime] = field(default_factory=dict)
    #: Whether the target has a release of a package within a bound at all. That takes no solve.
    has_release: Callable[[str, Bound], bool] = field(default=lambda name, bound: True)


class SearchStopped(Exception):
    """A solve within bounds was given up."""


class Split(NamedTuple):
    """A package of which no one version serves all targets."""

    #: The targets that had to be left out for the rest to agree.
    forced_by: tuple[str, ...]
    #: The search was stopped at its limit, so one set of versions may exist after all.
    was_stopped: bool


class _Step(NamedTuple, Generic[T]):
    bounds: Bounds
    choice: Choice[T]


_State = Mapping[str, _Step[T]]


class Agreement(Generic[T]):
    def __init__(
        self,
        alone: Mapping[str, Choice[T]],
        solve: Callable[[str, Bounds], Choice[T] | None],
        locked: Mapping[str, Mapping[str, Version]],
        companions: Collection[str] = (),
        named: Collection[str] = (),
    ) -> None:
        """`solve` returns a target's best choice within bounds, or None. `locked` holds the pins that are to stay."""
        self._alone, self._solve, self._locked, self._companions = alone, solve, locked, companions
        self._named = named
        #: The packages that may go back only for their own sake, or for torch's.
        self._protected: Collection[str] = ()
        self._start = {target: _Step({}, alone[target]) for target in sorted(alone)}
        self._solved: dict[Hashable, Choice[T] | None] = {}
        self._stopped: set[Hashable] = set()
        #: The targets that must agree on each package that has been in dispute.
        self._together: dict[str, frozenset[str]] = {}
        #: For the package at hand: how many cuts were tried, and whether a solve was given up.
        self._cuts, self._was_stopped = 0, False
        #: The package at which the search for one set of versions ended, if it ended at a limit.
        self._unsure: str | None = None
        self.splits: dict[str, Split] = {}

    def find(self) -> dict[str, Choice[T]]:
        """Return each target's choice. `splits` then holds the packages on which they could not agree."""
        state = self._settle_each(self._agree)
        if state is None:
            self._protected, self._together = {"torch", *self._named}, {}
            state = self._settle_each(self._agree_or_split)
        assert state
        return {target: step.choice for target, step in state.items()}

    def _settle_each(self, settle: Callable[[str, _State[T]], _State[T] | None]) -> _State[T] | None:
        state: _State[T] | None = self._start
        while state and (disputes := self._list_next_disputes(state)):
            if settled := self._settle_at_once(disputes, state):
                state = settled
                continue
            for name in disputes:
                if state and len(self._list_holders(name, state)) > 1:
                    state = settle(name, state)
        return state

    def _list_next_disputes(self, state: _State[T]) -> list[str]:
        """Return torch if the targets differ on it. Else return the disputed packages that no disputed one needs."""
        names = {name for step in state.values() for name in step.choice.versions} - self._together.keys()
        disputes = sorted(name for name in names if len(self._list_holders(name, state)) > 1)
        if "torch" in disputes:
            return ["torch"]
        needed: set[str] = set()
        for step in state.values():
            needs = step.choice.needs
            needed |= find_reachable((each for name in disputes for each in needs.get(name, ())), needs)
        return [name for name in disputes if name not in needed] or disputes

    def _settle_at_once(self, names: list[str], state: _State[T]) -> _State[T] | None:
        """Most often each dispute ends at its first cut, which then takes one solve of each target for them all."""
        if len(names) == 1:
            return None
        before, self._cuts = self._together, 0
        self._together = before | {name: self._list_parties(name) for name in names}
        cuts = {name: cut for name in names for cut in self._list_cuts(name, state)[0][:1]}
        narrowed = self._narrow(state, cuts)
        found = self._search(narrowed) if narrowed and not _drags_others(state, narrowed, cuts) else None
        if not found:
            self._together = before
        return found

    def _agree(self, name: str, state: _State[T]) -> _State[T] | None:
        self._was_stopped = False
        # The bounds that settled earlier disputes were only one way to settle them.
        found = self._hold_together(name, self._list_parties(name), state) or self._search(self._start)
        if not found and (self._was_stopped or self._cuts > MOST_CUTS):
            self._unsure = name
        return found

    def _agree_or_split(self, name: str, state: _State[T]) -> _State[T]:
        """Return a state in which all targets agree on the package, or else all but those that force a split."""
        parties, forced_by = self._list_parties(name), list[str]()
        self._was_stopped = False
        found = self._hold_together(name, parties, state)
        was_stopped = self._was_stopped or self._cuts > MOST_CUTS or name == self._unsure
        while found is None:
            self._together[name] = parties
            suspects = self._list_suspects(name, state)
            for suspect in suspects:
                if found := self._hold_together(name, parties - suspect, state):
                    break
            else:
                suspect = suspects[0]
            parties -= suspect
            forced_by += sorted(suspect)
        if forced_by:
            self.splits[name] = Split(tuple(forced_by), was_stopped)
        return found

    def _hold_together(self, name: str, parties: frozenset[str], state: _State[T]) -> _State[T] | None:
        self._together[name], self._cuts = parties, 0
        return self._search(state)

    def _search(self, state: _State[T]) -> _State[T] | None:
        """Return a state within this one's bounds, in which those that must agree do."""
        # The latest dispute is the likeliest to fail, so it comes first.
        names = [*list(self._together)[-1:], *self._together]
        name = next((name for name in names if len(self._list_holders(name, state)) > 1), None)
        if name is None:
            return state
        return next(filter(None, map(self._search, self._list_narrowed(name, state))), None)

    def _list_narrowed(self, name: str, state: _State[T]) -> Iterator[_State[T]]:
        """Yield the state within each cut that solves: first those that take no other shared package back."""

        def try_each(cuts: list[Bound]) -> Iterator[_State[T]]:
            for cut in cuts:
                self._cuts += 1
                if self._cuts <= MOST_CUTS and (narrowed := self._narrow(state, {name: cut})):
                    yield narrowed

        likely, unlikely = self._list_cuts(name, state)
        dragging = []
        for narrowed in try_each(likely):
            if _drags_others(state, narrowed, [name]):
                dragging.append(narrowed)
            else:
                yield narrowed
        yield from dragging
        yield from try_each(unlikely)

    def _list_cuts(self, name: str, state: _State[T]) -> tuple[list[Bound], list[Bound]]:
        """Return bounds that together hold every version, the best first.

        Those of the second list leave a target no release, so that it would have to do without the package.
        """
        holders = self._list_holders(name, state)
        # Each target has the newest that it can take, so the oldest of those is the likeliest to serve all.
        cuts = [Bound("<=", min(holders)), Bound(">", min(holders))]
        if favoured := self._find_favoured(name, state):
            others = [Bound(">", favoured), Bound("<", favoured)] if favoured == min(holders) else cuts
            cuts = [Bound("==", favoured), *others]

        def is_likely(cut: Bound) -> bool:
            moving = (target for version, own in holders.items() if not cut.accepts(version) for target in sorted(own))
            return all(state[target].choice.has_release(name, cut) for target in moving)

        likely = list(filter(is_likely, cuts))
        return likely, [cut for cut in cuts if cut not in likely]

    def _find_favoured(self, name: str, state: _State[T]) -> Version | None:
        """Return the earlier lock's version or, if a target that had it has moved for a reason of its own, that one."""
        had = {target: self._locked[target][name] for target in self._locked if name in self._locked[target]}
        moved = {self._alone[target].versions.get(name, version) for target, version in had.items()} - {*had.values()}
        return max(self._list_holders(name, state).keys() & (moved or had.values()), default=None)

    def _narrow(self, state: _State[T], cuts: Bounds) -> _State[T] | None:
        """Return the state within further bounds, or None if a target has no solution there."""
        narrowed = {}
        for target, (bounds, choice) in state.items():
            own = {name: cut for name, cut in cuts.items() if target in self._together[name]}
            within = join_bounds(bounds, own)
            if all(cut.accepts(choice.versions[name]) for name, cut in own.items() if name in choice.versions):
                narrowed[target] = _Step(within, choice)
            elif (found := self._solve_once(target, within)) and not self._costs_too_much(choice, found, own):
                narrowed[target] = _Step(within, found)
            else:
                return None
        return narrowed

    def _costs_too_much(self, before: Choice[T], after: Choice[T], cuts: Bounds) -> bool:
        others = (
            name for name in self._protected if name not in cuts and name in before.versions.keys() & after.versions
        )
        return "torch" not in cuts and any(after.versions[name] < before.versions[name] for name in others)

    def _solve_once(self, target: str, bounds: Bounds) -> Choice[T] | None:
        key = target, frozenset(bounds.items())
        if key not in self._solved:
            try:
                found = self._solve(target, bounds)
            except SearchStopped:
                found = None
                self._stopped.add(key)
            is_within = found and all(
                bound.accepts(found.versions[name]) for name, bound in bounds.items() if name in found.versions
            )
            self._solved[key] = found if found and is_within and not self._is_too_old(found) else None
        self._was_stopped |= key in self._stopped
        return self._solved[key]

    def _is_too_old(self, choice: Choice[T]) -> bool:
        for name in choice.uploaded.keys() & choice.versions.keys():
            others = [other for other in self._alone.values() if name in other.versions]
            if all(choice.versions[name] < other.versions[name] for other in others):
                days = [other.uploaded[name] for other in others if name in other.uploaded]
                if days and choice.uploaded[name] < min(days) - OLDEST:
                    return True
        return False

    def _list_parties(self, name: str) -> frozenset[str]:
        """Return the targets that are to agree on a package. A companion goes with torch."""
        everyone = frozenset(self._start)
        return self._together.get(name, self._together.get("torch", everyone) if name in self._companions else everyone)

    def _list_holders(self, name: str, state: _State[T]) -> dict[Version, set[str]]:
        holders: dict[Version, set[str]] = {}
        for target in self._list_parties(name):
            if version := state[target].choice.versions.get(name):
                holders.setdefault(version, set()).add(target)
        return holders

    def _list_suspects(self, name: str, state: _State[T]) -> list[set[str]]:
        """Return the targets that hold each version: the fewest first, then the new ones, then the oldest version's."""
        holders, kept = self._list_holders(name, state), self._find_favoured(name, state)
        return [holders[each] for each in sorted(holders, key=lambda each: (len(holders[each]), each == kept, each))]


def _drags_others(before: _State[T], after: _State[T], names: Collection[str]) -> bool:
    """Return whether a cut on these packages takes one that they do not need below what every target had of it."""
    if "torch" in names:
        return False
    for target, step in after.items():
        old, new = before[target].choice, step.choice
        for name in (new.versions.keys() & old.versions) - find_reachable(names, old.needs):
            had = [each.choice.versions[name] for each in before.values() if name in each.choice.versions]
            if len(had) > 1 and new.versions[name] < min(had):
                return True
    return False
