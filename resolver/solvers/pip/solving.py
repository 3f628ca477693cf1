"""One solve: every package for one build on one target."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from packaging.requirements import Requirement
from resolvelib import BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from resolver.compat import known_issues
from resolver.findings import Conflict, Finding, Refusal, error, listed
from resolver.lock.pip import PipPin
from resolver.matrix import extensions
from resolver.solvers.pip import conflict
from resolver.solvers.pip.dead_ends import DeadEnds
from resolver.solvers.pip.graph import Candidate, Constraint, Graph, Need, by_name
from resolver.solvers.pip.pins import to_pin
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.provider import Cause, Key, Provider
from resolver.solvers.pip.review import review
from resolver.solvers.pip.sources import Sources

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow

# A round pins one package or steps back once.
_ROUNDS = 20_000


@dataclass(frozen=True)
class Solution:
    pins: tuple[PipPin, ...]
    findings: tuple[Finding, ...]
    #: The extensions that are built from source for want of a wheel, with all that is asked of each.
    compiled: Mapping[str, Sequence[Need]]


def prefetch(sources: Sources, requirements: Iterable[Requirement], constraining: Sequence[IssueRow]) -> None:
    """Start on all that a solve for this build will probably need, torch's known dependencies included."""
    graph = Graph(sources, _constraints(constraining, sources))
    known = map(Requirement, sources.build.pins or ())
    Prefetcher(graph).follow(sources.provided.rest([*_roots(graph, requirements), *graph.applicable(known)]))


def solve(
    sources: Sources, requirements: Sequence[Requirement], constraining: Sequence[IssueRow], first: Collection[str] = ()
) -> Solution:
    """`constraining` holds the known issues to honour; the packages in `first` get their newest release if any can."""
    graph = Graph(sources, _constraints(constraining, sources))
    roots = _roots(graph, requirements)
    provided = sources.provided
    _refuse_what_conda_decided(graph, roots)
    roots = provided.rest(roots)
    pins, needs, edges = _closure(roots, _resolve(graph, roots, first), graph)
    pins = {name: pin for name, pin in pins.items() if name not in provided.versions}

    for pin in pins.values():
        if pin.file.sha256 and pin.file.is_served_wheel:
            graph.client.workers.soon(partial(graph.client.size, pin.file))
    locked = []
    for name, pin in sorted(pins.items()):
        asked_by_others = [need for need in needs[name] if need not in roots]
        locked.append(to_pin(pin, edges[name].intersection(pins), asked_by_others, graph))

    compiled = {name: needs[name] for name, pin in pins.items() if _lacks_its_wheel(pin, sources)}
    return Solution(tuple(locked), tuple(review(pins, needs, by_name(roots), graph)), compiled)


def has_wheel(sources: Sources, needs: Sequence[Need], constraining: Sequence[IssueRow]) -> bool:
    graph = Graph(sources, _constraints(constraining, sources))
    return any(candidate.file.is_wheel for candidate in graph.candidates(needs[0].name, needs))


def conflict_without_torch(sources: Sources, requirements: Sequence[Requirement]) -> Conflict | None:
    """The conflict of the packages among themselves, if any: no build for this target could mend it."""
    # Which releases these have depends on the build.
    known = extensions.load().by_name.items()
    hosted = {name for name, each in known if {"wheels", "by_cuda"} & each.row.keys() and "releases" not in each.row}
    graph = Graph(sources, ignored=sources.whole_family | hosted)
    try:
        _resolve(graph, graph.applicable(requirements), ())
    except Conflict as found:
        return found
    return None


def _refuse_what_conda_decided(graph: Graph, roots: Sequence[Need]) -> None:
    provided, spec = graph.sources.provided, graph.sources.main.spec
    limits = [need for need in graph.applicable([*spec.constraints, *spec.overrides]) if need.name in provided.versions]
    if miss := provided.miss([*roots, *limits]):
        provided.misses.append(miss[0])
        raise Conflict(error("conflict", f"the spec asks for {miss[0]}, and {miss[1]}"))
    if name := next((name for name in provided.versions if spec.only_from_pip(name)), None):
        message = f"the spec says where {name} comes from, but conda's packages bring it too, and pip replaces none"
        raise Conflict(error("conflict", message, "Move what needs it to `pip`."))


def _roots(graph: Graph, requirements: Iterable[Requirement]) -> list[Need]:
    def project(need: Need) -> Need:
        extension, sources = extensions.load().get(need.name), graph.sources
        if extension is None or sources.main.spec.only_from_pip(need.name) or need.name in sources.provided.versions:
            return need
        return replace(need, name=extension.name_for(sources.build))

    return [Need("torch"), *map(project, graph.applicable(requirements))]


def _lacks_its_wheel(pin: Candidate, sources: Sources) -> bool:
    """Whether an extension is built from source, though neither the spec nor the earlier lock wants that."""
    extension, kept = extensions.load().get(pin.name), sources.main.kept.get(pin.name)
    is_wanted = sources.main.spec.only_from_pip(pin.name) or pin.file.link or (kept and kept.source)
    return bool(extension and "wheels" in extension.row and not pin.file.is_wheel and not is_wanted)


def _constraints(constraining: Sequence[IssueRow], sources: Sources) -> list[Constraint]:
    """`overrides` has the last word, over a known issue too."""
    overridden = {each.name for each in sources.main.spec.overrides}
    constraints = []
    for issue in constraining:
        for text in issue.get("constraints", ()):
            need = Need.of(Requirement(text))
            if need.name not in overridden:
                constraints.append(
                    Constraint(need, f"torch {sources.build} needs {need}: {known_issues.describe(issue)}")
                )
    return constraints


class _OnConflict(BaseReporter[Need, Candidate, Key]):
    def __init__(self, provider: Provider, at_first: Callable[[], None]) -> None:
        self._provider, self._at_first = provider, at_first

    def resolving_conflicts(self, causes: Collection[Cause]) -> None:
        if not self._provider.conflicts:
            self._at_first()
        self._provider.conflicts.update({part.name for cause in causes for part in cause if part is not None})


def _resolve(graph: Graph, roots: Sequence[Need], first: Collection[str]) -> Mapping[Key, Candidate]:
    # torch's metadata is not guessed at here: many builds may be tried, and most fail before it matters.
    prefetcher = Prefetcher(graph, skipped=graph.sources.family)
    prefetcher.follow(roots)
    provider = Provider(graph, prefetcher, roots, first)

    def stop_at_a_dead_end() -> None:
        if chain := DeadEnds(graph, roots, prefetcher).find():
            raise Conflict(conflict.tell_dead_end(chain, roots, graph))

    try:
        return Resolver(provider, _OnConflict(provider, stop_at_a_dead_end)).resolve(roots, max_rounds=_ROUNDS).mapping
    except ResolutionImpossible as failure:
        raise Conflict(conflict.tell(list(failure.causes), roots, graph, provider)) from None
    except ResolutionTooDeep:
        names = sorted(provider.tried, key=lambda name: -len(provider.tried[name]))[:3]
        message = f"the search for matching releases was stopped after {_ROUNDS} steps"
        raise Refusal(error("too-deep", message, f"Pin {listed(names)}, or give them lower bounds.")) from None


def _closure(
    roots: Sequence[Need], mapping: Mapping[Key, Candidate], graph: Graph
) -> tuple[dict[str, Candidate], dict[str, list[Need]], dict[str, set[str]]]:
    """What the roots reach: each pin, all that is asked of it, and the names that it needs."""
    pins: dict[str, Candidate] = {}
    asked: dict[str, list[Need]] = {}
    edges: dict[str, set[str]] = {}
    pending, seen = list(roots), set()
    while pending:
        need = pending.pop()
        pin = mapping[need.name, frozenset()]
        if not need.accepts(pin.version):
            raise AssertionError(f"the solver pinned {pin}, which does not meet {need}")
        pins[need.name] = pin
        if need.exactly is None:
            asked.setdefault(need.name, []).append(need)
        if (candidate := replace(pin, extras=need.extras)) not in seen:
            seen.add(candidate)
            found = graph.needs(candidate)
            assert isinstance(found, list)
            edges.setdefault(need.name, set()).update(each.name for each in found if each.name != need.name)
            pending += found
    return pins, asked, edges
