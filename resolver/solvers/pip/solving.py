"""One solve: every package for one build on one target."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from packaging.requirements import Requirement
from resolvelib import BaseReporter, ResolutionImpossible, ResolutionTooDeep, Resolver

from resolver.compat import known_issues
from resolver.findings import Conflict, Finding, Refusal, error, join_words
from resolver.lock.pip import PipPin
from resolver.matrix import extensions
from resolver.solvers.pip import conflict
from resolver.solvers.pip.dead_ends import DeadEndFinder
from resolver.solvers.pip.graph import Candidate, Constraint, Dependency, Graph, group_by_name
from resolver.solvers.pip.pins import to_pin
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.provider import Cause, Key, Provider
from resolver.solvers.pip.review import review
from resolver.solvers.pip.sources import PackageSources

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow

# A round pins one package or steps back once.
_ROUNDS = 20_000


@dataclass(frozen=True)
class PipSolution:
    pins: tuple[PipPin, ...]
    findings: tuple[Finding, ...]
    #: The extensions that are built from source for want of a wheel, with all that is asked of each.
    compiled: Mapping[str, Sequence[Dependency]]


def prefetch(sources: PackageSources, requirements: Iterable[Requirement], constraining: Sequence[IssueRow]) -> None:
    """Start on all that a solve for this build will probably need, torch's known dependencies included."""
    graph = Graph(sources, _list_constraints(constraining, sources))
    known = map(Requirement, sources.build.pins or ())
    Prefetcher(graph).follow(
        sources.provided.leave_to_pip([*_list_roots(graph, requirements), *graph.select_applicable(known)])
    )


def solve(
    sources: PackageSources,
    requirements: Sequence[Requirement],
    constraining: Sequence[IssueRow],
    first: Collection[str] = (),
) -> PipSolution:
    """Return a solution, or raise Conflict.

    `constraining` holds the known issues to honour; the packages in `first` get their newest release if any can.
    """
    graph = Graph(sources, _list_constraints(constraining, sources))
    roots = _list_roots(graph, requirements)
    provided = sources.provided
    _refuse_what_conda_decided(graph, roots)
    roots = provided.leave_to_pip(roots)
    pins, needs, edges = _walk_solution(roots, _resolve(graph, roots, first), graph)
    pins = {name: pin for name, pin in pins.items() if name not in provided.versions}

    for pin in pins.values():
        if pin.file.sha256 and pin.file.is_served_wheel:
            graph.client.workers.submit(partial(graph.client.fetch_size, pin.file))
    locked = []
    for name, pin in sorted(pins.items()):
        asked_by_others = [dependency for dependency in needs[name] if dependency not in roots]
        locked.append(to_pin(pin, edges[name].intersection(pins), asked_by_others, graph))

    compiled = {name: needs[name] for name, pin in pins.items() if _lacks_its_wheel(pin, sources)}
    return PipSolution(tuple(locked), tuple(review(pins, needs, group_by_name(roots), graph)), compiled)


def has_wheel(sources: PackageSources, dependencies: Sequence[Dependency], constraining: Sequence[IssueRow]) -> bool:
    graph = Graph(sources, _list_constraints(constraining, sources))
    return any(candidate.file.is_wheel for candidate in graph.list_candidates(dependencies[0].name, dependencies))


def find_conflict_without_torch(sources: PackageSources, requirements: Sequence[Requirement]) -> Conflict | None:
    """Return the conflict of the packages among themselves, if any: no build for this target could mend it."""
    # Which releases these have depends on the build.
    known = extensions.load_extensions().by_name.items()
    hosted = {
        name
        for name, extension in known
        if {"wheels", "by_cuda"} & extension.row.keys() and "releases" not in extension.row
    }
    graph = Graph(sources, ignored=sources.whole_family | hosted)
    try:
        _resolve(graph, graph.select_applicable(requirements), ())
    except Conflict as found:
        return found
    return None


def _refuse_what_conda_decided(graph: Graph, roots: Sequence[Dependency]) -> None:
    provided, spec = graph.sources.provided, graph.sources.main.spec
    limits = [
        dependency
        for dependency in graph.select_applicable([*spec.constraints, *spec.overrides])
        if dependency.name in provided.versions
    ]
    if miss := provided.find_unmet([*roots, *limits]):
        provided.misses.append(miss[0])
        raise Conflict(error("conflict", f"the spec asks for {miss[0]}, and {miss[1]}"))
    if name := next((name for name in provided.versions if spec.only_from_pip(name)), None):
        message = f"the spec says where {name} comes from, but conda's packages bring it too, and pip replaces none"
        raise Conflict(error("conflict", message, "Move what needs it to `pip`."))


def _list_roots(graph: Graph, requirements: Iterable[Requirement]) -> list[Dependency]:
    def project(dependency: Dependency) -> Dependency:
        extension, sources = extensions.load_extensions().get(dependency.name), graph.sources
        if (
            extension is None
            or sources.main.spec.only_from_pip(dependency.name)
            or dependency.name in sources.provided.versions
        ):
            return dependency
        return replace(dependency, name=extension.get_project_name(sources.build))

    return [Dependency("torch"), *map(project, graph.select_applicable(requirements))]


def _lacks_its_wheel(pin: Candidate, sources: PackageSources) -> bool:
    """Return whether an extension is built from source, though neither the spec nor the earlier lock wants that."""
    extension, kept = extensions.load_extensions().get(pin.name), sources.main.kept.get(pin.name)
    is_wanted = sources.main.spec.only_from_pip(pin.name) or pin.file.link or (kept and kept.source)
    return bool(extension and "wheels" in extension.row and not pin.file.is_wheel and not is_wanted)


def _list_constraints(constraining: Sequence[IssueRow], sources: PackageSources) -> list[Constraint]:
    """Return the known issues' limits, less those on a package under `overrides`."""
    constraints = []
    for issue in constraining:
        for text in issue.get("constraints", ()):
            dependency = Dependency.from_requirement(Requirement(text))
            if dependency.name not in sources.main.spec.overridden:
                constraints.append(
                    Constraint(dependency, f"torch {sources.build} needs {dependency}: {known_issues.describe(issue)}")
                )
    return constraints


class _OnConflict(BaseReporter[Dependency, Candidate, Key]):
    def __init__(self, provider: Provider, at_first: Callable[[], None]) -> None:
        self._provider, self._at_first = provider, at_first

    def resolving_conflicts(self, causes: Collection[Cause]) -> None:
        if not self._provider.conflicts:
            self._at_first()
        self._provider.conflicts.update({part.name for cause in causes for part in cause if part is not None})


def _resolve(graph: Graph, roots: Sequence[Dependency], first: Collection[str]) -> Mapping[Key, Candidate]:
    # torch's metadata is not guessed at here: many builds may be tried, and most fail before it matters.
    prefetcher = Prefetcher(graph, skipped=graph.sources.family)
    prefetcher.follow(roots)
    provider = Provider(graph, prefetcher, roots, first)

    def stop_at_a_dead_end() -> None:
        if chain := DeadEndFinder(graph, roots, prefetcher).find():
            raise Conflict(conflict.explain_dead_end(chain, roots, graph))

    try:
        return Resolver(provider, _OnConflict(provider, stop_at_a_dead_end)).resolve(roots, max_rounds=_ROUNDS).mapping
    except ResolutionImpossible as failure:
        raise Conflict(conflict.explain_conflict(list(failure.causes), roots, graph, provider)) from None
    except ResolutionTooDeep:
        names = sorted(provider.tried, key=lambda name: -len(provider.tried[name]))[:3]
        message = f"the search for matching releases was stopped after {_ROUNDS} steps"
        raise Refusal(error("too-deep", message, f"Pin {join_words(names)}, or give them lower bounds.")) from None


def _walk_solution(
    roots: Sequence[Dependency], mapping: Mapping[Key, Candidate], graph: Graph
) -> tuple[dict[str, Candidate], dict[str, list[Dependency]], dict[str, set[str]]]:
    """Return what the roots reach: each pin, all that is asked of it, and the names that it needs."""
    pins: dict[str, Candidate] = {}
    asked: dict[str, list[Dependency]] = {}
    edges: dict[str, set[str]] = {}
    pending, seen = list(roots), set()
    while pending:
        dependency = pending.pop()
        pin = mapping[dependency.name, frozenset()]
        if not dependency.accepts(pin.version):
            raise AssertionError(f"the solver pinned {pin}, which does not meet {dependency}")
        pins[dependency.name] = pin
        if dependency.exactly is None:
            asked.setdefault(dependency.name, []).append(dependency)
        if (candidate := replace(pin, extras=dependency.extras)) not in seen:
            seen.add(candidate)
            found = graph.get_dependencies(candidate)
            assert isinstance(found, list)
            edges.setdefault(dependency.name, set()).update(
                requirement.name for requirement in found if requirement.name != dependency.name
            )
            pending += found
    return pins, asked, edges
