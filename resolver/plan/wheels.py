"""Solving pip's packages for one build, from whichever index has its wheel."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding, Outage, Refusal, error, note, warning
from resolver.index.client import IndexClient
from resolver.index.pages import IndexFile
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.matrix.builds import Matrix
from resolver.net.http import Unreachable
from resolver.plan.attempt import MissingWheel, Solution
from resolver.plan.precheck import Precheck
from resolver.plan.settings import LockSettings
from resolver.project.request import Request
from resolver.solvers.named import Bounds, NamedPackage, Obstacles, sort_named, to_public
from resolver.solvers.pip import older, solving
from resolver.solvers.pip.graph import Dependency, Graph, make_graph_without_torch
from resolver.solvers.pip.named import add_newest, list_goals
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.provided import ProvidedByConda
from resolver.solvers.pip.reading import MetadataReader
from resolver.solvers.pip.releases import IndexRelease, TargetIndexes
from resolver.solvers.pip.resolving import Unsolvable, resolve
from resolver.solvers.pip.sources import PackageSources
from resolver.solvers.pip.wheels import Unusable
from resolver.target import Target

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow


class PipBuildSolver:
    """`solve` takes all that the spec lists, unless it is given `packages`."""

    def __init__(
        self, request: Request, previous: Lock | None, matrix: Matrix, settings: LockSettings, client: IndexClient
    ) -> None:
        self._build_request, self._previous, self._matrix = request.build_request, previous, matrix
        self._settings, self._client, self._spec = settings, client, request.spec
        pins = previous.packages if previous and not settings.upgrade else ()
        self._kept = {pin.name: pin for pin in pins if pin.name not in settings.upgrade_packages}
        self._reader = MetadataReader(client, request.spec, self._kept, settings.allow_build)
        self._indexes: dict[Target, tuple[TargetIndexes, Mapping[str, IndexRelease]]] = {}
        self._precheck = Precheck(request.spec, request.build_request, matrix)
        self._last_graph: Graph | None = None
        self._graphs_without_torch: dict[Target, Graph] = {}
        self._named: dict[tuple[Target, tuple[Dependency, ...]], list[NamedPackage]] = {}
        self._connected = self._prefetched = False
        self._has_stood_in = bool(previous and _has_stand_in(previous))

    def list_named(self, option: Option, packages: Sequence[Requirement] | None = None) -> list[NamedPackage]:
        graph, any_build = self._get_graph(option.build, option), self._get_graph_without_torch(option)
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
        likeliest = self._get_graph(self._list_copies(option)[0], option, provided)
        # A bounded search is apt to pass over this build, so its downloads wait until the quick checks are through.
        if not bounds:
            self._prefetch(likeliest, packages)
        self._precheck.run(option, packages, partial(self._list_releases, option))
        if bounds:
            bounded = self._make_problem(likeliest, option, packages, bounds)
            solving.refuse_on_sight(bounded, self._get_graph_without_torch(option))
            self._prefetch(likeliest, packages)
        build, findings = (option.build, []) if option.build.source.is_conda else self._find_served_copy(option, bounds)
        problem = self._make_problem(self._get_graph(build, option, provided), option, packages, bounds)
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
        )

    def find_conflict_without_torch(
        self, option: Option, bounds: Bounds, packages: Sequence[Requirement] | None = None
    ) -> Conflict | None:
        try:
            resolve(self._make_problem(self._get_graph_without_torch(option), option, self._select(packages), bounds))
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
        return solving.make_problem(graph, packages, [*upgraded, *named], bounds)

    def _prefetch(self, graph: Graph, packages: Sequence[Requirement]) -> None:
        if not self._prefetched:
            self._prefetched = True
            solving.prefetch(graph, packages)

    def _select(self, packages: Sequence[Requirement] | None) -> Sequence[Requirement]:
        return self._build_request.packages if packages is None else packages

    def list_constraining(self, option: Option) -> list[IssueRow]:
        """Return the known issues that limit a solve for this build."""
        names = {requirement.name for requirement in self._build_request.packages}
        return known_issues.list_constraining(
            option.build, option.target, self._matrix, names, self._build_request.allow
        )

    def _list_releases(self, option: Option, name: str) -> list[tuple[Version, Callable[[], bool]]]:
        offers = self._get_graph(option.build, option).sources.main.list_releases(name) or ()
        return [(release.version, release.has_wheel) for release in offers]

    def _has_wheels(self, solution: solving.PipSolution, option: Option) -> bool:
        graph = self._get_graph(option.build, option)
        return any(solving.has_wheel(graph, dependencies) for dependencies in solution.compiled.values())

    def _get_graph(self, build: Build, option: Option, provided: ProvidedByConda | None = None) -> Graph:
        """Return the graph for one copy of a build. Only the last is kept, as each holds every release that it saw."""
        if provided:
            return self._make_graph(build, option, provided)
        graph = self._last_graph
        if graph is None or (graph.sources.build, graph.target) != (build, option.target):
            graph = self._last_graph = self._make_graph(build, option, ProvidedByConda())
        return graph

    def _get_graph_without_torch(self, option: Option) -> Graph:
        if option.target not in self._graphs_without_torch:
            sources = self._get_graph(option.build, option).sources
            self._graphs_without_torch[option.target] = make_graph_without_torch(sources)
        return self._graphs_without_torch[option.target]

    def _make_graph(self, build: Build, option: Option, provided: ProvidedByConda) -> Graph:
        if option.target not in self._indexes:
            indexes = TargetIndexes(self._client, option.target, self._spec, self._kept, self._list_new_extras())
            self._indexes[option.target] = indexes, self._find_linked(indexes)
        indexes, linked = self._indexes[option.target]
        sources = PackageSources(indexes, self._reader, linked, build, self._matrix, provided)
        return solving.make_graph(sources, self.list_constraining(option))

    def _list_new_extras(self) -> set[tuple[str, str]]:
        """Return each package with each extra of it that the spec asks for, and the earlier lock's did not."""
        earlier = self._previous.spec if self._previous else {}
        before = map(Requirement, [*earlier.get("packages", ()), *earlier.get("pip", ())])
        return _list_extras(self._build_request.packages) - _list_extras(before)

    def _find_linked(self, indexes: TargetIndexes) -> Mapping[str, IndexRelease]:
        if not self._spec.linked:
            return {}
        from resolver.solvers.pip.linked import resolve_links

        return resolve_links(indexes, self._reader)

    def _list_copies(self, option: Option) -> list[Build]:
        """Return the build as each source has it, in the order to try them. An earlier lock's source comes first."""
        if option.stand_in is None:
            return [option.build]
        if self._previous and _has_stand_in(self._previous):
            return [option.stand_in, option.build]
        return [option.build, option.stand_in]

    def _find_served_copy(self, option: Option, bounds: Bounds) -> tuple[Build, list[Finding]]:
        """Return the first copy of the build that has a wheel for the target."""
        copies = self._list_copies(option)
        findings: list[Finding] = []
        lacks: list[str] = []
        for build in copies:
            sources = self._get_graph(build, option).sources
            try:
                wheels = [release.wheel() for release in sources.list_releases("torch") or ()]
            except Unreachable as failure:
                if build.source is Source.PYPI:
                    raise
                if bounds and self._has_stood_in and option.stand_in is None:
                    # PyPI stands in for that index already, so its other builds are no choice.
                    raise MissingWheel(*failure.findings) from failure
                findings.append(self._allow_stand_in(failure, option))
                self._has_stood_in = True
                continue
            self._connected |= build.source is Source.PYTORCH
            if any(isinstance(wheel, IndexFile) for wheel in wheels):
                if build.source is Source.PYPI and lacks:
                    findings.append(note("stand-in", f"PyPI's copy of the same build is taken: {lacks[0]}"))
                return build, findings
            where = "the main index" if build.source is Source.PYPI else sources.locate_torch_page("torch")
            why = next((wheel.why for wheel in wheels if isinstance(wheel, Unusable)), None)
            lacks.append(f"on {where}, torch {build} {why}" if why else f"{where} has no torch {build}")
            if not wheels and self._was_locked(build):
                hint = "Check the index's address and your access to it. To choose afresh, delete the lock."
                raise Outage(error("index-failed", f"{lacks[-1]}, though the lock took it from there", hint))
        if findings:
            raise Outage(*(error("index-failed", finding.message, lacks[0]) for finding in findings))
        raise MissingWheel(
            error("no-wheel", "; ".join(lacks), "Check the index's address, `python` and `exclude-newer`.")
        )

    def _was_locked(self, build: Build) -> bool:
        previous = self._previous
        return previous is not None and (previous.torch, previous.build["source"]) == (str(build), build.source)

    def _allow_stand_in(self, failure: Unreachable, option: Option) -> Finding:
        """Raise, unless PyPI's copy may stand in for an index that cannot be connected to."""
        cause = failure.findings[0]
        if option.stand_in and self._previous is None and not self._connected:
            message = f"{cause.message}; PyPI's copy of torch {option.build} is taken instead"
            return warning("stand-in", message, "Later locks keep this source. `wheels: pypi` makes it your choice.")
        if self._build_request.wheels == "pytorch":
            hint = "`wheels: pytorch` never falls back to PyPI."
        elif option.stand_in:
            hint = "A later lock never changes its source unasked. `wheels: pypi` takes PyPI's copy of the same build."
        else:
            hint = (
                f"Only that index has torch {option.build}. Set ENVRESOLVE_TORCH_INDEX_URL to a mirror, "
                "or choose among PyPI's builds with `wheels: pypi`."
            )
        raise Outage(cause._replace(hint=hint)) from failure

    def _refuse_changed_files(self, pins: Sequence[PipPin]) -> None:
        for pin in pins:
            kept = self._kept.get(pin.name)
            if kept is None or kept.sha256 == pin.sha256 or not pin.url.startswith("http"):
                continue
            # Hosts move, so a file is known by its name. PyPI's repacked copy can share it with the index's.
            if kept.filename == pin.filename and (kept.page is None, kept.origin) == (pin.page is None, pin.origin):
                message = f"{pin.filename} was locked with sha256 {kept.sha256}, and the index now gives {pin.sha256}"
                raise Outage(
                    error("wrong-hash", message, f"If you trust the new file, run with `--upgrade-package {pin.name}`.")
                )


def _has_stand_in(lock: Lock) -> bool:
    return lock.spec.get("wheels") == "auto" and lock.build["source"] == Source.PYPI


def _list_extras(requirements: Iterable[Requirement]) -> set[tuple[str, str]]:
    dependencies = map(Dependency.from_requirement, requirements)
    return {(dependency.name, extra) for dependency in dependencies for extra in dependency.extras}
