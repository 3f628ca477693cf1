"""Solving pip's packages for one build, from whichever index has its wheel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.bounds import Bound, Bounds, to_public
from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding, Outage, Refusal, error
from resolver.index.client import IndexClient
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.matrix.builds import Matrix
from resolver.plan.attempt import Solution
from resolver.plan.graphs import Graphs
from resolver.plan.precheck import Precheck
from resolver.plan.settings import LockSettings
from resolver.plan.torch_copies import TorchCopies
from resolver.project.request import Request
from resolver.solvers.named import NamedPackage, Obstacles, sort_named
from resolver.solvers.pip import older, solving
from resolver.solvers.pip.candidates import Dependency
from resolver.solvers.pip.graph import Graph
from resolver.solvers.pip.named import add_newest, list_goals
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.provided import ProvidedByConda
from resolver.solvers.pip.resolving import Unsolvable, resolve
from resolver.target import Target


class PipBuildSolver:
    """`solve` takes all that the spec lists, unless it is given `packages`."""

    def __init__(
        self, request: Request, previous: Lock | None, matrix: Matrix, settings: LockSettings, client: IndexClient
    ) -> None:
        self._build_request, self._settings = request.build_request, settings
        self.graphs = Graphs(request, previous, matrix, settings, client)
        self._copies = TorchCopies(self.graphs, previous, request.build_request.wheels)
        self._precheck = Precheck(request.spec, request.build_request, matrix)
        self._named: dict[tuple[Target, tuple[Dependency, ...]], list[NamedPackage]] = {}
        self._prefetched = False
        #: A lower limit on the steps of each solve, while there is one.
        self.most_steps: int | None = None

    def list_named(self, option: Option, packages: Sequence[Requirement] | None = None) -> list[NamedPackage]:
        graph, any_build = self.graphs.get(option.build, option), self.graphs.get_without_torch(option)
        roots = solving.list_roots(graph, self._select(packages))
        key = option.target, tuple(roots)
        if key not in self._named:
            self._named[key] = sort_named(list_goals(any_build, roots), self._settings.upgrade_packages)
        # A known issue that limits a package has a finding of its own.
        limits = [*roots, *(constraint.dependency for constraint in graph.constraints)]
        return [add_newest(package, limits, any_build) for package in self._named[key]]

    def solve(
        self,
        option: Option,
        bounds: Bounds,
        packages: Sequence[Requirement] | None = None,
        provided: ProvidedByConda | None = None,
    ) -> Solution:
        packages = self._select(packages)
        likeliest = self.graphs.get(self._copies.list_copies(option)[0], option, provided)
        # A bounded search is apt to pass over this build, so its downloads wait until the quick checks are through.
        if not bounds:
            self._prefetch(likeliest, packages)
        self._precheck.run(option, packages, partial(self._list_releases, option))
        if bounds:
            bounded = self._make_problem(likeliest, option, packages, bounds)
            solving.refuse_on_sight(bounded, self.graphs.get_without_torch(option))
            self._prefetch(likeliest, packages)
        build, findings = option.build, list[Finding]()
        if not build.source.is_conda:
            build, findings = self._copies.find_served(option, is_optional=bool(bounds))
        problem = self._make_problem(self.graphs.get(build, option, provided), option, packages, bounds)
        solution = solving.solve(problem)
        self._refuse_changed_files(solution.pins)
        return Solution(
            replace(option, build=replace(build, min_driver=option.build.min_driver)),
            solution.pins,
            tuple(findings),
            compiled=tuple(solution.compiled),
            has_wheels_for=partial(self._has_wheels, solution),
            versions={pin.name: to_public(Version(pin.version)) for pin in solution.pins},
            review=solution.review,
            is_best_for_build=solution.is_best and provided is None,
            uploaded=solution.uploaded,
            list_reached=lambda requirements: {("pip", name) for name in solution.list_reached(requirements)},
        )

    def has_release(self, solution: Solution, name: str, bound: Bound) -> bool:
        graph = self.graphs.get_without_torch(solution.option)
        # Which releases these have depends on the build.
        return name in graph.ignored or any(Problem(graph, (), bounds={name: bound}).list_candidates(name, ()))

    def find_conflict_without_torch(
        self, option: Option, bounds: Bounds, packages: Sequence[Requirement] | None = None
    ) -> Conflict | None:
        try:
            resolve(self._make_problem(self.graphs.get_without_torch(option), option, self._select(packages), bounds))
        except Conflict as found:
            return found
        except Refusal:
            # A search that was stopped proves nothing.
            return None
        return None

    def list_obstacles(self, failure: Conflict, name: str, version: Version, chosen: Solution) -> Obstacles:
        if isinstance(failure, Unsolvable) and name in failure.problem.asked:
            return older.list_obstacles(failure.retell(chosen.versions), name, chosen.option.build)
        cause = f"{name} {version} does not solve with the rest: {failure.findings[0].message}"
        return Obstacles((cause,), failure.findings[0].hint)

    def _make_problem(self, graph: Graph, option: Option, packages: Sequence[Requirement], bounds: Bounds) -> Problem:
        named = [package.name for package in self.list_named(option, packages)]
        upgraded = sorted(self._settings.upgrade_packages.difference(named))
        problem = solving.make_problem(graph, packages, [*upgraded, *named], bounds)
        return replace(problem, most_steps=self.most_steps) if self.most_steps else problem

    def _prefetch(self, graph: Graph, packages: Sequence[Requirement]) -> None:
        if not self._prefetched:
            self._prefetched = True
            solving.prefetch(graph, packages)

    def _select(self, packages: Sequence[Requirement] | None) -> Sequence[Requirement]:
        return self._build_request.packages if packages is None else packages

    def _list_releases(self, option: Option, name: str) -> list[tuple[Version, Callable[[], bool]]]:
        offers = self.graphs.get(option.build, option).sources.main.list_releases(name) or ()
        return [(release.version, release.has_wheel) for release in offers]

    def _has_wheels(self, solution: solving.PipSolution, option: Option) -> bool:
        graph = self.graphs.get(option.build, option)
        return any(solving.has_wheel(graph, dependencies) for dependencies in solution.compiled.values())

    def _refuse_changed_files(self, pins: Sequence[PipPin]) -> None:
        for pin in pins:
            kept = self.graphs.kept.get(pin.name)
            if kept is None or kept.sha256 == pin.sha256 or not pin.url.startswith("http"):
                continue
            # Hosts move, so a file is known by its name. PyPI's repacked copy can share it with the index's.
            if kept.filename == pin.filename and (kept.page is None, kept.origin) == (pin.page is None, pin.origin):
                message = f"{pin.filename} was locked with sha256 {kept.sha256}, and the index now gives {pin.sha256}"
                raise Outage(
                    error("wrong-hash", message, f"If you trust the new file, run with `--upgrade-package {pin.name}`.")
                )
