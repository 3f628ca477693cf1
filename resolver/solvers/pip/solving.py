"""One solve: every package for one build on one target."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from packaging.requirements import Requirement

from resolver.bounds import Bounds
from resolver.build import Build
from resolver.compat import known_issues
from resolver.findings import Conflict, Finding, error
from resolver.lock.pip import PipPin
from resolver.matrix import extensions
from resolver.solvers.pip.answer import Answer
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.clash import Clash, Step
from resolver.solvers.pip.graph import Constraint, Graph
from resolver.solvers.pip.older import note_unnamed
from resolver.solvers.pip.pins import to_pin
from resolver.solvers.pip.prefetch import Prefetcher
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.resolving import Unsolvable, resolve
from resolver.solvers.pip.review import review
from resolver.solvers.pip.sources import PackageSources

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow


@dataclass(frozen=True)
class PipSolution:
    pins: tuple[PipPin, ...]
    #: Returns the findings on it. That can take further solves, so it waits until the solution is chosen.
    review: Callable[[], list[Finding]]
    #: The extensions that are built from source for want of a wheel, with all that is asked of each.
    compiled: Mapping[str, Sequence[Dependency]]
    is_best: bool
    uploaded: Mapping[str, datetime]
    #: Returns the projects that torch and some of the spec's requirements bring, conda's among them.
    list_reached: Callable[[Sequence[Requirement]], set[str]]


def make_graph(sources: PackageSources, constraining: Sequence[IssueRow]) -> Graph:
    """Return the graph for one build. `constraining` holds the known issues to honour."""
    return Graph(sources, _list_constraints(constraining, sources))


def prefetch(graph: Graph, requirements: Iterable[Requirement]) -> None:
    """Start on all that a solve for this build will probably need, torch's known dependencies included."""
    known = graph.select_applicable(map(Requirement, graph.sources.build.pins or ()))
    Prefetcher(graph).follow(graph.sources.provided.leave_to_pip([*list_roots(graph, requirements), *known]))


def make_problem(graph: Graph, requirements: Iterable[Requirement], first: Sequence[str], bounds: Bounds) -> Problem:
    """Return the problem of the spec's packages. Raise Conflict if conda's packages have ruled it out already."""
    roots = list_roots(graph, requirements)
    _refuse_what_conda_decided(graph, roots)
    return Problem(graph, sorted(graph.sources.provided.leave_to_pip(roots), key=str), first, bounds)


def solve(problem: Problem) -> PipSolution:
    """Return a solution, or raise Unsolvable."""
    graph, sources = problem.graph, problem.graph.sources
    answer = resolve(problem)
    list_reached = partial(_list_reached, graph, answer.pins)
    pins = {name: pin for name, pin in answer.pins.items() if name not in sources.provided.versions}
    answer = replace(answer, pins=pins)

    for pin in pins.values():
        if pin.file.sha256 and pin.file.is_served_wheel and pin.file.size is None:
            graph.client.workers.submit(partial(graph.client.fetch_size, pin.file))
    locked = []
    for name, pin in sorted(pins.items()):
        asked_by_others = [need for need in answer.needs[name] if need not in problem.asked.get(name, ())]
        locked.append(to_pin(pin, answer.edges[name].intersection(pins), asked_by_others, graph))

    compiled = {name: answer.needs[name] for name, pin in pins.items() if _lacks_its_wheel(pin, sources)}
    uploaded = {name: time for name, pin in pins.items() if not pin.page and (time := pin.file.upload_time)}
    review = partial(_list_findings, problem, answer)
    return PipSolution(tuple(locked), review, compiled, answer.is_best, uploaded, list_reached)


def _list_reached(graph: Graph, pins: Mapping[str, Candidate], requirements: Sequence[Requirement]) -> set[str]:
    pending, followed = list_roots(graph, requirements), set()
    for need in pending:
        if need.only_limits or (need.name, need.extras) in followed:
            continue
        followed.add((need.name, need.extras))
        if need.name in pins:
            candidate = replace(pins[need.name], extras=need.extras)
            found = graph.get_dependencies(candidate)
            pending += [*found, *graph.left_to_conda[candidate]] if isinstance(found, list) else []
    return {name for name, _ in followed}


def _list_findings(problem: Problem, answer: Answer) -> list[Finding]:
    return [*review(answer, problem.graph), *note_unnamed(problem, answer)]


def refuse_on_sight(problem: Problem, any_build: Graph) -> None:
    """Raise Unsolvable if a package has only releases within its bound that ask for another torch, or none at all.

    A solve would find the same, but only after asking this variant's index and the extensions' hosts.
    """
    bounded = [name for name in problem.first if name in problem.bounds and name in problem.asked]
    for name in bounded if "torch" in problem.graph.sources.family else ():
        root, steps = Step(problem.asked[name][0]), []
        candidates = replace(problem, graph=any_build).list_candidates(name, problem.asked[name])
        for candidate in Prefetcher(any_build).look_ahead(candidates):
            need = _find_other_torch(candidate, problem.graph.sources.build, any_build)
            if need is None:
                break
            steps.append(Step(need, candidate, root))
        else:
            if steps:
                raise Unsolvable(problem, Clash("torch", [replace(steps[0], others=len(steps) - 1)]))
    for name in bounded:
        if not any(problem.list_candidates(name, problem.asked[name])):
            raise Unsolvable(problem, Clash(name, [Step(problem.asked[name][0])]))


def _find_other_torch(candidate: Candidate, build: Build, graph: Graph) -> Dependency | None:
    """Return the candidate's need of a torch that this build is not, with or without its variant's label."""
    needs = graph.get_dependencies(candidate) if graph.is_cheap(candidate) else []
    for need in needs if isinstance(needs, list) else ():
        if need.name == "torch" and not (need.accepts(build.torch) or build.meets(need.specifier, build.torch)):
            return need
    return None


def has_wheel(graph: Graph, dependencies: Sequence[Dependency]) -> bool:
    return any(candidate.file.is_wheel for candidate in graph.list_candidates(dependencies[0].name, dependencies))


def _refuse_what_conda_decided(graph: Graph, roots: Sequence[Dependency]) -> None:
    provided, spec = graph.sources.provided, graph.sources.main.spec
    limits = [
        dependency
        for dependency in graph.select_asked([*spec.constraints, *spec.overrides])
        if dependency.name in provided.versions
    ]
    if miss := provided.find_unmet([*roots, *limits]):
        provided.misses.append(miss[0])
        raise Conflict(error("conflict", f"the spec asks for {miss[0]}, and {miss[1]}"))
    if name := next((name for name in provided.versions if spec.only_from_pip(name)), None):
        message = f"the spec says where {name} comes from, but conda's packages bring it too, and pip replaces none"
        raise Conflict(error("conflict", message, "Move what needs it to `pip`."))


def list_roots(graph: Graph, requirements: Iterable[Requirement]) -> list[Dependency]:
    """Return what the spec asks for, with torch, and with each extension under its project's name for this build."""

    def project(dependency: Dependency) -> Dependency:
        extension, sources = extensions.load_extensions().get(dependency.name), graph.sources
        if (
            extension is None
            or sources.main.spec.only_from_pip(dependency.name)
            or dependency.name in sources.provided.versions
        ):
            return dependency
        return replace(dependency, name=extension.get_project_name(sources.build))

    return [project(dependency) for dependency in graph.select_asked([Requirement("torch"), *requirements])]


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
                why = f"torch {sources.build} needs {dependency}: {known_issues.describe(issue)}"
                constraints.append(Constraint(dependency, why, is_known_issue=True))
    return constraints
